"""The keys of languages that declare their packages, and share them on one platform.

Front ends load resolvers, so this module does without tree-sitter.
"""

from __future__ import annotations

from itertools import accumulate

from cardinal.syntax.facts import Outline


def definition_key(platform: str, full_name: str) -> str:
    return f"{platform}:{full_name}"


def package_key(platform: str, package: str) -> str:
    return f"{platform}:{package}."


def full_name(package: str, name: str) -> str:
    return f"{package}.{name}" if package and name else package or name


def enclosing(package: str) -> list[str]:
    """A package and those around it, innermost first, down to ""."""
    return [*reversed(list(accumulate(package.split("."), full_name))), ""] if package else [""]


def provided(platform: str, package: str, outline: Outline) -> list[str]:
    """The keys of a file whose top-level definitions all lie in one package."""
    names = dict.fromkeys(
        each.name for each in outline.definitions if each.parent is None and each.public
    )
    keys = [definition_key(platform, full_name(package, name)) for name in names]
    return keys + [package_key(platform, each) for each in enclosing(package)[:-1]]
