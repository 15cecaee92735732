"""The views, partials and layouts that Rails' controllers, mailers and views render."""

from __future__ import annotations

import re

from inflection import pluralize, singularize, underscore

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.templates.rendering import alternatives
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import TEMPLATE

_RENDERER = re.compile(r"(Controller|Mailer)$")
_SUPERCLASS = re.compile(r"<\s*(?:::)?([\w:]+)")
_VIEWS = re.compile(r"(?:^|/)views/(.*)")
_RENDERS = ("render", "render_to_string", "partial!", "array!")
_PARTIAL = re.compile(rb":?(?:partial|spacer_template)\b")
_VARIABLE = re.compile(r"@?([a-z_]+)")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for each in code.definitions:
        if each.kind == "class" and _RENDERER.search(each.name):
            _read_conventions(code, each)
        elif each.kind == "class" and "components/" in source.path:
            emit.refer(code.place(each), x.within("erb", "sidecars"), "render")
    for call in code.calls(*_RENDERS):
        _read_render(call)
    # The options of a render call are often made elsewhere, as in a list of tabs.
    for word in code.matching(_PARTIAL):
        if word.parent.form == "pair" and word.parent.label == word:
            _render_each(word.parent.parts[0], _folders(word), "_")
    for call in code.calls("layout"):
        if call.class_ and not call.receiver and not call.argument(0).text.startswith(":"):
            _render_each(call.argument(0), ["layouts"], "")
    for call in code.calls("mail"):
        paths = [name for _, name in alternatives(call.option("template_path"))]
        _render_each(call.option("template_name"), paths or _folders(call), "")


def _read_conventions(code: Code, renderer: Definition) -> None:
    """Each action has the view of its name, and the class has the layout of its own."""
    folders, place = _class_folders(renderer), code.place(renderer)
    # A mailer's `test_email` is no test.
    methods = (each for each in code.members(renderer) if each.kind in ("method", "test"))
    actions = [each for each in methods if each.public]
    for action in actions:
        emit.refer(code.place(action), _view(folders[:1], action.name), "render")
    emit.refer(place, _view(["layouts"], folders[0]), "render")
    others = x.within("erb", "views", folders[0], tuple(each.name for each in actions))
    emit.refer(place, others, "render")


def _read_render(call: Term) -> None:
    folders, first = _folders(call), call.argument(0)
    in_controller = call.class_ is not None and bool(_RENDERER.search(call.class_.name))
    _render_each(first, folders, "" if in_controller else "_")
    _render_each(call.option("action"), folders, "")
    _render_each(call.option("template"), [""], "")
    if in_controller:
        _render_each(call.option("layout"), ["layouts"], "")
    else:
        _render_each(call.option("layout"), folders, "_")
    # `render @issues` takes the partial of each object's class, which the variable is named for.
    named = _VARIABLE.fullmatch(first.name or first.text) if first.form != "string" else None
    if named and call.name == "render" and not in_controller and not alternatives(first):
        one, many = singularize(named[1]), pluralize(named[1])
        emit.refer(call.label, x.key(TEMPLATE, f"{many}/_{one}"), "render")


def _render_each(argument: Term, folders: list[str], mark: str) -> None:
    for term, name in alternatives(argument):
        folder, slash, file = name.lstrip("/").rpartition("/")
        is_whole = slash and folders != ["layouts"]
        view = _view(
            [folder] if is_whole else folders,
            mark + (file if is_whole else name.removeprefix("layouts/")),
        )
        emit.refer(term, view, "render")


def _view(folders: list[str], name: str) -> Expression:
    name = name.partition(".")[0]
    return x.first(*(x.key(TEMPLATE, f"{each}/{name}".lstrip("/")) for each in folders))


def _folders(call: Term) -> list[str]:
    """Where a name without a folder is sought."""
    if view := _VIEWS.search(call.code.path):
        return [view[1].rpartition("/")[0], "application"]
    return [*(_class_folders(call.class_) if call.class_ else ()), "application"]


def _class_folders(owner: Definition) -> list[str]:
    """`admin/users` for `Admin::UsersController` and its helper, and then the superclass's."""
    superclass = _SUPERCLASS.search(owner.signature)
    names = [owner.qualified_name, *([superclass[1]] if superclass else [])]
    paths = (re.sub(r"(Controller|Helper)$", "", name).replace("::", "/") for name in names)
    return [underscore(each.replace(".", "/")) for each in paths]
