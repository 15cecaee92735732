"""The keys on which Dart's extractor and resolver agree."""

from __future__ import annotations


def package_key(name: str) -> str:
    return f"dart-package:{name}"


def name_key(name: str) -> str:
    """Provided by each file that defines this top-level name."""
    return f"dart:{name}"


def part_key(path: str) -> str:
    """Provided by the library that has this file as a part."""
    return f"dart-part:{path}"
