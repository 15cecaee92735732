"""Django's URL tables, and the routers and viewsets of its REST framework."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, constant, pattern_of
from cardinal.frameworks.routes.patterns import from_angles, from_regex
from cardinal.frameworks.routes.routers import (
    ANY,
    VERB_MEMBERS,
    VERBS,
    handler_of,
    methods_of,
    router_of,
)
from cardinal.languages.python.shapes import dotted_name
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import TEMPLATE

_TABLE = "urlpatterns"
_ENTRIES = ("path", "re_path", "url")
# Each action's method, whether it is about one object, and what the mixin that gives it is called.
_ACTIONS = {
    "list": ("GET", False, "List|ModelViewSet"),
    "create": ("POST", False, "Create|(?<!ReadOnly)ModelViewSet"),
    "retrieve": ("GET", True, "Retrieve|ModelViewSet"),
    "update": ("PUT", True, "Update|(?<!ReadOnly)ModelViewSet"),
    "partial_update": ("PATCH", True, "Update|(?<!ReadOnly)ModelViewSet"),
    "destroy": ("DELETE", True, "Destroy|(?<!ReadOnly)ModelViewSet"),
}
_OTHER_BASE = re.compile(r"(View|Serializer|Model|Case|Filter\w*|Pagination|Permission)\b")
_STOCK_VIEWSET = re.compile(r"\b(Generic|Model|ReadOnlyModel)?ViewSet\b")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if code.mentions("django.urls", "django.conf.urls", _TABLE):
        for call in code.calls(*_ENTRIES):
            if call.receiver.name in ("", "urls") and call.argument(1, "view"):
                _read_entry(call)
        _read_tables(code)
    if code.mentions("outer"):
        for call in code.calls("register"):
            _read_registration(call)
    for each in code.members(None) if code.mentions("ViewSet", "serializer_class") else ():
        # A class that is no viewset after all is never registered, and so has no routes.
        bases = each.signature.partition("(")[2]
        if each.kind == "class" and bases and ("ViewSet" in bases or not _OTHER_BASE.search(bases)):
            _read_viewset(code, each)


def _read_entry(call: Term) -> None:
    written, view = call.argument(0, "route"), call.argument(1, "view")
    patterns = (from_angles if call.name == "path" else from_regex)(_route_text(written))
    table = _table_of(call)
    if view.name == "include" or view.form == "list" or view.name == "urls":
        included = view.argument(0, "arg") if view.name == "include" else view
        namespace = constant(view.keyword("namespace"))
        if included.form == "list" and len(included.parts) == 2 and constant(included.parts[1]):
            included, namespace = included.parts[0], namespace or constant(included.parts[1])
        router = router_of(call) if included.form in ("list", "sum") else _included(included)
        emit.mount(
            written, router, table, patterns[0], namespace and namespace + ":", keeps_name=True
        )
        for part in _named_tables(included) if included.form in ("list", "sum") else ():
            emit.mount(part, _included(part), router)
        return
    handler, name = handler_of(view), constant(call.argument(3, "name"))
    as_view = handler.term.parent.label.called
    # A viewset is told which action serves each method.
    actions = tuple((e.name.upper(), constant(e.parts[0])) for e in as_view.argument(0).pairs)
    members = (actions or VERB_MEMBERS) if as_view.name == "as_view" else ()
    given = as_view.keyword("template_name") or call.argument(2, "kwargs").keyword("template_name")
    template = x.key(TEMPLATE, constant(given)) if constant(given) else x.UNKNOWN
    for method in [method for method, _ in actions if members] or [ANY]:
        emit.route(
            written,
            [method],
            patterns,
            # Where the view is a library's, the template is all that the project has of it.
            x.first(handler.expression, template),
            table,
            name,
            (*handler.wrappers, template),
            members=members,
        )


def _route_text(written: Term) -> str:
    is_translated = written.form == "call" and written.name in ("_", "gettext_lazy")
    return pattern_of(written.argument(0) if is_translated else written)


def _table_of(call: Term) -> Expression:
    """The list that an entry is put in."""
    for around in call.ancestors():
        if around.form == "call" and around.name in _ENTRIES:
            return router_of(around)
        if around.form == "call" and around.name in ("append", "extend", "insert"):
            return around.receiver.expression if not call.function else _function_table(call)
        if around.form in ("assignment", "addition") and not call.function:
            return x.name(around.name)
    return _function_table(call)


def _function_table(call: Term) -> Expression:
    """A method such as an admin's `get_urls` is mounted by code that is not in sight."""
    owner = call.definition
    if owner is None or owner.kind != "method":
        return x.definition(owner.qualified_name) if owner else x.name(_TABLE)
    table = x.definition(owner.qualified_name)
    emit.prefix(call, table, HOLE)
    return table


def _included(term: Term) -> Expression:
    if module := constant(term):
        emit.refer_if_found(term, x.member(dotted_name(module), _TABLE), "registration")
        return x.member(dotted_name(module), _TABLE)
    if term.form == "member" and term.name == "urls":
        return x.union((router_of(term.receiver), x.member(term.expression, _TABLE)))
    found = term.expression
    return found[1] if found[0] == x.CALL else x.union((found, x.member(found, _TABLE)))


def _read_tables(code: Code) -> None:
    for assigned in code.assignments(_TABLE):
        for part in _named_tables(assigned.parts[0]):
            if part.text != _TABLE:
                emit.mount(part, _included(part), x.name(_TABLE))
    for call in code.calls("extend"):
        for part in _named_tables(call.argument(0)) if call.receiver.text == _TABLE else ():
            emit.mount(part, _included(part), x.name(_TABLE))
    for assigned in code.assignments("app_name"):
        if name := constant(assigned.parts[0]):
            emit.prefix(assigned, x.name(_TABLE), name_prefix=name + ":")


def _named_tables(term: Term) -> list[Term]:
    """The tables that are added up by name in `a + [*b, path(...)] + i18n_patterns(*c)`."""
    found, pending = [], [term]
    for part in pending:
        if part.form in ("name", "member"):
            found.append(part)
        elif part.form in ("sum", "list", "spread") or part.name.endswith("_patterns"):
            pending += part.arguments
        elif part.form == "call" and part.name not in _ENTRIES:
            found.append(part)
    return found


def _read_registration(call: Term) -> None:
    prefix, viewset = call.argument(0, "prefix"), call.argument(1, "viewset")
    is_router = "router" in (call.receiver.text + call.receiver.value.name).lower()
    if not is_router or prefix.value.form != "string" or viewset.form not in ("name", "member"):
        return
    basename = constant(call.argument(2, "basename", "base_name"))
    router, made = router_of(call.receiver), call.receiver.value
    pattern = from_regex(pattern_of(prefix))[0]
    emit.mount(prefix, viewset.expression, router, pattern, basename and basename + "-")
    if made.name.startswith("Nested"):
        lookup = constant(made.keyword("lookup")) or "parent"
        nested = f"{constant(made.argument(1, 'parent_prefix'))}/{{{lookup}_pk}}"
        emit.prefix(made, router, nested)


def _read_viewset(code: Code, viewset: Definition) -> None:
    """Its routes are relative to the prefix that it is registered under."""
    router, at = x.definition(viewset.qualified_name), code.place(viewset)
    bases = viewset.signature.partition("(")[2]
    attributes = {
        name: assigned.parts[0]
        for name in ("queryset", "lookup_field", "lookup_url_kwarg")
        for assigned in code.assignments(name)
        if assigned.class_ == viewset and not assigned.function
    }
    lookup = attributes.get("lookup_url_kwarg") or attributes.get("lookup_field", code.nothing)
    one = f"/{{{constant(lookup) or 'pk'}}}/"
    if model := re.search(r"\b(\w++)\.\w*objects\b", attributes.get("queryset", code.nothing).text):
        emit.prefix(at, router, name_prefix=model[1].lower() + "-")
    is_stock = bool(_STOCK_VIEWSET.search(bases))
    for action, (method, is_detail, mixin) in _ACTIONS.items():
        is_given = not is_stock or bool(re.search(mixin, bases))
        pattern, name = (one, "detail") if is_detail else ("/", "list")
        emit.route(
            at,
            [method],
            [pattern],
            router,
            router,
            name,
            members=((method, action),),
            is_exhaustive=not is_given,
            needs_mount=True,
        )
    for decorator in code.decorators("action"):
        target = decorator.decorated
        if target is not None and code.owner(target) == viewset:
            base = one if decorator.argument(1, "detail").text == "True" else "/"
            path = pattern_of(decorator.keyword("url_path")) or target.name
            name = constant(decorator.keyword("url_name")) or target.name.replace("_", "-")
            patterns = [f"{base}{each}/" for each in from_regex(path)]
            own = (decorator, methods_of(decorator.argument(0, "methods")) or ["GET"], target)
            for mark, methods, served in (own, *_mapped_to(code, target)):
                handler = x.definition(served.qualified_name)
                emit.route(
                    mark.label, methods, patterns, handler, router, name, [router], needs_mount=True
                )


def _mapped_to(code: Code, action: Definition) -> list[tuple[Term, list[str], Definition]]:
    """The methods that `@action_name.mapping.delete` and its kin add to an action's route."""
    return [
        (mark, [mark.name.upper()], method)
        for mark in (code.decorators(*VERBS) if code.mentions(".mapping.") else ())
        if mark.receiver.text == f"{action.name}.mapping"
        if (method := mark.decorated) and method.parent == action.parent
    ]
