"""Write a context out. A format gives whole lines, so that the costs of its blocks add up."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from cardinal.context.results import FormatName, Omitted, Part, Place
from cardinal.results import Gap

# Control characters drive a terminal, and direction marks make text read as something else.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_MARKUP = re.compile(r"[\\`*_~<\[&$]")


class Text:
    """For a terminal."""

    def __init__(self, explain: bool) -> None:
        self._explain = explain

    def head(self, gaps: Sequence[Gap], remark: str | None) -> str:
        return "".join(f"Note: {self._prose(note)}\n\n" for note in _notes(gaps, remark))

    def part(self, part: Part, is_first: bool = False) -> str:
        return _block(f"== {self._title(part)}", *self._remarks(part), *_source(part), "")

    def foot(self, omitted: Omitted, tokens: int) -> str:
        counts = {
            "hit": omitted.hits,
            "line": omitted.lines,
            "link": omitted.links,
            "caution": omitted.cautions,
        }
        listed = [f"{n} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n]
        after = f" Next: {self._places(omitted.next_hits)}" if omitted.next_hits else ""
        return f"Left out: {', '.join(listed) or 'nothing'}.{after}\n"

    def _title(self, part: Part) -> str:
        label = f"{part.path}:{part.start_line}-{part.end_line} {part.name}".rstrip()
        return self._literal(label) + ("" if part.is_whole else " in part")

    def _remarks(self, part: Part) -> list[str]:
        remarks = [f"Why: {self._literal(part.reason)}"] if self._explain else []
        remarks += [f"Warning: {warning}" for warning in part.warnings]
        for card in part.cards:
            remarks.append(f"Card: {self._literal(f'{card.id}: {card.role}')}")
            remarks += [f"Invariant: {self._literal(each)}" for each in card.invariants]
            remarks += [f"Risk: {self._literal(', '.join(card.risks))}"] if card.risks else []
        for links in part.links:
            unlisted = links.total - len(links.places)
            more = f" and {unlisted} more" if unlisted else ""
            remarks.append(f"{links.relation.capitalize()}: {self._places(links.places)}{more}")
        return remarks

    def _places(self, places: Sequence[Place]) -> str:
        return ", ".join(self._literal(f"{p.path}:{p.line} {p.name}".rstrip()) for p in places)

    def _literal(self, text: str) -> str:
        return _visible(text)

    def _prose(self, text: str) -> str:
        return _visible(text)


class Markdown(Text):
    """For a prompt. A project's text stands only in code spans and fences that it cannot close."""

    def part(self, part: Part, is_first: bool = False) -> str:
        source = _source(part)
        fence = _backticks("\n".join(source), least=3)
        fenced = [fence + part.language, *source, fence] if source else []
        remarks = (f"- {remark}" for remark in self._remarks(part))
        return _block(f"## {self._title(part)}", *remarks, *fenced, "")

    def _literal(self, text: str) -> str:
        fence, gap = _backticks(text, least=1), " " * ("`" in text)
        return f"{fence}{gap}{_visible(text)}{gap}{fence}"

    def _prose(self, text: str) -> str:
        # A note may quote a path or a faulty setting.
        return self._literal(text) if _MARKUP.search(text) else _visible(text)


class Json:
    """For a program. One part on each line, without indentation, which would cost tokens."""

    def __init__(self, explain: bool) -> None:
        self._explain = explain

    def head(self, gaps: Sequence[Gap], remark: str | None) -> str:
        listed = _json([gap.to_json() for gap in gaps])
        return f'{{"notes":{_json(_notes(gaps, remark))},"gaps":{listed},"parts":[\n'

    def part(self, part: Part, is_first: bool = False) -> str:
        extras: dict[str, object] = {
            "reason": part.reason if self._explain else None,
            "warnings": part.warnings,
            "cards": [
                {"id": c.id, "role": c.role, "invariants": c.invariants, "risks": c.risks}
                for c in part.cards
            ],
        }
        for links in part.links:
            extras[links.relation] = {"total": links.total, "places": _places_json(links.places)}
        fields = {
            "file_path": part.path,
            "name": part.name,
            "kind": part.kind,
            "line_start": part.start_line,
            "line_end": part.end_line,
            "is_whole": part.is_whole,
            "excerpts": [{"line": each.start_line, "text": each.text} for each in part.excerpts],
            **{name: value for name, value in extras.items() if value},
        }
        return f"{'' if is_first else ','}{_json(fields)}\n"

    def foot(self, omitted: Omitted, tokens: int) -> str:
        left_out = asdict(omitted) | {"next_hits": _places_json(omitted.next_hits)}
        return f'],"omitted":{_json(left_out)},"tokens":{tokens}}}\n'


Format = Text | Json
FORMATS: dict[FormatName, type[Format]] = {"text": Text, "markdown": Markdown, "json": Json}


def _notes(gaps: Sequence[Gap], remark: str | None) -> list[str]:
    return [*(gap.message for gap in gaps), *filter(None, [remark])]


def _source(part: Part) -> list[str]:
    lines: list[str] = []
    for excerpt in part.excerpts:
        if excerpt.start_line != part.start_line:
            lines.append(f"@@ {excerpt.start_line}")
        lines += map(_visible, excerpt.text.split("\n"))
    return lines


def _block(*lines: str) -> str:
    return "".join(f"{line}\n" for line in lines)


def _visible(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _places_json(places: Sequence[Place]) -> list[dict[str, Any]]:
    return [{"file_path": each.path, "line": each.line, "name": each.name} for each in places]


def _json(value: object) -> str:
    return _visible(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
