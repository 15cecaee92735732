"""Read a TOML settings file, and refuse what is not in its schema."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardinal.errors import CardinalError
from cardinal.workspace.text import decode

_SHOWN_CHARS = 200


class SettingsError(CardinalError):
    """A setting is wrong. The message names the file or variable and what it should hold."""


@dataclass(frozen=True, slots=True)
class Requirement:
    """What a setting must be, in words for the user and as a test."""

    wanted: str
    holds: Callable[[Any], bool]


TEXT = Requirement("a string", lambda value: isinstance(value, str))
TEXTS = Requirement(
    "a list of strings",
    lambda value: isinstance(value, list) and all(isinstance(item, str) for item in value),
)
FRACTION = Requirement(
    "a number from 0 to 1", lambda value: type(value) in (int, float) and 0 <= value <= 1
)


def whole(least: int, most: int) -> Requirement:
    return Requirement(
        f"a whole number from {least} to {most}",
        lambda value: type(value) is int and least <= value <= most,
    )


def one_of(*choices: str) -> Requirement:
    return Requirement(
        "one of " + ", ".join(f'"{choice}"' for choice in choices), choices.__contains__
    )


def read_settings(file: Path, schema: Mapping[str, Requirement]) -> dict[str, Any]:
    """Return the file's values by `table.key`. A missing file has none."""
    try:
        if not file.is_file():
            return {}
        text = decode(file.read_bytes())
    except OSError as error:
        raise SettingsError(f"Cannot read {file}: {error.strerror}.") from error
    if text is None:
        raise SettingsError(f"{file} is not a text file. Save it as UTF-8.")
    import tomllib

    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(f"{file} is not valid TOML: {error}.") from error
    except ValueError as error:  # Python refuses to read a number of thousands of digits.
        raise SettingsError(f"{file} holds a number that is far too long.") from error

    values: dict[str, Any] = {}
    for table, content in tables.items():
        if isinstance(content, dict):
            values.update({f"{table}.{key}": value for key, value in content.items()})
        else:
            values[table] = content
    for name, value in values.items():
        if name not in schema:
            raise SettingsError(f"{file}: `{name}` is not a setting. {_suggest(name, schema)}")
        if not schema[name].holds(value):
            raise SettingsError(
                f"{file}: `{name}` must be {schema[name].wanted}, not {_shown(value)}."
            )
    return values


def _shown(value: object) -> str:
    try:
        text = repr(value)
    except ValueError:
        return "a number of that length"
    return text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]}…"


def _suggest(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(name, list(known), 1, 0.7):
        table, _, key = close[0].rpartition(".")
        return f"Did you mean `{key}`" + (f" under [{table}]?" if table else "?")
    return f"This file takes: {', '.join(known)}."
