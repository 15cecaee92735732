"""NestJS: its controllers, guards, listeners, scheduled methods and commands."""

from __future__ import annotations

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, constant, join_paths, pattern_of
from cardinal.frameworks.routes.controllers import above, by_definition, paths_of
from cardinal.frameworks.routes.patterns import from_colons
from cardinal.frameworks.routes.routers import ANY, VERBS, callee_of
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import COMMAND, ENTRY_POINT, EVENT, TASK, application

_ROUTES = {verb.title(): verb.upper() for verb in VERBS} | {"All": ANY, "Sse": "GET"}
# What Nest calls on each kind of class that it is told to use.
_GUARDS = {
    "Guards": "canActivate",
    "Interceptors": "intercept",
    "Pipes": "transform",
    "Filters": "catch",
}
_REGISTRATIONS = {
    **dict.fromkeys(("OnEvent", "EventPattern", "MessagePattern", "SubscribeMessage"), EVENT),
    **dict.fromkeys(("Cron", "Interval", "Timeout", "Process"), TASK),
    **dict.fromkeys(("Query", "Mutation", "ResolveField", "Subscription", "Command"), ENTRY_POINT),
}
_HOOKS = ("onModuleInit", "onApplicationBootstrap", "onModuleDestroy", "onApplicationShutdown")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if controllers := by_definition(code.decorators("Controller")):
        _read_controllers(code, controllers)
    for call in code.calls("setGlobalPrefix") if not code.is_test else ():
        emit.mount(call.argument(0), _application(code), prefix=pattern_of(call.argument(0)))
    for call in code.calls("apply", *(f"useGlobal{kind}" for kind in _GUARDS)):
        method = _GUARDS.get(call.name.removeprefix("useGlobal"), "use")
        for each in call.arguments if call.name != "apply" or code.mentions("Consumer") else ():
            emit.middleware(each, callee_of(each), method)
    for decorator in code.decorators(*_REGISTRATIONS):
        _read_registration(decorator)
    for hook in code.definitions:
        if hook.name in _HOOKS:
            emit.register(code.place(hook), ENTRY_POINT, "hook", hook)
    for call in code.calls("emit", "emitAsync", "send"):
        if call.name != "send" or "client" in call.receiver.name.lower():
            emit.use(call.argument(0), EVENT, _event(call.argument(0)), "dispatch")


def _application(code: Code) -> x.Expression:
    """Controllers belong to the application that has the same `src` folder."""
    return application("nest " + f"/{code.path}".rpartition("/src/")[0])


def _read_controllers(code: Code, controllers: dict[Definition, list[Term]]) -> None:
    guards = by_definition(code.decorators(*(f"Use{kind}" for kind in _GUARDS)))
    versions = by_definition(code.decorators("Version"))
    for method, decorators in by_definition(code.decorators(*_ROUTES)).items():
        through = [
            x.field(callee_of(each), _GUARDS[guard.name.removeprefix("Use")])
            for guard in (*above(code, guards, method), *guards.get(method, ()))
            for each in guard.arguments
        ]
        for controller in above(code, controllers, method):
            given = controller.argument(0)
            own = [each.argument(0) for each in versions.get(method, ())]
            version = own[0] if own else given.keyword("version")
            prefixes = paths_of(given.keyword("path") if given.form == "map" else given)
            for decorator in decorators:
                paths = [
                    join_paths(segment, prefix, path)
                    for segment in _version_segments(version)
                    for prefix in prefixes
                    for path in paths_of(decorator.argument(0))
                ]
                emit.route(
                    decorator.argument(0) or decorator.label,
                    [_ROUTES[decorator.name]],
                    [pattern for path in paths for pattern in from_colons(path, optional="{}")],
                    x.definition(method.qualified_name),
                    _application(code),
                    through=through,
                )


def _version_segments(written: Term) -> list[str]:
    """`v1` for each version that is listed. A neutral one adds nothing to the path."""
    found = []
    for each in written.items:
        segment = f"v{version}" if (version := constant(each)) else HOLE
        found.append("" if each.name == "VERSION_NEUTRAL" else segment)
    return found or [""]


def _read_registration(decorator: Term) -> None:
    target, namespace = decorator.decorated, _REGISTRATIONS[decorator.name]
    if target is None:
        return
    if name := constant(decorator.option("name")) if decorator.name == "Command" else "":
        run = x.field(x.definition(target.qualified_name), "run")
        emit.provide(decorator.option("name"), COMMAND, name, run)
    elif namespace == EVENT:
        emit.register(decorator.label, EVENT, _event(decorator.argument(0)) or target.name, target)
    else:
        label = target.name if namespace == TASK else f"@{decorator.name}"
        emit.register(decorator.label, namespace, label, target)


def _event(written: Term) -> str:
    """A string, `{ cmd: "name" }`, or a constant by its name."""
    known = constant(written) or constant(written.keyword("cmd"))
    return known or (written.text if written.form == "member" else "")
