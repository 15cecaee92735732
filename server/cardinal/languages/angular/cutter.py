"""Angular's templates, in files of their own and within `@Component`."""

from __future__ import annotations

import re
from functools import partial

from cardinal.languages.angular.expressions import (
    PIPE,
    RESERVED,
    copy_expression,
    expression,
    open_scope,
)
from cardinal.syntax import brackets
from cardinal.syntax.cutout import Cutout, Meaning
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.keys import COMPONENT, FILTER
from cardinal.syntax.tags import Attribute, OpenElements, Tag, content_end, read_tag

_DECORATOR = re.compile(r"^[ \t]*@Component\(", re.M)
_INLINE = re.compile(r"""\btemplate\s*:\s*([`'"])((?:\\.|(?!\1)[^\\])*+)""", re.S)
_CLASS = re.compile(r"\bclass\s+([\w$]+)|\Z")
_NEXT = re.compile(
    r"<!--|</?[A-Za-z]|\{\{|[{}]|@let\s+(?P<variable>[\w$]+)\s*="
    r"|@(?P<block>if|else\s+if|for|switch|case|defer|placeholder|loading)\s*\("
)
_OPENS = re.compile(r"\s*\{")
_TRIGGER = re.compile(r"\bwhen\s")
_BINDING = re.compile(r"(?P<mark>\[\(|[\[(*#]|bind-|on-|let-|ref-)?(?P<name>[^\])]*)")
_STATEMENT_END = re.compile(rf";|{brackets.PLAIN.pattern}")
# Each costs a copy of the text before it.
_MAX_INLINE = 500


def cut(path: str, text: str) -> Cutout:
    cutout = Cutout(text, "typescript")
    cutout.mean(_AngularCutter(cutout, 0, len(text)).read(""))
    return cutout


def cut_inline(path: str, text: str) -> Cutout | None:
    """A script, followed by the code of its components' templates."""
    if "@Component(" not in text or not path.endswith(".ts"):
        return None
    cutout = Cutout(text, "typescript")
    cutout.prose = None
    cutout.copy(0, len(text))
    cutout.outlined = 1
    at = 0
    while len(cutout.meanings) < _MAX_INLINE and (decorator := _DECORATOR.search(text, at)):
        end = brackets.closing(text, decorator.end() - 1, brackets.SCRIPT)
        inline, owner = _INLINE.search(text, decorator.end(), end), _CLASS.search(text, end)
        assert owner is not None
        if inline and owner[1]:
            meaning = _AngularCutter(cutout, *inline.span(2)).read(owner[1])
            cutout.meanings.append((inline.span(2), meaning))
        at = owner.end()
    return cutout if cutout.meanings else None


def _meaning(component: Expression, references: set[str], part: Expression) -> Expression | None:
    if part[0] != x.NAME:
        return None
    name = part[1].removeprefix(RESERVED)
    if name.startswith(PIPE):
        pipe = x.key(FILTER, name.removeprefix(PIPE))
        return x.union((pipe, x.member(pipe, "transform")))
    if name == "this":
        return component
    return UNKNOWN if name in references else x.member(component, name)


class _AngularCutter:
    def __init__(self, cutout: Cutout, start: int, end: int) -> None:
        self.cutout = cutout
        self.start = start
        # Nothing may be read past the end of an inline template.
        self.text = cutout.text[:end]
        self.elements = OpenElements()
        # Those of `#name`, which the whole template sees.
        self.references = {"$event", "$any", "$index", "$first", "$last", "$even", "$odd", "$count"}

    def read(self, class_name: str) -> Meaning:
        """`class_name` is the component in this file, or "" if the template has its own."""
        text, at, glue = self.text, self.start, self.cutout.glue
        glue("\n;{")
        while found := _NEXT.search(text, at):
            mark, at = found[0], found.end()
            if mark == "<!--":
                at = brackets.until(text, "-->", at)
            elif mark[0] == "<":
                at = self._tag(read_tag(text, found.start()))
            elif mark == "{{":
                at = self._interpolation(at, len(text))
            elif mark == "{":
                self.elements.open("{")
            elif mark == "}":
                glue(self.elements.close("{"))
            elif found["variable"]:
                at = self._variable(found)
            else:
                at = self._block(found["block"], at)
        glue(self.elements.close_to(0) + "}")
        return partial(_meaning, x.within("angular", "component", class_name), self.references)

    def _interpolation(self, start: int, limit: int) -> int:
        end = self.text.find("}}", start, limit)
        expression(self.cutout, start, limit if end < 0 else end)
        return limit if end < 0 else end + 2

    def _variable(self, found: re.Match[str]) -> int:
        marks = _STATEMENT_END.finditer(self.text, found.end())
        end = next((each.start() for each in marks if each[0] == ";"), len(self.text))
        self.cutout.wrap(";let ", *found.span("variable"), "=(")
        copy_expression(self.cutout, found.end(), end)
        self.cutout.glue("\n);")
        return end

    def _block(self, keyword: str, start: int) -> int:
        end = brackets.closing(self.text, start - 1, brackets.PLAIN)
        brace = _OPENS.match(self.text, end + 1)
        if keyword in ("defer", "placeholder", "loading"):
            for first, last in brackets.split(self.text, start, end, ";", brackets.PLAIN):
                if trigger := _TRIGGER.search(self.text, first, last):
                    expression(self.cutout, trigger.end(), last)
        elif brace:
            open_scope(self.cutout, start, end)
            self.elements.open("{", "}")
            return brace.end()
        return end

    def _tag(self, tag: Tag) -> int:
        if tag.is_end:
            self.cutout.glue(self.elements.close(tag.name))
            return tag.after
        if tag.name in ("script", "style") or tag.get("ngNonBindable"):
            return content_end(self.text, tag)
        selected = [tag.name] if "-" in tag.name and not tag.name.startswith("ng-") else []
        if selected:
            self.cutout.use(x.key(COMPONENT, tag.name), tag.start, tag.end)
        bindings = [
            (each, found) for each in tag.attributes if (found := _BINDING.match(each.name))
        ]
        blocks = 0
        for attribute, binding in bindings:
            if binding["mark"] == "*" and attribute.value:
                open_scope(self.cutout, *attribute.value)
                blocks += 1
            elif binding["mark"] == "let-":
                self.cutout.wrap(";{let ", attribute.start + len("let-"), attribute.end, ";")
                blocks += 1
            # Attributes of HTML's own are in lower case, and selectors seldom are.
            if binding["mark"] not in ("#", "let-", "ref-") and _may_select(binding["name"]):
                selected.append(f"[{binding['name']}]")
        for attribute, binding in bindings:
            self._attribute(attribute, binding, tuple(selected[:8]))
        if tag.is_empty:
            self.cutout.glue("}" * blocks)
        else:
            self.elements.open(tag.name, "}" * blocks)
        return tag.after

    def _attribute(
        self, attribute: Attribute, binding: re.Match[str], selected: tuple[str, ...]
    ) -> None:
        mark, name = binding["mark"], binding["name"]
        start, end = (attribute.start + offset for offset in binding.span("name"))
        if mark in ("#", "ref-"):
            self.references.add(name)
        if mark in ("#", "ref-", "let-"):
            return
        if _may_select(name):
            self.cutout.use(x.key(COMPONENT, f"[{name}]"), start, end)
        if selected and name.isidentifier():
            self.cutout.use(x.within("angular", "input", selected, name), start, end, "reference")
        if attribute.value is None or mark == "*":
            return
        at, last = attribute.value
        if mark in ("(", "on-"):
            for statement in brackets.split(self.text, at, last, ";", brackets.PLAIN):
                expression(self.cutout, *statement)
        elif mark:
            expression(self.cutout, at, last)
        else:
            while (at := self.text.find("{{", at, last)) >= 0:
                at = self._interpolation(at + 2, last)


def _may_select(name: str) -> bool:
    is_standard = name.startswith(("aria-", "data-", "ng", "i18n")) or "." in name
    return not is_standard and bool(name) and ("-" in name or not name.islower())
