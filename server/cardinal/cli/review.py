"""A change's impact as Markdown, for a pull request. The project's text stays text in it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from cardinal.cli.output import counted
from cardinal.lsp.markdown import code, escape

if TYPE_CHECKING:
    from cardinal.engine import Change, DiffImpact, PlacedCard

# A forge would make a link of these, or notify someone, even behind a backslash.
_LIVE_WORD = re.compile(r"[@#]\w|://|www\.|GH-\d|:\w+:")
_NAMES_PER_FILE = 6


def review_lines(found: DiffImpact, most: int | None) -> list[str]:
    """No list is longer than `most`, but for those that a reviewer must read whole."""
    if not found.changes:
        return [f"Nothing has changed since {code(found.revision)}."]
    changes: dict[str, list[Change]] = {}
    for change in found.changes:
        changes.setdefault(change.target.path, []).append(change)
    sections = [
        ("Changed", _cut((_file_changes(*each) for each in changes.items()), most)),
        ("Broken uses", _cut(_broken(found), most)),
        ("Core modules", [f"- {code(core.path)}: {_prose(core.reason)}" for core in found.core]),
        ("Routes and other entry points", _entry_points(found, most)),
        ("Invariants to re-read", _invariants(found, most)),
        ("Tests to run", _tests(found, set(changes), most)),
        ("Gaps", [f"- {_prose(note)}" for note in found.notes]),
    ]
    lines = [f"## Impact of the change since {code(found.revision)}", "", _summary(found, changes)]
    for title, body in sections:
        lines += ["", f"### {title}", "", *body] if body else []
    return [line for each in lines for line in each.split("\n")]


def _summary(found: DiffImpact, changed: Iterable[str]) -> str:
    changed = set(changed)
    others = [each for each in found.dependents if not each.is_test and each.path not in changed]
    direct = sum(each.certain for each in others)
    indirect = sum(each.path not in changed for each in found.transitive)
    counts = [
        f"{direct:,} directly",
        f"{indirect:,} indirectly",
        f"{len(others) - direct:,} possibly",
    ]
    caution = "" if found.known else " **This summary may be incomplete**; see its gaps."
    return (
        f"{counted(len(changed), 'file')} changed."
        f" Other files that depend on the change: {', '.join(counts)}.{caution}"
    )


def _file_changes(path: str, changes: list[Change]) -> str:
    parts = []
    for status in dict.fromkeys(change.status for change in changes):
        own = [change for change in changes if change.status == status]
        # A test block's name is a sentence or more.
        blocks = sum(change.target.kind == "test" for change in own)
        names = [code(c.target.name) for c in own if c.target.name and c.target.kind != "test"]
        names += [counted(blocks, "test block")] if blocks else []
        rest = len(names) - _NAMES_PER_FILE
        listed = ", ".join(names[:_NAMES_PER_FILE]) + f" and {rest:,} more" * (rest > 0)
        if former := own[0].former_path:
            parts.append(f"{status} from {code(former)}")
        else:
            parts.append(f"{status} {listed}".strip())
    return f"- {code(path)}: {'; '.join(parts)}"


def _broken(found: DiffImpact) -> Iterable[str]:
    return dict.fromkeys(
        f"- {code(f'{use.path}:{use.line}')} still names {code(use.target_name or use.target_path)}"
        for use in found.broken
    )


def _entry_points(found: DiffImpact, most: int | None) -> list[str]:
    rows = [
        f"- {code(each.label)}: {_what_changed(found, each.holder.path if each.holder else None)}"
        for each in found.entry_points
    ]
    for each in found.reached_routes:
        handler = code(each.holder.name or each.holder.path) if each.holder else "its handler"
        rows.append(f"- {code(each.label)}: through {handler}")
    limit = "A route is not listed if it reaches the change only through middleware or a library."
    return [*_cut(rows, most), "", limit] if rows else []


def _invariants(found: DiffImpact, most: int | None) -> list[str]:
    own = [_card(c, _what_changed(found, c.path)) for c in found.cards if c.invariants or c.risks]
    removed = [_card(e.card, e.why) for e in found.related_cards if e.reason == "removed"]
    others = (_card(e.card, e.why) for e in found.related_cards if e.reason != "removed")
    lines = [*own, *removed, *_cut(others, most)]
    return [*lines, "", "Cardinal does not verify invariants."] if lines else []


def _what_changed(found: DiffImpact, path: str | None) -> str:
    """No more than is known: a definition's comments, its card among them, count as its lines."""
    changes = [change for change in found.changes if change.target.path == path]
    if path and not changes:
        return "another file of its module changed"
    if any(change.status == "renamed" for change in changes):
        return "its file was renamed, with or without edits"
    return "its code or comments changed"


def _card(card: PlacedCard, why: str) -> str:
    lines = [f"- {code(card.id)} at {code(f'{card.path}:{card.line}')} ({_prose(why)})"]
    lines += [f"  - {_prose(invariant)}" for invariant in card.invariants]
    lines += [f"  - Risks: {', '.join(map(code, card.risks))}"] if card.risks else []
    return "\n".join(lines)


def _tests(found: DiffImpact, changed: set[str], most: int | None) -> list[str]:
    rows = (
        f"- {code(test.path)}: {'changed' if test.path in changed else test.why}"
        for test in found.tests
    )
    lines = _cut(rows, most) or ["No test was found to reach the change."]
    if commands := [each.text for each in found.run_plan.commands]:
        # Indented code has no fence for a file's name to close.
        lines += [
            "",
            "Run:",
            "",
            *(f"    {line}" for text in commands for line in text.splitlines()),
        ]
    return lines + [line for note in found.run_plan.notes for line in ("", _prose(note))]


def _cut(rows: Iterable[str], most: int | None) -> list[str]:
    rows = list(rows)
    if most is None or len(rows) <= most + 1:
        return rows
    return [*rows[:most], f"- and {len(rows) - most:,} more"]


def _prose(text: str) -> str:
    return " ".join(
        code(word) if _LIVE_WORD.search(word) else escape(word) for word in text.split()
    )
