"""The view names that Spring's controllers return."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.templates.rendering import alternatives
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import TEMPLATE

_RETURN = re.compile(rb"\breturn\b")
_VIEW_NAME = re.compile(r"/?([\w./{}-]+)(?: *::.*)?")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    named = [call.argument(0) for call in code.calls("ModelAndView", "setViewName")]
    if code.decorators("Controller", "ControllerAdvice"):
        # What these return is the response itself.
        plain = {each.decorated for each in code.decorators("ResponseBody")}
        named += [each for each in _returned(code) if not {each.definition, each.class_} & plain]
    for term, name in (each for argument in named for each in alternatives(argument)):
        if view := _VIEW_NAME.fullmatch(name):
            emit.refer(term, x.key(TEMPLATE, view[1]), "render")


def _returned(code: Code) -> list[Term]:
    find = code.parsed.tree.root_node.descendant_for_byte_range
    keywords = (find(*each.span()) for each in _RETURN.finditer(code.parsed.source))
    values = (each.next_named_sibling for each in keywords if each and each.type == "return")
    return [code.term(each) for each in values if each]
