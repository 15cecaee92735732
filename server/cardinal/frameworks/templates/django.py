"""Django's tag libraries, and the templates that its generic views choose by themselves."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.languages.jinja.resolver import BUILTINS
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import FILTER, LIBRARY, TAG, TEMPLATE
from cardinal.workspace.roles import module_name

_REGISTRATIONS = ("filter", "tag", "simple_tag", "simple_block_tag", "inclusion_tag")
_GENERIC_VIEW = re.compile(
    r"\b(List|Detail|Create|Update|Delete|ArchiveIndex|(?:Year|Month|Week|Day|Today)Archive)View\b"
)
_SUFFIXES = {
    "List": "_list",
    "Detail": "_detail",
    "Create": "_form",
    "Update": "_form",
    "Delete": "_confirm_delete",
    "ArchiveIndex": "_archive",
    "TodayArchive": "_archive_today",
    **{f"{each}Archive": f"_archive_{each.lower()}" for each in ("Year", "Month", "Week", "Day")},
}


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if code.mentions("Library(", "templatetags"):
        _read_registrations(code)
        _read_settings(code)
    for each in code.definitions:
        if each.kind == "class" and (
            generic := _GENERIC_VIEW.search(each.signature.partition("(")[2])
        ):
            _read_generic_view(code, each, _SUFFIXES[generic[1]])


def _read_registrations(code: Code) -> None:
    # Only the modules in `templatetags` need loading. Others are there through the settings.
    library = module_name(code.path) + "." if "templatetags/" in code.path else ""
    for word in code.names(*_REGISTRATIONS):
        call = word.called
        if not call or (call.receiver.name != "register" and call.receiver.value.name != "Library"):
            continue
        named = call.keyword("name")
        if word.text in ("filter", "tag"):
            named = named or call.argument(0)
        function = _registered_function(call, word.text)
        if call.form == "decorator" and (decorated := call.decorated):
            own_name, holder = decorated.name, x.definition(decorated.qualified_name)
        else:
            own_name, holder = function.name, function.expression
        if name := constant(named) or own_name:
            emit.provide(word, FILTER if word.text == "filter" else TAG, library + name, holder)


def _registered_function(call: Term, verb: str) -> Term:
    """`f` in `register.filter("name", f)` and in `register.inclusion_tag("a.html")(f)`."""
    if call.parent.form == "call" and call.parent.callee == call:
        return call.parent.argument(0)
    return (
        call.argument(-1, "filter_func", "compile_function", "func")
        if verb != "inclusion_tag"
        else call.code.nothing
    )


def _read_settings(code: Code) -> None:
    """The options `builtins` and `libraries`."""
    for word in code.matching(re.compile(rb"""(["'])(?:builtins|libraries)\1""")):
        option = word.parent.parts[0] if word.parent.form == "pair" else code.nothing
        listed = [(pair.name, pair.parts[0]) for pair in option.pairs]
        for name, module in listed or [(BUILTINS, each) for each in option.items]:
            if dotted := constant(module):
                emit.provide(module, LIBRARY, name, x.module(dotted))


def _read_generic_view(code: Code, view: Definition, suffix: str) -> None:
    def setting(name: str) -> Term:
        found = (each for each in code.assignments(name) if each.class_ == view)
        return next((each.parts[0] for each in found), code.nothing)

    model = setting("model").name or setting("queryset").text.partition(".")[0]
    if model and not setting("template_name"):
        name = f"{model.lower()}{constant(setting('template_name_suffix')) or suffix}.html"
        # The folder is that of the model's application, which is nearly always the view's own.
        keys = [x.key(TEMPLATE, f"{app}/{name}") for app in code.path.split("/")[-2:-5:-1]]
        emit.refer(code.place(view), x.first(*keys), "render")
