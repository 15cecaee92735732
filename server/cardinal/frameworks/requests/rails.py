"""Code that names a Rails controller's action: controller tests, and links by options."""

from __future__ import annotations

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.frameworks.routes.rails import action_of
from cardinal.frameworks.routes.routers import VERBS
from cardinal.languages.ruby.shapes import constant_named
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if code.is_test and code.mentions("Controller"):
        declared = _declared(code)
        for call in code.calls(*VERBS, "process"):
            written = call.argument(0)
            if not call.receiver and (action := constant(written)).isidentifier():
                controller = declared if declared is not UNKNOWN else _implied(call)
                if controller is not UNKNOWN:
                    emit.refer_if_found(written, x.member(controller, action), "request")
                    emit.refer(written, controller, "request")
    for key in code.names("action", ":action") if not code.mentions("routes.draw") else ():
        options = key.parent.parent
        written, named = options.keyword("action"), constant(options.keyword("controller"))
        if named and (action := constant(written)):
            emit.refer_if_found(written, action_of(named, action)[0], "link")


def _declared(code: Code) -> Expression:
    """The controller in `describe UsersController` or `tests UsersController`."""
    named = (call.argument(0) for call in code.calls("describe", "tests"))
    return next((each.expression for each in named if each.name.endswith("Controller")), UNKNOWN)


def _implied(call: Term) -> Expression:
    """The controller that a test class is named after."""
    name = call.class_.qualified_name if call.class_ else ""
    return constant_named(name.removesuffix("Test")) if name.endswith("ControllerTest") else UNKNOWN
