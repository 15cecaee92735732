"""Spring's routes, listeners, scheduled methods and filters, and the routes of JAX-RS."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, join_paths
from cardinal.frameworks.routes.controllers import above, by_definition, paths_of
from cardinal.frameworks.routes.patterns import from_braces
from cardinal.frameworks.routes.routers import ANY, VERBS, methods_of
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import ENTRY_POINT, EVENT, MIDDLEWARE, TASK

_MAPPINGS = {f"{verb.title()}Mapping": verb.upper() for verb in VERBS} | {"RequestMapping": ANY}
_LISTENERS = ("EventListener", "TransactionalEventListener")
_CALLED = (
    *("Bean", "PostConstruct", "PreDestroy", "ExceptionHandler", "ModelAttribute", "InitBinder"),
    *("KafkaListener", "RabbitListener", "JmsListener", "SqsListener", "MessageMapping"),
    *("QueryMapping", "MutationMapping", "SchemaMapping", "PrePersist", "PreUpdate", "PostLoad"),
    *("Configuration", "SpringBootApplication", "ControllerAdvice", "RestControllerAdvice"),
    *("Controller", "RestController", "Aspect", "Around"),
)
_FILTERS = ("doFilter", "doFilterInternal", "preHandle", "postHandle", "afterCompletion")
# The type of a method's first parameter, in Java or in Kotlin.
_FIRST_TYPE = re.compile(r"\((?:final |\w+: )?(?:\w+\.)*([A-Z]\w*)")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if code.mentions("Mapping"):
        _read_mappings(code)
    if code.mentions(".ws.rs."):
        _read_resources(code)
    for decorator in code.decorators(*_CALLED, *_LISTENERS, "Scheduled"):
        _read_registration(decorator)
    for method in code.definitions:
        if method.name in _FILTERS and (owner := code.owner(method)):
            emit.register(code.place(method), MIDDLEWARE, owner.name, method)
    for call in code.calls("publishEvent", "registerEvent"):
        if (event := call.argument(0).value).form == "call":
            emit.use(call.label, EVENT, event.name, "dispatch")


def _read_mappings(code: Code) -> None:
    found = by_definition(code.decorators(*_MAPPINGS))
    # These run before each of their controller's handlers.
    prepared = list(by_definition(code.decorators("ModelAttribute", "InitBinder")))
    is_client = code.mentions("@FeignClient")
    for method, decorators in found.items():
        outer = above(code, found, method)
        prefixes = [path for each in outer for path in paths_of(_path(each))] or [""]
        through = [x.definition(e.qualified_name) for e in prepared if e.parent == method.parent]
        for decorator in decorators if method.kind in ("method", "function") else ():
            verbs = methods_of(decorator.keyword("method")) or [_MAPPINGS[decorator.name]]
            paths = [join_paths(a, b) for a in prefixes for b in paths_of(_path(decorator))]
            if is_client:
                emit.request(decorator.label, verbs[0], join_paths(HOLE, paths[0]))
            else:
                _add(decorator, verbs, paths, method, through)


def _read_resources(code: Code) -> None:
    paths = by_definition(code.decorators("Path"))
    for method, verbs in by_definition(code.decorators(*map(str.upper, VERBS))).items():
        parts = [
            paths_of(_path(e))[0] for e in (*above(code, paths, method), *paths.get(method, ()))
        ]
        _add(verbs[0], [each.name for each in verbs], [join_paths(*parts)], method, [])


def _path(decorator: Term) -> Term:
    return decorator.argument(0, "value", "path")


def _add(
    at: Term, verbs: list[str], paths: list[str], method: Definition, through: list[x.Expression]
) -> None:
    # A property's placeholder, such as `${api.prefix}`, is not known here.
    patterns = [p for e in paths for p in from_braces(re.sub(r"\$\{[^{}]*\}", HOLE, e))]
    handler = x.definition(method.qualified_name)
    emit.route(_path(at) or at.label, verbs, patterns, handler, through=through)


def _read_registration(decorator: Term) -> None:
    target = decorator.decorated
    if target is None:
        return
    if decorator.name == "Scheduled":
        emit.register(decorator.label, TASK, target.name, target)
    elif decorator.name in _LISTENERS:
        listed = decorator.argument(0, "value", "classes").items
        events = [re.split(r"\.class|::class", each.text)[0] for each in listed]
        for event in events or _FIRST_TYPE.findall(target.signature)[:1] or [target.name]:
            emit.register(decorator.label, EVENT, event, target)
    else:
        emit.register(decorator.label, ENTRY_POINT, f"@{decorator.name}", target)
