"""Print to a terminal or a pipe. Text from a project must pass through `plain` first."""

from __future__ import annotations

import json
import os
import re
import sys
from typing import Any, Literal

Style = Literal["bold", "dim", "red", "green", "yellow", "cyan"]

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
# Control characters drive the terminal, and direction marks make text read as something else.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\t", " "))


def paint(text: str, style: Style) -> str:
    """`plain`, in colour where that is welcome."""
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        return f"\x1b[{_CODES[style]}m{plain(text)}\x1b[0m"
    return plain(text)


def print_json(value: Any) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    escaped = (_UNPRINTABLE.sub(lambda c: f"\\u{ord(c[0]):04x}", line) for line in text.split("\n"))
    print(*escaped, sep="\n")


def warn(message: str) -> None:
    print("cardinal:", "\n".join(map(plain, message.split("\n"))), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
