"""Rules on what one card's values say.

Each tests the plain values first and looks up their places only for a fault, since a repository
has thousands of cards and few faults.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from cardinal.cards import canonical
from cardinal.cards import vocabulary as words
from cardinal.cards.config import Lint
from cardinal.cards.findings import Finding, Fix, echo, replacement
from cardinal.cards.model import Card, Edit, Span, Word
from cardinal.cards.rules.form import add_key, change_id
from cardinal.cards.vocabulary import did_you_mean, nearest, normalize, quote

VOLATILE = re.compile(
    r"(?a)(?P<path>(?<!(?u:\S))(?:src|app|packages|services|internal|cmd|lib)/[A-Za-z0-9_./-]+)"
    r"|(?P<line_number>\b(?i:line)(?u:\s)+\d+\b)"
    r"|(?P<position>:\d{1,6}(?:-\d{1,6})?\b)"
    r"|(?P<revision>\b[0-9a-fA-F]{12,40}\b)"
    r"|(?P<date>\b20\d\d-\d\d-\d\d\b)"
)
_MAY_BE_VOLATILE = re.compile(r"[0-9/a-fA-F](?:(?<=[0-9/])|[a-fA-F]{11})")
_EFFECT = re.compile(r"([a-z][a-z0-9.-]*)(?:\(([A-Za-z0-9_.:/-]+)\))?")
_EFFECT_ON_SEVERAL = re.compile(r"(?<![\w.-])([\w.-]++)\(([^()]*+)\)")
_SEPARATOR = re.compile("[,;|]")
_WORD = re.compile(r"[^\W_]+")
# A role of up to this many words is too short to make up for a vague one.
_SHORT_ROLE = 5
_PLURALS = {"invariant": "invariants", "effect": "effects", "rel": "relations"}


def value_findings(card: Card, lint: Lint) -> list[Finding]:
    values = card.values
    found = [*_scalars(card, lint), *_repeats(card, lint), *_volatile(card)]
    if "search" in values:
        found += _phrases(card, lint)
    if "effect" in values:
        found += _effects(card, lint)
    if "risk" in values:
        found += _risks(card, lint)
    if "rel" in values:
        found += _relations(card, lint)
    return [_blame_commas(card, finding) for finding in found]


def _blame_commas(card: Card, finding: Finding) -> Finding:
    """Say so, if the cause is a list whose items are separated by commas."""
    field = next((field for field in card.fields if field.line == finding.span.line), None)
    if field is None or field.key not in words.LIST_KEYS:
        return finding
    is_one_phrase = finding.code == "LNV007" and len(card.get("search")) == 1
    marked = field.value[finding.span.column - field.value_column :].partition("|")[0]
    if not re.search("[,;]", marked) or not (is_one_phrase or finding.code == "LNV005"):
        return finding
    value = field.value
    if field.key == "effect":
        value = _EFFECT_ON_SEVERAL.sub(_effect_on_each, value)
    fix = Fix("Separate the items with |", (Edit(field.value_span, "|".join(_items(value))),))
    return replace(finding, message=f"{field.key} separates its items with |.", fixes=(fix,))


def _items(value: str) -> list[str]:
    """Each item once, whatever separates them."""
    return list(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(value)))))


def _effect_on_each(effect: re.Match[str]) -> str:
    return "|".join(f"{effect[1]}({argument})" for argument in _items(effect[2])) or effect[0]


def on_key(
    card: Card, key: str, code: str, message: str, span: Span, fixes: tuple[Fix, ...] = ()
) -> Finding:
    """A finding that `check` reports on the first line with `key`, as llmnav does."""
    anchor = card.lines_of(key)[0].key_span
    return Finding(card.path, code, message, span, anchor=anchor, fixes=fixes)


def is_well_formed(kind: str, target: str) -> bool:
    """Whether a relation's target has the shape that its type needs."""
    shape = words.QUALIFIED_ID if kind == words.CROSS_REPO else words.ID
    return shape.fullmatch(target) is not None


def _unknown(card: Card, key: str, noun: str, word: Word, choices: tuple[str, ...]) -> Finding:
    near = nearest(word.text, choices)
    hint = did_you_mean(near, f"Use one of {', '.join(choices)}.")
    message = f"{quote(word.text)} is not a known {noun}.{hint}"
    offered = [near] if near else choices if key == "stability" else []
    fixes = tuple(fix for choice in offered for fix in replacement(word.span, choice))
    # `word` may be only the start of its item, as an effect's kind is.
    item = next(each for each in card.words(key) if each.span.holds(word.line, word.column))
    if near and near + item.text.removeprefix(word.text) in card.get(key):
        fixes = (Fix(f"Remove {quote(item.text)}", (canonical.item_removal(card, item),)),)
    return on_key(card, key, "LNV005", message, word.span, fixes)


def _valid_id(text: str) -> str | None:
    """The valid ID that differs from `text` in case and punctuation alone."""
    first, *rest = re.split(r"[./:]+", re.sub(r"[\s_]+", "-", text.strip().lower()).strip("."))
    mended = ".".join([first.replace("-", ""), *rest])
    return mended if words.ID.fullmatch(mended) else None


def _scalars(card: Card, lint: Lint) -> Iterator[Finding]:
    id, role, stability = card.id, card.role, card.stability
    if id and not words.ID.fullmatch(id):
        message = f"{quote(id)} is not a valid ID. {words.ID_ADVICE}"
        fixes = (change_id(card, _valid_id(id)),)
        yield on_key(card, "id", "LNV002", message, card.id_span, fixes)
    if stability and stability not in words.STABILITIES:
        word = card.words("stability")[0]
        yield _unknown(card, "stability", "stability", word, tuple(words.STABILITIES))
    # An accent counts with its letter, however the editor stored it.
    if (length := len(unicodedata.normalize("NFC", role))) > lint.max_role_length:
        message = f"This role has {length} characters. Shorten it to {lint.max_role_length}."
        yield on_key(card, "role", "LNV006", message, card.words("role")[0].span)
    role_words = _WORD.findall(normalize(role))
    if len(role_words) <= _SHORT_ROLE and (vague := lint.vague_words.intersection(role_words)):
        message = (
            f"{quote(min(vague))} says little in so short a role. Name what the code achieves."
        )
        finding = on_key(card, "role", "LNV006", message, card.words("role")[0].span)
        yield replace(finding, severity="warning")


def _repeats(card: Card, lint: Lint) -> Iterator[Finding]:
    for key, items in card.values.items():
        if len(items) > lint.max_items.get(key, len(items)):
            limit = lint.max_items[key]
            message = f"This card has {len(items)} {_PLURALS[key]}, and may have {limit}."
            yield on_key(card, key, "LNV013", message, card.words(key)[limit].span)
        if len(items) > 1 and len(set(normal := list(map(normalize, items)))) < len(items):
            word = card.words(key)[next(i for i, item in enumerate(normal) if item in normal[:i])]
            code = "LNV007" if key == "search" else "LNV005"
            message = f"{key} has {quote(word.text)} twice. Remove one."
            fix = Fix(
                f"Remove the second {quote(word.text)}", (canonical.item_removal(card, word),)
            )
            finding = on_key(card, key, code, message, word.span, (fix,))
            # A list's second line is a fault in itself, which the editor shows alone.
            is_on_second = key in words.LIST_KEYS and word.line != card.lines_of(key)[0].line
            yield finding if word.text and not is_on_second else echo(finding)


def _volatile(card: Card) -> Iterator[Finding]:
    for key in ("role", "search", "invariant"):
        if not _MAY_BE_VOLATILE.search("\n".join(card.get(key))):
            continue
        for index, value in enumerate(card.get(key)):
            if found := VOLATILE.search(value):
                word = card.words(key)[index]
                kind = (found.lastgroup or "").replace("_", " ")
                message = f"{quote(found[0])} looks like a {kind}, which goes stale. Reword it."
                span = Span.of(word.line, word.column + found.start(), found[0])
                yield on_key(card, key, "LNV003", message, span)
                break


def _phrases(card: Card, lint: Lint) -> Iterator[Finding]:
    phrases = card.get("search")
    if phrases and not lint.min_phrases <= len(phrases) <= lint.max_phrases:
        wanted = f"{lint.min_phrases} to {lint.max_phrases} phrases"
        message = f"search needs {wanted}, separated by |, and has {len(phrases)}."
        word = card.words("search")[min(lint.max_phrases, len(phrases) - 1)]
        yield on_key(card, "search", "LNV007", message, word.span)
    for index, phrase in enumerate(phrases):
        if normalize(phrase) in lint.generic_phrases:
            message = f"{quote(phrase)} fits almost any code. Use a more specific phrase."
            yield on_key(card, "search", "LNV007", message, card.words("search")[index].span)


def _effects(card: Card, lint: Lint) -> Iterator[Finding]:
    for index, effect in enumerate(card.get("effect")):
        found = _EFFECT.fullmatch(effect)
        kind, argument = found.groups() if found else (None, None)
        mended = None
        if kind is None:
            message = f"{quote(effect)} is not an effect. Write kind or kind(argument), unspaced."
            mended = effect.lower() if _EFFECT.fullmatch(effect.lower()) else None
        elif kind not in lint.effects:
            word = card.words("effect")[index]._replace(text=kind)
            yield _unknown(card, "effect", "effect", word, lint.effects)
            continue
        elif not argument and kind in words.EFFECTS_WITH_ARGUMENT:
            message = f"{kind} must say what it acts on, as in {kind}(name)."
        elif argument and kind in words.EFFECTS_WITHOUT_ARGUMENT:
            message, mended = f"{kind} takes no argument.", kind
        else:
            continue
        span = card.words("effect")[index].span
        yield on_key(card, "effect", "LNV005", message, span, replacement(span, mended))


def _risks(card: Card, lint: Lint) -> Iterator[Finding]:
    risks = card.get("risk")
    for index, risk in enumerate(risks):
        if risk not in lint.risks:
            yield _unknown(card, "risk", "risk", card.words("risk")[index], lint.risks)
    strict = next((risk for risk in risks if risk in lint.strict_risks), None)
    if strict is None:
        return
    needs = []
    if "invariant" not in card.values:
        needs.append(("an invariant that says what must hold", "invariant", ""))
    if not any(relation.startswith("test>") for relation in card.get("rel")):
        needs.append(("rel=test>ID, naming the card of its tests", "rel", "test>"))
    # A line with a fault of its own may be the one that is needed.
    is_sound = card.is_closed and not card.strays and all(f.key in words.KEYS for f in card.fields)
    is_sound &= all(each.partition(">")[0] in lint.relations for each in card.get("rel"))
    for need, key, value in needs:
        yield Finding(
            card.path,
            "LNV001",
            f"The risk {strict} needs {need}.",
            card.words("risk")[risks.index(strict)].span,
            anchor=card.header,
            only_in=None if is_sound else "check",
            fixes=(add_key(card, key, value),),
        )


def _relations(card: Card, lint: Lint) -> Iterator[Finding]:
    for index, relation in enumerate(card.get("rel")):
        kind, arrow, target = relation.partition(">")
        if kind in lint.relations and is_well_formed(kind, target):
            continue
        field = card.lines_of("rel")[index]
        whole = next(field.words())
        if not kind or not arrow:
            message = f"{quote(relation)} is not a relation. Write type>id, as in test>cart.tests."
            parts = re.fullmatch(r"([a-z-]+)[\s:=<]+(\S+)", relation)
            meant = f"{parts[1]}>{parts[2]}" if parts and parts[1] in lint.relations else None
            fixes = replacement(whole.span, meant)
            finding = on_key(card, "rel", "LNV005", message, whole.span, fixes)
            yield finding if relation else echo(finding)
        elif kind in words.BANNED_RELATIONS:
            message = f"Tools work out {kind} from the code, so a card must not record it."
            fix = Fix("Remove the relation", (canonical.removal(card, field),))
            yield on_key(card, "rel", "LNV004", message, whole._replace(text=kind).span, (fix,))
        else:
            split = _one_relation_a_line(card, lint, whole)
            for finding in _relation_parts(card, lint, whole):
                yield replace(finding, fixes=split) if split else finding


def _one_relation_a_line(card: Card, lint: Lint, whole: Word) -> tuple[Fix, ...]:
    """For a line that lists several relations."""
    relations = _items(whole.text)
    parts = (relation.partition(">") for relation in relations)
    are_valid = all(kind in lint.relations and is_well_formed(kind, to) for kind, _, to in parts)
    if len(relations) < 2 or not are_valid:
        return ()
    edit = Edit(whole.span, f"\n{card.margin}rel=".join(relations))
    return (Fix("Give each relation its own line", (edit,)),)


def _relation_parts(card: Card, lint: Lint, whole: Word) -> Iterator[Finding]:
    kind, _, target = whole.text.partition(">")
    found = []
    if kind not in lint.relations:
        found.append(_unknown(card, "rel", "relation", whole._replace(text=kind), lint.relations))
    if not is_well_formed(kind, target):
        span = Span.of(whole.line, whole.column + len(kind) + 1, target) if target else whole.span
        if kind == words.CROSS_REPO:
            advice, fixes = "Write repository/id.", replacement(span, None)
        elif words.QUALIFIED_ID.fullmatch(target):
            advice = f"Only {words.CROSS_REPO} may name another repository."
            fixes = replacement(whole.span, f"{words.CROSS_REPO}>{target}")
        else:
            advice, fixes = words.ID_ADVICE, replacement(span, _valid_id(target))
        message = f"{quote(target)} is not a valid target. {advice}"
        found.append(on_key(card, "rel", "LNV005", message, span, fixes))
    tight = f"{kind.strip()}>{target.strip()}"
    if kind.strip() in lint.relations and is_well_formed(kind.strip(), target.strip()):
        message = "A relation has no spaces around its >."
        yield on_key(card, "rel", "LNV005", message, whole.span, replacement(whole.span, tight))
        yield from (echo(finding) for finding in found[1:])
    else:
        yield from found
