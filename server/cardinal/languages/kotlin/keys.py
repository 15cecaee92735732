"""The keys on which Kotlin's extractor and resolver agree."""

# Ends a name in `Body.values` that holds the type that an extension extends.
RECEIVER_MARK = "#receiver"
