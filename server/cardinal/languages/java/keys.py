"""The keys on which Java's extractor and resolver agree."""

JVM = "jvm"
