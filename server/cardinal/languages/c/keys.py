"""The keys on which C's extractor and resolver agree."""

# Provided by each manifest.
C_MANIFESTS = "c-manifests"


def enumerator_key(name: str) -> str:
    return f"c-enumerator:{name}"
