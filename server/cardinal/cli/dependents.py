"""What `impact`, `refs`, `calls` and `graph` share."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterable
from typing import Any

from cardinal.cli.output import paint
from cardinal.engine import Engine, ProvidedKey, Result, Target, Use, typed_path
from cardinal.errors import UsageError

TARGET_HELP = "PATH, PATH:LINE, PATH:NAME, a name such as Cart.total, a URL, or a card ID"

# Paths are padded to one width, unless a few long ones would push every row aside.
_MAX_PADDING = 56


def add_look_up_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help=TARGET_HELP)
    parser.add_argument("--path", metavar="PATH", help="only in this file or folder")


def typed_target(engine: Engine, typed: str) -> str:
    """The engine's paths count from the root, and a shell's from the working directory."""
    for end in (len(typed), *(at for at in reversed(range(len(typed))) if typed[at] == ":")):
        if os.path.isfile(typed[:end]):
            try:
                return typed_path(engine.root, typed[:end]) + typed[end:]
            except UsageError:
                break
    return typed


def path_filter(engine: Engine, typed: str | None) -> str:
    path = typed_path(engine.root, typed) if typed else "."
    if not os.path.lexists(engine.root / path):
        raise UsageError(f"There is no {path} in {engine.root}. Check the path.")
    return path


def print_title(target: Target) -> None:
    if target.name:
        name = paint(f"{target.kind} {target.name}", "bold")
        print(f"{paint(f'{target.path}:{target.line}', 'cyan')}  {name}")
    else:
        print(f"{paint(target.path, 'cyan')}  {paint('file', 'bold')}")


def print_section(title: str, rows: Iterable[tuple[str, str]], most: int | None = None) -> None:
    """Each row is a place and a note on it."""
    rows = list(rows)
    shown = rows if most is None or len(rows) <= most + 1 else rows[:most]
    width = min(_MAX_PADDING, max((len(place) for place, _ in shown), default=0))
    print(f"\n{paint(title, 'bold')}")
    for place, note in shown:
        gap = " " * (2 + max(0, width - len(place)))
        print(f"  {paint(place, 'cyan')}{gap + paint(note, 'dim') if note else ''}")
    if len(shown) < len(rows):
        print(paint(f"  and {len(rows) - len(shown):,} more (--all lists them)", "dim"))


def holder_text(provider: ProvidedKey) -> str:
    holder, key = provider.holder, provider.key
    if holder and holder.name:
        return f"{holder.path}:{holder.line}  {holder.name}"
    return holder.path if holder and holder.path != key.path else f"{key.path}:{key.line}"


def gaps_json(result: Result) -> dict[str, Any]:
    return {"known": result.known, "coverage": result.coverage, "gaps": result.gaps_json()}


def target_json(target: Target) -> dict[str, Any]:
    return {
        "file_path": target.path,
        "name": target.name or None,
        "kind": target.kind,
        "line": target.line,
    }


def use_json(use: Use) -> dict[str, Any]:
    return {
        "file_path": use.path,
        "line": use.line,
        "column": use.column + 1,
        "kind": use.kind,
        "container": use.owner or None,
        "certain": use.certain,
        "is_test": use.is_test,
    }
