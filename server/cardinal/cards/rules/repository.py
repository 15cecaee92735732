"""Rules that compare cards with one another, and with the registry."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

from cardinal.cards import canonical
from cardinal.cards.deck import Deck
from cardinal.cards.drafts import numbered_id
from cardinal.cards.findings import Finding, Fix, echo, replacement
from cardinal.cards.jsontext import JsonText
from cardinal.cards.model import FILE_START, Card, Edit, Relation
from cardinal.cards.registry import Resolution, registry_fault
from cardinal.cards.rules.form import change_id
from cardinal.cards.rules.values import is_well_formed, on_key
from cardinal.cards.vocabulary import (
    BANNED_RELATIONS,
    CONFIG_PATH,
    CROSS_REPO,
    ID,
    REGISTRY_PATH,
    did_you_mean,
    is_typo,
    nearest,
    quote,
)

# Each suggestion compares a target with every ID, so a mass of dead targets gets only some.
_MAX_SUGGESTIONS = 30


def findings_of(
    deck: Deck, *, for_editor: bool = False, disabled: Collection[str] = ()
) -> list[Finding]:
    """All findings, as `check` or an editor shows them. Only `CRD` codes can be disabled."""
    unwanted = "check" if for_editor else "editor"
    if for_editor and not deck.is_in_use:
        disabled = {*disabled, "CRD004"}
    local = chain.from_iterable(file.findings for file in deck.files.values())
    return [
        _with_free_id(deck, finding)
        for finding in chain(local, _across_files(deck))
        if finding.only_in != unwanted
        and not (finding.code in disabled and finding.code.startswith("CRD"))
    ]


def _with_free_id(deck: Deck, finding: Finding) -> Finding:
    if not any(fix.new_id for fix in finding.fixes):
        return finding
    return replace(finding, fixes=tuple(_freed(deck, fix) for fix in finding.fixes))


def _freed(deck: Deck, fix: Fix) -> Fix:
    id = numbered_id(fix.new_id, deck.taken_ids) if fix.new_id else ""
    if id == fix.new_id:
        return fix
    edits = tuple(Edit(span, text.removesuffix(fix.new_id) + id) for span, text in fix.edits)
    return Fix(fix.title.removesuffix(fix.new_id) + id, edits, id)


def _across_files(deck: Deck) -> Iterator[Finding]:
    yield from _duplicates(deck)
    yield from _registry(deck)
    yield from _relations(deck)
    yield from _saturation(deck)
    yield from _ratio(deck)
    yield from (graph.fault for graph in deck.graph_inputs if graph.fault)
    yield from deck.lexicon.findings(deck.by_id, lambda id: deck.resolve(id).id in deck.by_id)


def explain(id: str, resolution: Resolution) -> str:
    """Why `id` leads to no card, as a sentence."""
    subject = quote(id) if resolution.id == id else f"{quote(id)} leads to {resolution.id}, which"
    ends = {
        "active": "is registered, but no card has it.",
        "ambiguous": f"was replaced by {' and '.join(resolution.candidates)}. Choose one.",
        "retired": f"is retired in {REGISTRY_PATH}.",
        "cycle": f"redirects in a circle in {REGISTRY_PATH}.",
        "missing": "is not the ID of any card.",
    }
    return f"{subject} {ends[resolution.state]}"


def _duplicates(deck: Deck) -> Iterator[Finding]:
    if len(deck.by_id) == len(deck.cards):
        return
    marked = set()
    for card in deck.cards:
        first = deck.by_id.get(card.id, card)
        if first is not card:
            yield _clash(card, first)
            if card.id not in marked:
                marked.add(card.id)
                yield replace(_clash(first, card), only_in="editor")


def _clash(card: Card, other: Card) -> Finding:
    place = f"{other.path}:{other.start_line}"
    message = f"{quote(card.id)} is also the ID of the card at {place}. Give one a new ID."
    related = ((other.path, other.id_span),)
    return Finding(
        card.path,
        "LNV002",
        message,
        card.id_span,
        anchor=card.header,
        fixes=(change_id(card),),
        related=related,
    )


def _registry(deck: Deck) -> Iterator[Finding]:
    registry, by_id = deck.registry, deck.by_id
    yield from registry.faults
    for record in registry.cyclic:
        message = f"The successors of {record.id} run in a circle. End it at a card."
        yield registry_fault(message, record.id_span)
    for id, record in registry.records.items():
        if record.state == "active":
            if id not in by_id:
                message = f"{id} is active, but no card has it. Redirect, replace or retire it."
                retire = Fix(f"Retire {id}", (Edit(record.document.span(("state",)), '"retired"'),))
                yield Finding(
                    REGISTRY_PATH,
                    "LNV012",
                    message,
                    record.id_span,
                    "warning",
                    anchor=FILE_START,
                    fixes=(retire,),
                )
            continue
        if card := by_id.get(id):
            yield Finding(
                card.path,
                "LNV002",
                f"{id} has the state {quote(record.state)} in {REGISTRY_PATH}, so no card may use"
                " it. Choose a new ID, or make it active.",
                card.id_span,
                anchor=card.header,
                fixes=(change_id(card),),
                related=((REGISTRY_PATH, record.id_span),),
            )
        for target, trail in record.targets:
            if target not in by_id and target not in registry.records:
                message = f"{id} leads to {quote(target)}, which is neither a card nor registered."
                finding = registry_fault(message, record.document.span(trail))
                yield finding if ID.fullmatch(target) else echo(finding)


def _relations(deck: Deck) -> Iterator[Finding]:
    reported = 0
    targets = frozenset().union(*(file.targets for file in deck.carded))
    inactive = {id for id, record in deck.registry.records.items() if record.state != "active"}
    doubtful = (targets - deck.by_id.keys()) | (targets & inactive)
    dead = {id: end for id in doubtful if (end := deck.resolve(id)).state != "active"}
    if not dead:
        return
    for file in deck.carded:
        for card in file.cards if not dead.keys().isdisjoint(file.targets) else ():
            for relation in card.relations():
                target = relation.target.text
                if relation.type.text == CROSS_REPO or target not in dead:
                    continue
                reported += 1
                near = _meant_target(deck, card, relation) if reported <= _MAX_SUGGESTIONS else None
                yield _dead_relation(deck, card, relation, dead[target], near)


def _meant_target(deck: Deck, card: Card, relation: Relation) -> str | None:
    """Never the card itself, nor one that it names so already."""
    kind, target = relation.type.text, relation.target.text
    stated = {other.target.text for other in card.relations() if other.type.text == kind}
    near = nearest(target, sorted(deck.by_id.keys() - stated - {card.id}))
    # Another test with a like name is no stand-in for one that was deleted.
    return near if near and (kind != "test" or is_typo(target, near)) else None


def _dead_relation(
    deck: Deck, card: Card, relation: Relation, end: Resolution, near: str | None
) -> Finding:
    kind, target = relation
    near = near if end.state == "missing" and end.id == target.text else None
    choices = (near,) if near else end.candidates
    fixes = tuple(chain.from_iterable(replacement(target.span, choice) for choice in choices))
    tests = [each for each in card.get("rel") if each.startswith("test>")]
    is_needed = not deck.config.lint.strict_risks.isdisjoint(card.get("risk"))
    if not (is_needed and tests == [f"{kind.text}>{target.text}"]):
        field = next(field for field in card.lines_of("rel") if field.line == target.line)
        fixes += (Fix("Remove the relation", (canonical.removal(card, field),)),)
    message = explain(target.text, end) + did_you_mean(near)
    finding = on_key(card, "rel", "LNV008", message, target.span, fixes)
    is_echo = kind.text in BANNED_RELATIONS or not is_well_formed(kind.text, target.text)
    return echo(finding) if is_echo else finding


def _saturation(deck: Deck) -> Iterator[Finding]:
    lint = deck.config.lint
    total = sum(len(file.ids) for file in deck.carded)
    if total < lint.min_cards_for_saturation:
        return
    counts = Counter(chain.from_iterable(file.phrases for file in deck.carded))
    for phrase, count in counts.items():
        if count / total > lint.max_saturation:
            message = (
                f"The search phrase {quote(phrase)} is on {count} of {total} cards, so it singles"
                " none out. Make it more specific, or raise lint.searchTermSaturation."
            )
            yield _on_config(deck, "LNV007", message, "searchTermSaturation")


def _ratio(deck: Deck) -> Iterator[Finding]:
    lint = deck.config.lint
    source_bytes = sum(file.size for file in deck.files.values())
    if not source_bytes or source_bytes < lint.min_bytes_for_ratio:
        return
    ratio = sum(file.card_bytes for file in deck.carded) / source_bytes
    if ratio > lint.max_ratio:
        message = (
            f"Cards make up {ratio:.1%} of the source, above {lint.max_ratio:.1%}."
            " Keep those that matter most, or raise lint.maxSemanticRatio."
        )
        yield _on_config(deck, "LNV013", message, "maxSemanticRatio")


def _on_config(deck: Deck, code: str, message: str, key: str) -> Finding:
    span = JsonText(deck.texts.get(CONFIG_PATH) or "{}").span(("lint", key), of_key=True)
    return Finding(CONFIG_PATH, code, message, span, "warning", anchor=FILE_START)
