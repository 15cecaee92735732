"""The keys on which Swift's extractor and resolver agree."""

from __future__ import annotations

MANIFEST = "Package.swift"


def name_key(name: str) -> str:
    """Provided by each file that defines this top-level name, unless privately."""
    return f"swift:{name}"


def conformance_key(type_name: str) -> str:
    """Provided by each file in which an extension adds protocols to a type of this dotted name."""
    return f"swift-conformance:{type_name}"


# Provided by each file that has an `@_exported import`.
REEXPORTERS = "swift-reexporters"
