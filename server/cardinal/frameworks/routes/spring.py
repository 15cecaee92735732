"""Spring's routes, listeners, scheduled methods and filters, and the routes of JAX-RS."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, join_paths, pattern_of
from cardinal.frameworks.routes.controllers import by_definition, paths_of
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
    if not code.is_test:
        _read_controllers(code)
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
    for target, decorators in found.items():
        through = [x.definition(e.qualified_name) for e in prepared if e.parent == target.parent]
        for decorator in decorators:
            verbs = methods_of(decorator.keyword("method")) or [_MAPPINGS[decorator.name]]
            if target.kind not in ("method", "function"):
                _mount(decorator, target)
            elif is_client:
                path = join_paths(HOLE, paths_of(_path(decorator))[0])
                emit.request(decorator.label, verbs[0], path, may_be_foreign=True)
            else:
                _add(decorator, verbs, _path(decorator), target, through)
    for owner in dict.fromkeys(map(code.owner, found)) if not is_client else ():
        if owner and _is_abstract(owner):
            emit.subrouter(code.place(owner), x.definition(owner.qualified_name))


def _read_controllers(code: Code) -> None:
    """Mappings are inherited, as from an interface that is generated from an API's description."""
    for owner in by_definition(code.decorators("Controller", "RestController", "Path")):
        if owner.kind == "class" and not _is_abstract(owner):
            has_bases = bool(code.body.bases.get(owner.qualified_name))
            marks = code.decorators(*_MAPPINGS, *map(str.upper, VERBS)) if has_bases else ()
            own = tuple(each.name for each in by_definition(marks) if code.owner(each) == owner)
            emit.controller(code.place(owner), x.definition(owner.qualified_name), own)


def _is_abstract(owner: Definition) -> bool:
    return owner.kind == "interface" or "abstract" in owner.signature.split()


def _read_resources(code: Code) -> None:
    paths = by_definition(code.decorators("Path"))
    for target, decorators in paths.items():
        if target.kind not in ("method", "function"):
            _mount(decorators[0], target)
    for method, verbs in by_definition(code.decorators(*map(str.upper, VERBS))).items():
        written = _path(paths[method][0]) if method in paths else code.nothing
        _add(verbs[0], [each.name for each in verbs], written, method, [])


def _path(decorator: Term) -> Term:
    return decorator.argument(0, "value", "path")


def _patterns(written: Term) -> list[str]:
    # A property's placeholder, such as `${api.prefix}`, is not known here.
    return from_braces(re.sub(r"\$\{[^{}]*\}", HOLE, pattern_of(written)))


def _mount(decorator: Term, controller: Definition) -> None:
    for written in _path(decorator).items:
        emit.mount(written, x.definition(controller.qualified_name), prefix=_patterns(written)[0])


def _add(
    decorator: Term, verbs: list[str], paths: Term, method: Definition, through: list[x.Expression]
) -> None:
    handler = x.definition(method.qualified_name)
    router = x.definition(method.qualified_name.rpartition(".")[0])
    for written in paths.items or [decorator.code.nothing]:
        at = written or decorator.label
        emit.route(at, verbs, _patterns(written), handler, router, through=through)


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
