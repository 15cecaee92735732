"""Print what a change reaches, as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from cardinal.cli.dependents import gaps_json, print_section, target_json, use_json
from cardinal.cli.output import counted, paint, plain
from cardinal.cli.run_plan import plan_json
from cardinal.engine import (
    GRADES,
    AffectedTest,
    Dependent,
    Grade,
    Impact,
    PlacedCard,
    Reach,
    Reached,
    Use,
)

if TYPE_CHECKING:
    from cardinal.engine import Change, DiffImpact

# The room for a row's list of names, in characters.
_NAMES_WIDTH = 56
# More tests than this are split into the likely ones and the rest.
_SHORT_LIST = 5


def print_diff(found: DiffImpact, most: int | None) -> None:
    files = {change.target.path for change in found.changes}
    print(paint(f"{counted(len(files), 'file')} changed since {found.revision}", "bold"))
    print_section(f"Changes ({len(found.changes):,})", map(_change_row, found.changes), most)
    if found.broken:
        rows = {
            f"{use.path}:{use.line}": use.target_name or use.target_path for use in found.broken
        }
        print_section(f"Removed, but still named ({len(rows):,})", rows.items(), most)
    print_reach(found, most, changed=files)


def print_reach(
    found: Reach, most: int | None, own_uses: Sequence[Use] = (), changed: Iterable[str] = ()
) -> None:
    changed = set(changed)
    for core in found.core:
        title = f"\n{paint(f'{core.path} is a core module', 'yellow')}" if changed else None
        print(f"{title or paint('Core module', 'yellow')}: {paint(core.reason, 'dim')}.")
    # Tests have a section of their own, unless no trail confirms what the name suggests.
    tests = {test.path for test in found.tests}
    others = [each for each in found.dependents if not each.is_test or each.path not in tests]
    graded = {
        grade: [_dependent_row(each) for each in others if each.grade == grade] for grade in GRADES
    }
    own = {grade: _own_rows(own_uses, grade) for grade in GRADES}
    is_alone = not (
        found.entry_points or found.dependents or found.transitive or tests - changed or found.docs
    )
    # The sections that are worth a line even when they are empty have one.
    likely = [t for t in found.tests if t.is_likely or len(found.tests) <= _SHORT_LIST]
    sections = [
        ("Entry points", ((f"{e.key.path}:{e.key.line}", e.label) for e in found.entry_points), ""),
        ("Dependents", graded["certain"], "No other file was found to depend on it." * is_alone),
        ("In its own file", own["certain"], ""),
        ("Possible dependents", graded["possible"] + own["possible"], ""),
        ("Mentioned in", graded["mention"] + own["mention"], ""),
        ("Indirect dependents", (_chain_row(each, bool(changed)) for each in found.transitive), ""),
        (
            "Tests, likeliest first",
            (_test_row(t, changed) for t in likely),
            "No test was found." * (not found.tests),
        ),
        ("Less likely tests", (_test_row(t, changed) for t in found.tests[len(likely) :]), ""),
        ("Docs", ((f"{use.path}:{use.line}", _heading(use)) for use in found.docs), ""),
        ("Depends on", ((path, "") for path in found.dependencies), ""),
    ]
    # Whoever has made a change should read its invariants first, and all of them.
    if changed:
        _print_cards(found, None, most)
    absences = []
    for title, each_row, absence in sections:
        if rows := list(each_row):
            print_section(f"{title} ({len(rows):,})", rows, most)
        elif absence and found.known:
            absences.append(absence)
    if not changed:
        _print_cards(found, most, most)
    # Last, where they cannot be read as the heading of a list.
    if absences:
        print("", *absences, sep="\n")


def _print_cards(found: Reach, most_own: int | None, most: int | None) -> None:
    _print_card_list("Cards", [(card, card.role) for card in found.cards], most_own)
    _print_card_list("Related cards", [(each.card, each.why) for each in found.related_cards], most)


def _print_card_list(title: str, cards: Sequence[tuple[PlacedCard, str]], most: int | None) -> None:
    """Each with a note, above its invariants and risks."""
    if cards:
        print(f"\n{paint(f'{title} ({len(cards):,})', 'bold')}")
    places = [f"{card.path}:{card.line}" for card, _ in cards[:most]]
    width = max(map(len, places), default=0)
    for place, (card, note) in zip(places, cards, strict=False):
        print(f"  {paint(place.ljust(width), 'cyan')}  {paint(f'{card.id}: {note}', 'dim')}")
        lines = [f"Invariant: {each}" for each in card.invariants]
        lines += [f"Risks: {', '.join(card.risks)}"] if card.risks else []
        for line in lines:
            print(f"    {plain(line)}")
    if most is not None and len(cards) > most:
        print(paint(f"  and {len(cards) - most:,} more (--all lists them)", "dim"))


def _own_rows(own_uses: Sequence[Use], grade: Grade) -> list[tuple[str, str]]:
    uses = tuple(use for use in own_uses if use.grade == grade)
    return [_dependent_row(Dependent(uses[0].path, grade, False, uses))] if uses else []


def _change_row(change: Change) -> tuple[str, str]:
    target = change.target
    is_placed = target.name and change.status != "removed"
    what = f"from {change.former_path}" if change.former_path else target.name
    return (
        f"{target.path}:{target.line}" if is_placed else target.path,
        f"{change.status} {what}".strip(),
    )


def _dependent_row(dependent: Dependent) -> tuple[str, str]:
    if not dependent.uses:
        return dependent.path, "imports it"
    telling = dependent.best_uses
    owners = list(dict.fromkeys(use.owner or "top level" for use in telling))
    widths = accumulate(len(owner) + 2 for owner in owners)
    shown = max(1, sum(width <= _NAMES_WIDTH for width in widths))
    more = f" and {len(owners) - shown:,} more" if len(owners) > shown else ""
    note = "imports it" if telling[0].kind == "import" else ", ".join(owners[:shown]) + more
    return f"{dependent.path}:{telling[0].line}", note + " (a test)" * dependent.is_test


def _chain_row(reached: Reached, with_target: bool) -> tuple[str, str]:
    """The chain reads from the dependent toward the target, the way that calls and imports run."""
    steps = [name or path for path, name in reversed(reached.chain[not with_target :])]
    if reached.chain[-1][1]:
        return reached.path, " → ".join(steps)
    return reached.path, "through " + " → ".join(steps[1:])


def _heading(citation: Use) -> str:
    return citation.owner.rpartition(" > ")[2]


def _test_row(test: AffectedTest, changed: set[str]) -> tuple[str, str]:
    why = "changed" if test.path in changed else test.why
    return test.path, f"{why}: {test.name}" if test.name else why


def impact_json(found: Impact) -> dict[str, Any]:
    return {
        "target": target_json(found.target),
        **reach_json(found),
        "providers": [
            {**target_json(each.key), "holder": each.holder and target_json(each.holder)}
            for each in found.providers
        ],
        "own_uses": [use_json(use) for use in found.own_uses],
    }


def diff_json(found: DiffImpact) -> dict[str, Any]:
    return {
        "revision": found.revision,
        "changed": [
            {**target_json(each.target), "status": each.status, "former_path": each.former_path}
            for each in found.changes
        ],
        "broken": [
            {
                **use_json(use),
                "target_path": use.target_path,
                "target_name": use.target_name or None,
            }
            for use in found.broken
        ],
        "unfollowed": found.unfollowed,
        "reached_routes": [target_json(each.key) for each in found.reached_routes],
        **reach_json(found),
    }


def reach_json(found: Reach) -> dict[str, Any]:
    return {
        **gaps_json(found),
        "is_core_module": found.is_core_module,
        "core": [{"file_path": core.path, "reason": core.reason} for core in found.core],
        "entry_points": [target_json(each.key) for each in found.entry_points],
        "dependents": [_dependent_json(each) for each in found.dependents],
        "transitive": [
            {
                "file_path": each.path,
                "depth": each.depth,
                "chain": [{"file_path": path, "name": name or None} for path, name in each.chain],
            }
            for each in found.transitive
        ],
        "dependencies": [{"file_path": path} for path in found.dependencies],
        "tests": [test_json(test) for test in found.tests],
        **plan_json(found.run_plan),
        "docs": [
            {"file_path": use.path, "line": use.line, "section": use.owner or None}
            for use in found.docs
        ],
        "cards": list(map(_card_json, found.cards)),
        "related_cards": [
            {**_card_json(each.card), "reason": each.reason, "why": each.why}
            for each in found.related_cards
        ],
    }


def _card_json(card: PlacedCard) -> dict[str, Any]:
    return {
        "file_path": card.path,
        "line": card.line,
        "id": card.id,
        "role": card.role,
        "invariants": card.invariants,
        "risks": card.risks,
    }


def _dependent_json(dependent: Dependent) -> dict[str, Any]:
    # A mention's line must not pass for that of a use.
    uses = [use for use in dependent.uses if use.grade in (dependent.grade, "possible")]
    return {
        "file_path": dependent.path,
        "certain": dependent.certain,
        "kind": dependent.best_uses[0].kind,
        "is_test": dependent.is_test,
        "lines": sorted({use.line for use in uses}),
        "containers": list(dict.fromkeys(use.owner for use in uses if use.owner)),
    }


def test_json(test: AffectedTest) -> dict[str, Any]:
    return {
        "file_path": test.path,
        "name": test.name or None,
        "confidence": test.confidence,
        "reason": test.reason,
        "likely": test.is_likely,
    }
