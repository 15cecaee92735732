"""Rails' routing table, and the tests and links that name a controller's action."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from inflection import camelize, pluralize, singularize, underscore

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, constant, constants, join_paths, pattern_of
from cardinal.frameworks.routes.patterns import from_colons
from cardinal.frameworks.routes.routers import ANY, VERBS
from cardinal.languages.ruby.shapes import autoloaded
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile

_ROUTES = (*VERBS, "match", "root")
_SCOPES = ("namespace", "scope", "controller", "shallow", "member", "collection", "with_options")
_WORDS = (
    *_ROUTES,
    *_SCOPES,
    "resources",
    "resource",
    "concern",
    "concerns",
    "mount",
    "draw",
    "each",
)
# Each action's methods, and whether it is about one record.
_ACTIONS = {
    "index": (("GET",), False),
    "create": (("POST",), False),
    "new": (("GET",), False),
    "edit": (("GET",), True),
    "show": (("GET",), True),
    "update": (("PATCH", "PUT"), True),
    "destroy": (("DELETE",), True),
}
_PLAIN_PATH = re.compile(r"[\w/-]+")
_MAX_DEPTH = 16


@dataclass(frozen=True)
class _Position:
    """A path and the name that goes with it."""

    path: str = ""
    name: str = ""


@dataclass(frozen=True)
class _Resource:
    collection: _Position
    member: _Position


@dataclass(frozen=True)
class _Nesting:
    position: _Position = _Position()
    # The same without the resources around it, which shallow routes leave out.
    outer: _Position = _Position()
    module: str = ""
    controller: str = ""
    resource: _Resource | None = None
    # "member" or "collection" within such a block.
    on: str = ""
    is_shallow: bool = False
    router: Expression = UNKNOWN
    # The calls of `with_options` and `scope` around it, whose options it inherits.
    defaults: tuple[Term, ...] = ()
    depth: int = 0

    def option(self, call: Term, name: str) -> Term:
        found = (each.option(name) for each in (call, *self.defaults))
        return next(filter(None, found), call.code.nothing)


def read(source: SourceFile, body: Body) -> None:
    table = _Table(Code(source, body))
    table.read(table.code.nothing, _Nesting())


def action_of(controller: str, action: str) -> tuple[Expression, Expression]:
    """The method that serves `admin/users#show`, and its class."""
    name = "::".join(camelize(part) for part in controller.split("/") if part)
    owner = autoloaded(name + "Controller")
    return x.member(owner, action), owner


class _Table:
    def __init__(self, code: Code) -> None:
        self.code = code
        self._concerns: dict[str, Term] = {}
        self._within: dict[Term, list[Term]] = {}
        calls = [
            c
            for c in code.calls(*_WORDS)
            if not c.receiver or c.name in ("draw", "each") or self._is_proxy(c)
        ]
        known = set(calls)
        for call in calls:
            around = next((each for each in call.ancestors() if each in known), code.nothing)
            self._within.setdefault(around, []).append(call)

    @staticmethod
    def _is_proxy(call: Term) -> bool:
        return call.function.parent.name == "with_options"

    def read(self, block: Term, scope: _Nesting) -> None:
        scope = replace(scope, depth=scope.depth + 1)
        for call in self._within.get(block, ()) if scope.depth < _MAX_DEPTH else ():
            if call.name in _ROUTES:
                _read_route(call, scope)
            elif call.name in ("resources", "resource"):
                for written in call.arguments:
                    if constant(written):
                        self._read_resource(call, written, scope)
            elif call.name == "concern":
                self._concerns[constant(call.argument(0))] = call
            elif call.name == "concerns":
                self._read_concerns([name for e in call.arguments for name in constants(e)], scope)
            elif call.name == "each":
                self._read_loop(call, scope)
            elif call.name == "mount":
                _read_mount(call, scope)
            else:
                self.read(call, _scope_of(call, scope))

    def _read_loop(self, call: Term, scope: _Nesting) -> None:
        variable = "".join(call.block.parameters[:1])
        values = constants(call.receiver) if not self.code.loop_values else []
        for value in values:
            self.code.loop_values[variable] = value
            self.read(call, scope)
            del self.code.loop_values[variable]
        if not values:
            self.read(call, scope)

    def _read_concerns(self, names: list[str], scope: _Nesting) -> None:
        for name in names:
            # Taken out meanwhile, in case it names itself.
            if concern := self._concerns.pop(name, None):
                self.read(concern, scope)
                self._concerns[name] = concern

    def _read_resource(self, call: Term, written: Term, scope: _Nesting) -> None:
        word, is_many = constant(written), call.name == "resources"
        label = constant(call.option("as")) or word
        one = singularize(label) if is_many else label
        path = pattern_of(call.option("path")) if call.option("path") else word
        parameter = constant(call.option("param")) or "id"
        is_shallow = scope.is_shallow or scope.option(call, "shallow").text == "true"
        here = _position(scope, "")
        home = scope.outer if is_shallow and is_many else here
        many = label + "_index" * (is_many and label == one)
        resource = _Resource(
            _Position(join_paths(here.path, path), _name(here.name, many)),
            _Position(
                join_paths(home.path, path, f":{parameter}" * is_many), _name(home.name, one)
            ),
        )
        nested = join_paths(home.path, path, f":{one}_{parameter}" * is_many)
        inner = replace(
            scope,
            position=_Position(nested, resource.member.name),
            module=join_paths(scope.module, constant(call.option("module"))),
            controller=constant(call.option("controller"))
            or (word if is_many else pluralize(word)),
            resource=resource,
            on="",
            is_shallow=is_shallow,
        )
        only, skipped = scope.option(call, "only"), constants(scope.option(call, "except"))
        for action, (methods, is_member) in _ACTIONS.items():
            is_wanted = action in constants(only) if only else is_many or action != "index"
            if is_wanted and action not in skipped:
                at = resource.member if is_member else resource.collection
                if action in ("new", "edit"):
                    named = _name(here.name, one) if action == "new" else at.name
                    at = _Position(join_paths(at.path, action), f"{action}_{named}")
                _add(written, methods, at, inner, inner.controller, action)
        self._read_concerns(constants(call.option("concerns")), inner)
        self.read(call, inner)


def _scope_of(call: Term, scope: _Nesting) -> _Nesting:
    word = pattern_of(call.argument(0)) if call.argument(0).form != "map" else ""
    match call.name:
        case "member" | "collection":
            return replace(scope, on=call.name)
        case "shallow":
            return replace(scope, is_shallow=True)
        case "controller":
            return replace(scope, controller=word)
        case "draw":
            engine = call.receiver.receiver
            if engine.name != "Engine":
                return scope
            module = underscore(engine.receiver.text).replace("::", "/")
            return replace(scope, module=module, router=engine.expression)
    default = word if call.name == "namespace" else ""
    path, name, module = (
        pattern_of(given)
        if (given := call.option(key)) and given.text != "nil"
        else ""
        if given
        else fallback
        for key, fallback in (("path", word), ("as", default), ("module", default))
    )
    position, outer = (
        _Position(join_paths(each.path, path), _name(each.name, name))
        for each in (scope.position, scope.outer)
    )
    return replace(
        scope,
        position=position,
        outer=scope.outer if scope.resource else outer,
        module=join_paths(scope.module, module),
        controller=constant(call.option("controller")) or scope.controller,
        defaults=(call, *scope.defaults),
    )


def _position(scope: _Nesting, on: str) -> _Position:
    if scope.resource and (on or scope.on) in ("member", "collection", "new"):
        is_member = (on or scope.on) == "member"
        at = scope.resource.member if is_member else scope.resource.collection
        return _Position(join_paths(at.path, "new"), f"new_{at.name}") if on == "new" else at
    return scope.position


def _read_route(call: Term, scope: _Nesting) -> None:
    written, target = call.argument(0), scope.option(call, "to")
    if call.name == "root":
        written, target = call.label, target or written
    elif not written and call.pairs:
        written, target = call.pairs[0].label, call.pairs[0].parts[0]
    if not written or (call.name != "root" and pattern_of(written) == HOLE):
        return
    path = "" if call.name == "root" else pattern_of(written)
    word = path.removesuffix("(.:format)").strip("/")
    word = word if _PLAIN_PATH.fullmatch(word) else ""
    controller, _, action = constant(target).rpartition("#")
    action = action or constant(scope.option(call, "action"))
    controller = controller or constant(call.option("controller"))
    if not target and not action:
        folder, _, action = word.replace("-", "_").rpartition("/")
        controller = controller or folder
    on = constant(call.option("on"))
    at, given = _position(scope, on), call.option("as")
    own = constant(given) if given else "root" if call.name == "root" else re.sub("[/-]", "_", word)
    is_suffixed = scope.resource is not None and bool(on or scope.on)
    name = (_name(own, at.name) if is_suffixed else _name(at.name, own)) if own else ""
    listed = [each.upper() for each in constants(scope.option(call, "via")) if each != "all"]
    methods = listed or [ANY] if call.name == "match" else [call.name.upper()]
    position = _Position(join_paths(at.path, pattern_of(call.option("path")) or path), name)
    methods = ["GET"] if call.name == "root" else methods
    _add(written, tuple(methods), position, scope, controller or scope.controller, action)


def _add(
    written: Term,
    methods: tuple[str, ...],
    at: _Position,
    scope: _Nesting,
    controller: str,
    action: str,
) -> None:
    handler = owner = UNKNOWN
    if controller and action and HOLE not in scope.module:
        full = controller if controller.startswith("/") else join_paths(scope.module, controller)
        handler, owner = action_of(full, action)
    patterns = from_colons(re.sub(r"\(?\.:format\)?$", "", at.path), optional="()")
    # An action that only renders its template needs no method.
    emit.route(written, methods, patterns, x.first(handler, owner), scope.router, at.name, (owner,))


def _read_mount(call: Term, scope: _Nesting) -> None:
    engine, written = call.argument(0), call.option("at")
    if not engine and call.pairs:
        engine, written = call.pairs[0].label, call.pairs[0].parts[0]
    prefix = from_colons(join_paths(scope.position.path, pattern_of(written)), optional="()")[0]
    emit.mount(written, engine.expression, scope.router, prefix)


def _name(*words: str) -> str:
    return "_".join(filter(None, words)).replace("/", "_")
