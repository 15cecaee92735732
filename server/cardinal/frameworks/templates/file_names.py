"""A template that code names with its ending, as Django, Flask, Twig and Go's templates do.

Projects wrap their render calls in every way, so the string is what is looked for, not the call.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.templates.rendering import name_of
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import TEMPLATE

_LAST_QUOTE = re.compile(rb"""\.(?:html?|txt|xml|j2|jinja2?|twig|njk|ejs|tmpl|gohtml)["'`]""")
_NAME = re.compile(r"(?:@[\w{}]+/)?([\w{][\w./{}-]{0,200})")
_RENDERS = re.compile(r"(?i)render|template|inclusion_tag|view|^html$")
_MAX_HEIGHT = 6


def read(source: SourceFile, body: Body) -> None:
    if source.parsed is None or source.parsed.origins:
        return
    for string in _strings(Code(source, body)):
        whole = _whole(string)
        # Twig's `@Shop/` names a root folder.
        name = _NAME.fullmatch(name_of(whole))
        if name and _is_template(whole, name[1]):
            emit.refer(string, x.key(TEMPLATE, name[1]), "render")


def _strings(code: Code) -> Iterator[Term]:
    find = code.parsed.tree.root_node.descendant_for_byte_range
    for ending in _LAST_QUOTE.finditer(code.parsed.source):
        if (term := code.term(find(*ending.span()))).form == "string":
            yield term


def _whole(term: Term) -> Term:
    """The sum, the formatting or the joined path of which a string is the last part."""
    for _ in range(_MAX_HEIGHT):
        around = term.parent
        if around.form == "member" and around.name == "format":
            around = around.label.called
        elif around.form not in ("sum", "format") and around.name not in ("join", "sprintf"):
            break
        term = around
    return term


def _is_template(term: Term, name: str) -> bool:
    """A bare `index.html` may be any file, unless the code around it speaks of templates."""
    if "/" in name or not name.endswith((".html", ".htm", ".txt", ".xml")):
        return True
    around = (each for each in term.ancestors(_MAX_HEIGHT) if each.form != "function")
    names = [each.name for each in islice(around, 3)]
    owner = term.definition
    return any(map(_RENDERS.search, [*names, owner.name if owner else ""]))
