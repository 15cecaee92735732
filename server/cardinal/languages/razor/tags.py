"""The code in an opening tag: a component with its parameters, or a tag helper."""

from __future__ import annotations

import re

from cardinal.languages.razor.names import is_component, view_component, view_key
from cardinal.languages.razor.program import TAG, Program
from cardinal.syntax.links import expressions as x
from cardinal.syntax.tags import Attribute, Tag, pascal_case

# Attributes whose value is code even without an `@`.
_CODE = re.compile(r"@(?!bind[\w-]*:(?:event|format)|formname)|asp-items$|model$|param-")
_OF_MODEL = re.compile(r"(?:asp-(?:validation-)?)?for$")
# Only its type tells whether a parameter's value is text or code, so its look must.
_CALLBACK = re.compile(r"On[A-Z]|\w+Changed$")
_LOOKS_LIKE_CODE = re.compile(r"_?[a-z]+[A-Z]\w*|_\w+|!?\w+(?:\??\.\w+)+|.*=>.*|[\w.]+\(.*\)", re.S)
_MAX_PARAMETER = 400


def read_element(program: Program, tag: Tag) -> None:
    cutout = program.cutout
    name = tag.name.rpartition(".")[2]
    component = (
        name if is_component(program.path) and name[:1].isupper() and name.isidentifier() else ""
    )
    if component:
        cutout.glue(";new ")
        cutout.respell(TAG + component, tag.end - len(name), tag.end)
        cutout.glue("();")
    elif tag.name.startswith("vc:"):
        cutout.use(view_component(pascal_case(name[3:])), tag.start, tag.end)
    elif "-" in tag.name and not is_component(program.path):
        cutout.use(
            x.within("razor", "class", (pascal_case(name) + "TagHelper",)), tag.start, tag.end
        )
    elif tag.name == "partial" and (named := tag.get("name")) and named.value and not named.holes:
        cutout.use(view_key(program.path, tag.value(program.text, "name")), *named.value, "include")
    for attribute in tag.attributes:
        parameter = attribute.name.removeprefix("@bind-")
        if component and parameter[:1].isupper() and parameter.isidentifier():
            owner = x.instance(x.within("razor", "component", component))
            start = attribute.end - len(parameter)
            cutout.use(
                x.within("razor", "parameter", owner, parameter), start, attribute.end, "reference"
            )
        _read_value(program, tag, attribute, bool(component))


def _read_value(program: Program, tag: Tag, attribute: Attribute, of_component: bool) -> None:
    for hole in attribute.holes:
        program.hole(*hole)
    if attribute.holes or attribute.value is None:
        return
    name, (start, end) = attribute.name, attribute.value
    is_code = _CODE.match(name) or (name == "type" and tag.name == "component")
    if _OF_MODEL.match(name) and (name != "for" or tag.name == "partial"):
        program.cutout.wrap(";_=Model.", start, end, ";")
    elif is_code or (of_component and _takes_code(name, program.text[start:end])):
        program.expression(start, end)


def _takes_code(parameter: str, value: str) -> bool:
    if not parameter[:1].isupper() or len(value) > _MAX_PARAMETER:
        return False
    return bool(_CALLBACK.match(parameter) or _LOOKS_LIKE_CODE.fullmatch(value))
