"""Laravel's routes, groups, resources and middleware."""

from __future__ import annotations

import re
from typing import NamedTuple

from inflection import singularize

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant, constants, join_paths, pattern_of
from cardinal.frameworks.routes.patterns import from_braces
from cardinal.frameworks.routes.routers import ANY, VERBS, methods_of
from cardinal.languages.blade.names import view_key
from cardinal.languages.php.shapes import class_named
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile

_CONTROLLERS = "App\\Http\\Controllers"
_PAGES = ("view", "inertia", "redirect", "permanentRedirect")
_RESOURCES = ("resource", "apiResource", "resources", "apiResources", "singleton", "apiSingleton")
_REQUIRE = re.compile(rb"\b(?:require|include)(?:_once)?\b")
# Each action's methods, whether it is about one record, and the end of its path.
_ACTIONS = {
    "index": (("GET",), False, ""),
    "create": (("GET",), False, "create"),
    "store": (("POST",), False, ""),
    "show": (("GET",), True, ""),
    "edit": (("GET",), True, "edit"),
    "update": (("PUT", "PATCH"), True, ""),
    "destroy": (("DELETE",), True, ""),
}


class _Group(NamedTuple):
    path: str = ""
    name: str = ""
    namespace: str = _CONTROLLERS
    controller: Expression = UNKNOWN
    middleware: tuple[Expression, ...] = ()


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if code.path.endswith("routes/api.php"):
        emit.prefix(code.place_at(0, 0), x.THIS_FILE, "api")
    for call in code.calls(*VERBS, "any", "match", *_PAGES, *_RESOURCES, "group"):
        if call.chain[0].receiver.name not in ("Route", "$router"):
            continue
        if call.name in _RESOURCES:
            for written, controller in _resources_in(call):
                _read_resource(call, written, controller)
        elif call.name != "group":
            _read_route(call)
        elif not call.block:
            _read_included(call.argument(-1), _group_of(call))
    for keyword in code.matching(_REQUIRE):
        if keyword.node and not keyword.node.is_named:
            given = code.term(keyword.node.next_named_sibling)
            _read_included(given, _group_of(given))


def _group_of(call: Term) -> _Group:
    """What the groups around a call and the calls chained to it add up to."""
    group = _Group()
    groups = [each for each in call.ancestors() if each.name == "group" and each.block.holds(call)]
    for each in (*reversed(groups), call):
        links = each.chain[:-1] + (each.followers if each == call else [])
        settings = [(link.name, link.argument(0)) for link in links]
        settings += [
            (p.name, p.parts[0])
            for given in each.arguments
            for p in given.pairs
            if given.form == "map"
        ]
        for key, given in settings:
            if key == "prefix":
                group = group._replace(path=join_paths(group.path, pattern_of(given)))
            elif key in ("name", "as"):
                group = group._replace(name=group.name + constant(given))
            elif key == "namespace":
                name = constant(given)
                is_full = name.startswith(("\\", "App\\"))
                group = group._replace(namespace=name if is_full else f"{group.namespace}\\{name}")
            elif key == "controller":
                group = group._replace(controller=given.expression)
            elif key == "middleware":
                added = (x.field(item.expression, "handle") for item in given.items)
                group = group._replace(middleware=(*group.middleware, *added))
    return group


def _read_route(call: Term) -> None:
    first = int(call.name == "match")
    written = call.argument(first, "uri")
    action = call.argument(first + 1, "action", "view", "component")
    if not written or not action:
        return
    group = _group_of(call)
    methods = [call.name.upper()] if call.name in VERBS else ["GET"] if call.name in _PAGES else []
    is_named = any(each.name in ("name", "as") for each in call.chain + call.followers)
    handler, owner = (_page(call), UNKNOWN) if call.name in _PAGES else _handler(action, group)
    emit.route(
        written,
        methods or methods_of(call.argument(0)) or [ANY],
        from_braces(join_paths(group.path, pattern_of(written))),
        handler,
        x.THIS_FILE,
        group.name if is_named or action.keyword("as") else "",
        (*group.middleware, owner),
    )


def _page(call: Term) -> Expression:
    """What `Route::view` or `Route::inertia` renders. A redirect renders nothing."""
    name = constant(call.argument(1, "view", "component"))
    return view_key(name) if name and call.name in ("view", "inertia") else UNKNOWN


def _handler(action: Term, group: _Group) -> tuple[Expression, Expression]:
    """The method that an action names, and its class."""
    action = action.keyword("uses") or action
    if action.form == "function":
        return emit.around(action), UNKNOWN
    if action.form == "list" and len(action.parts) == 2:
        owner, written = action.parts[0].expression, action.parts[1]
        method = constant(written)
    elif text := constant(action):
        class_name, is_split, method = text.rpartition("@")
        is_method = not is_split and group.controller is not UNKNOWN
        owner = group.controller if is_method else _class(class_name or text, group)
        written, method = action, method if is_split or is_method else "__invoke"
    else:
        return x.first(x.field(action.expression, "__invoke"), action.expression), action.expression
    emit.refer_if_found(written, x.member(owner, method), "registration")
    return x.member(owner, method), owner


def _class(name: str, group: _Group) -> Expression:
    is_full = name.startswith(("\\", "App\\"))
    return class_named(name if is_full else f"{group.namespace}\\{name}")


def _resources_in(call: Term) -> list[tuple[Term, Term]]:
    if call.name.endswith("esources"):
        return [(each.label, each.parts[0]) for each in call.argument(0).pairs]
    return [(call.argument(0), call.argument(1))] if call.argument(1) else []


def _read_resource(call: Term, written: Term, controller: Term) -> None:
    group = _group_of(call)
    options = {each.name: each for each in call.followers}
    only, skipped = (
        [name for each in options[key].arguments for name in constants(each)]
        if key in options
        else constants(call.argument(2).keyword(key))
        for key in ("only", "except")
    )
    owner = _class(constant(controller), group) if constant(controller) else controller.expression
    folder, _, dotted = constant(written).rpartition("/")
    *parents, own = dotted.split(".")
    is_single = call.name.endswith("ingleton")
    many = join_paths(group.path, folder, *(f"{each}/{_parameter(each)}" for each in parents), own)
    one = join_paths(group.path, folder, own) if "shallow" in options else many
    one = join_paths(one, "" if is_single else _parameter(own))
    skipped += ["create", "edit"] * call.name.startswith("api")
    skipped += ["index", "create", "store", "destroy"] * (is_single and "creatable" not in options)
    names = (
        options["names"].argument(0) if "names" in options else call.argument(2).keyword("names")
    )
    for action, (methods, is_member, ending) in _ACTIONS.items():
        if action not in skipped and (not only or action in only):
            stem = own if is_member and "shallow" in options else dotted
            name = constant(names.keyword(action)) or f"{constant(names) or stem}.{action}"
            emit.route(
                written,
                methods[:1],
                [join_paths(one if is_member else many, ending)],
                owner,
                x.THIS_FILE,
                group.name + name,
                group.middleware,
                members=tuple((method, action) for method in methods),
                is_exhaustive=True,
            )


def _parameter(resource: str) -> str:
    return "{" + singularize(resource).replace("-", "_") + "}"


def _read_included(given: Term, group: _Group) -> None:
    """A file of routes that is required, or given as in `group(base_path("routes/admin.php"))`."""
    file = pattern_of(given.argument(0) if given.form == "call" else given).strip("\0/")
    if file.endswith(".php"):
        prefix = from_braces(group.path)[0]
        emit.mount(
            given, x.module("./" + file), x.THIS_FILE, prefix, group.name, replaces_prefix=True
        )
