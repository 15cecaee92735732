"""A single-file component: its scripts, its template, and the `v-bind()`s of its styles."""

from __future__ import annotations

import re

from cardinal.languages.javascript.components import ComponentCutter
from cardinal.syntax import brackets
from cardinal.syntax.cutout import Cutout
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.tags import Attribute, Tag, camel_case, content_end, pascal_case, read_tag

_NEXT = re.compile(r"<!--|</?[A-Za-z]|\{\{")
_DIRECTIVE = re.compile(r"(?:v-(?P<name>[\w-]+):?|(?P<short>[:@#.]))(?P<argument>\[.*\]|[^.]*)")
_SHORT_NAMES = {":": "bind", ".": "bind", "@": "on", "#": "slot"}
_LOOP = re.compile(r"\s(?:in|of)\s")
_IN_STYLE = re.compile(r"""v-bind\(\s*(?:(["'])([^"'\n]{1,200})\1|([\w$.]{1,200}))""")
_NAME = re.compile(r"[A-Za-z_$][\w$-]*")
_BUILT_IN = frozenset(
    {"if", "else", "else-if", "for", "on", "bind", "model", "slot", "show", "text", "html"}
    | {"pre", "once", "memo", "cloak"}
)
# A tag of any other name may be a component, even in lower case.
_ELEMENTS = frozenset(
    """a abbr address area article aside audio b base bdi bdo blockquote body br button canvas
    caption cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img
    input ins kbd label legend li link main map mark menu meta meter nav noscript object ol optgroup
    option output p param picture pre progress q rp rt ruby s samp script search section select slot
    small source span strong style sub summary sup table tbody td template textarea tfoot th thead
    time title tr track u ul var video wbr svg animate circle clipPath defs desc ellipse filter
    foreignObject g image line linearGradient marker mask path pattern polygon polyline
    radialGradient rect stop switch symbol text textPath tspan use view math component""".split()  # noqa: SIM905
)
# These start the spellings of a tag's and a directive's name.
_TAG, _CUSTOM = "$tag$", "$directive$"
# What `this` is in the functions of an options object.
_OPTIONS = re.compile(r"default(\.(methods|computed|watch))?")


def cut(path: str, text: str) -> Cutout:
    return _VueCutter(text).read()


def _in_markup(part: Expression) -> Expression | None:
    if part[0] != x.NAME:
        return None
    if part[1].startswith(_TAG):
        return x.within("vue", "component", part[1].removeprefix(_TAG))
    if part[1].startswith(_CUSTOM):
        return x.within("vue", "directive", part[1].removeprefix(_CUSTOM))
    return x.within("vue", "name", part[1])


def _in_script(part: Expression) -> Expression | None:
    is_own = part[0] == x.MEMBER and part[1][0] == x.DEFINITION and _OPTIONS.fullmatch(part[1][1])
    return x.within("vue", "member", part[2]) if is_own else None


class _VueCutter(ComponentCutter):
    def read(self) -> Cutout:
        text, at = self.text, 0
        while found := _NEXT.search(text, at):
            if found[0] == "<!--":
                at = brackets.until(text, "-->", found.end())
            elif found[0] != "{{":
                at = self._tag(read_tag(text, found.start()))
            elif self.elements and "v-pre" not in self.elements:
                at = brackets.until(text, "}}", found.end())
                self.expression(found.end(), at)
            else:
                at = found.end()
        at = 0
        for start, end in self.scripts:
            self.cutout.meanings += [((at, start), _in_markup), ((start, end), _in_script)]
            at = end
        self.cutout.meanings.append(((at, len(text)), _in_markup))
        return self.finish()

    def _tag(self, tag: Tag) -> int:
        if tag.is_end:
            self.cutout.glue(self.elements.close(tag.name))
            return tag.after
        if tag.name in ("script", "style"):
            end = self.raw_element(tag)
            for bound in (
                _IN_STYLE.finditer(self.text, tag.after, end) if tag.name == "style" else ()
            ):
                self.expression(*bound.span(2 if bound[2] else 3))
            return end
        is_html = tag.name == "template" and tag.value(self.text, "lang") in ("", "html")
        if not self.elements and not is_html:
            return content_end(self.text, tag)  # A custom block, or a template in Pug.
        depth = len(self.elements)
        if "v-pre" in self.elements or tag.get("v-pre"):
            self.elements.open(tag.name)
            self.elements.open("v-pre")
        else:
            self.elements.open(tag.name, "}" * self._element(tag))
        if tag.is_empty:
            self.cutout.glue(self.elements.close_to(depth))
        return tag.after

    def _element(self, tag: Tag) -> int:
        """Read an opening tag, and return how many blocks its variables have opened."""
        loop = tag.get("v-for")
        blocks = self._loop(*loop.value) if loop and loop.value else 0
        if "." in tag.name:
            self.call(tag.start, tag.end)
        elif tag.name not in _ELEMENTS and _NAME.fullmatch(tag.name):
            self._named(_TAG + pascal_case(tag.name), tag.start, tag.end)
        slots = []
        for attribute in tag.attributes:
            directive = _DIRECTIVE.match(attribute.name)
            name = directive and (directive["name"] or _SHORT_NAMES[directive["short"]])
            if directive and name:
                self._directive(name, attribute, directive)
            if attribute.value and (name == "slot" or attribute.name == "slot-scope"):
                slots.append(attribute.value)
        reference = tag.get("ref")
        if reference and reference.value and tag.value(self.text, "ref").isidentifier():
            self.expression(*reference.value)
        for pattern in slots:
            self.cutout.glue("{")
            self.cutout.wrap("let ", *pattern, ";")
        return blocks + len(slots)

    def _directive(self, name: str, attribute: Attribute, directive: re.Match[str]) -> None:
        start, end = (attribute.start + offset for offset in directive.span("argument"))
        if name not in _BUILT_IN:
            self._named(
                _CUSTOM + pascal_case(name), attribute.start, attribute.start + 2 + len(name)
            )
        if directive["argument"].startswith("["):
            self.expression(start + 1, end - 1)
        if attribute.value is None:
            if name == "bind" and _NAME.fullmatch(directive["argument"]):
                self.cutout.glue(";")
                self.cutout.respell(camel_case(directive["argument"]), start, end)
                self.cutout.glue(";")
        elif name == "on" and directive["argument"]:
            self.cutout.wrap(";{let $event;", *attribute.value, "\n}")
        elif name not in ("for", "slot"):
            self.expression(*attribute.value)

    def _loop(self, start: int, end: int) -> int:
        """`(item, key, index) in source`."""
        head = brackets.top_level(self.text, start, end, brackets.SCRIPT)
        keyword = _LOOP.search(head)
        if keyword is None:
            return 0
        first, last = start, start + keyword.start()
        if head.lstrip().startswith("("):
            first, last = start + head.index("(") + 1, start + head.index(")")
        item, *others = brackets.split(self.text, first, last, ",", brackets.SCRIPT)
        self.cutout.glue(";for(const ")
        self.cutout.copy(*item)
        self.cutout.glue(" of (")
        self.cutout.copy(start + keyword.end(), end)
        self.cutout.glue("\n)){")
        for other in others:
            self.cutout.wrap("let ", *other, ";")
        return 1

    def _named(self, spelling: str, start: int, end: int) -> None:
        self.cutout.glue(";")
        self.cutout.respell(spelling, start, end)
        self.cutout.glue("();")
