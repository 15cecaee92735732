"""Methods that Ruby and Rails name by a symbol, and the jobs and tasks that they run by name."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile, UseKind
from cardinal.syntax.links.keys import COMMAND, TASK

_MACRO = re.compile(
    rb"(?:before_|after_|around_|validate|rescue_from|helper_method|set_callback|layout|delegate"
    rb"|alias_method|def_delegator|has_many|has_and_belongs_to_many|accepts_nested_attributes_for"
    rb"|with_options|setup|teardown|protect_from_forgery|retry_on|discard_on)\w{0,30}+"
)
# Macros whose symbols are methods that run.
_CALLBACK = re.compile(
    r"(prepend_|append_)?(before|after|around)_\w+|validate|layout|setup|teardown"
)
# Macros whose symbols are methods that they only arrange for.
_NAMING = re.compile(r"skip_(before|after|around)_\w+|helper_method")
_CONDITIONS = (
    *("if", "unless", "with", "reject_if"),
    *("before_add", "after_add", "before_remove", "after_remove"),
)
_SENDERS: dict[str, UseKind] = {
    **dict.fromkeys(("send", "public_send", "__send__", "try", "try!"), "call"),
    **dict.fromkeys(("method", "instance_method", "respond_to?"), "reference"),
}
_BLOCK_SYMBOL = re.compile(rb"(?<=&):\w+[?!]?")
_STARTERS = ("perform_later", "perform_now", "perform_async", "perform_in", "perform_at")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for name in code.words(_MACRO):
        if (call := name.called) and not call.receiver and call.class_:
            _read_macro(call, x.receiver(call.class_.qualified_name))
    for call in code.calls(*_SENDERS):
        own = x.receiver(call.class_.qualified_name) if call.class_ else UNKNOWN
        owner = own if call.is_own else call.receiver.expression
        _refer(call.argument(0), owner, _SENDERS[call.name])
    for symbol in code.matching(_BLOCK_SYMBOL):
        call = next(symbol.ancestors(3), code.nothing)
        _refer(symbol, x.element(call.receiver.expression), "call")
    if code.mentions("perform"):
        _read_jobs(code)
    if code.mentions("task", "Task"):
        _read_tasks(code)


def _refer(written: Term, owner: Expression, kind: UseKind) -> None:
    if written.form == "string" and (name := constant(written)):
        emit.refer(written, x.member(x.bounded(owner), name), kind)


def _read_macro(call: Term, own: Expression) -> None:
    symbols = [each for given in call.arguments for each in given.items if each.text[:1] == ":"]
    if _CALLBACK.fullmatch(call.name):
        named: list[tuple[Term, UseKind]] = [(each, "callback") for each in symbols]
    elif _NAMING.fullmatch(call.name):
        named = [(each, "registration") for each in symbols]
    elif call.name in ("set_callback", "alias_method"):
        named = [(each, "callback") for each in symbols[1:][-1:]]
    else:
        named = []
    for option in _CONDITIONS:
        named += [(each, "callback") for each in call.option(option).items if each.text[:1] == ":"]
    for written, kind in named:
        _refer(written, own, kind)
    actions = [*call.option("only").items, *call.option("except").items]
    for written in (*actions, *(symbols if call.name.startswith("validates") else ())):
        emit.refer_if_found(written, x.member(own, constant(written)), "registration")
    if call.name == "delegate" and (target := constant(call.option("to"))):
        emit.refer_if_found(call.option("to"), x.member(own, target), "call")
        for written in symbols:
            _refer(written, x.call(x.member(own, target)), "call")


def _read_jobs(code: Code) -> None:
    for method in code.definitions:
        owner = code.owner(method)
        if method.name == "perform" and owner and re.search(r"Job|Worker", owner.signature):
            emit.register(code.place(owner), TASK, owner.name, method)
    for call in code.calls(*_STARTERS):
        job = call.chain[0].receiver
        emit.refer_if_found(call.label, x.member(job.expression, "perform"), "dispatch")


def _read_tasks(code: Code) -> None:
    """Rake's tasks, their prerequisites, and `Rake::Task["name"]`."""
    is_rakefile = code.path.lower().endswith((".rake", "rakefile"))
    for call in code.calls("task") if is_rakefile else ():
        written = call.argument(0) or (call.pairs[0].label if call.pairs else code.nothing)
        spaces = [constant(e.argument(0)) for e in call.ancestors() if e.name == "namespace"]
        if name := constant(written):
            emit.provide(written, COMMAND, ":".join([*spaces[::-1], name]), x.THIS_FILE)
        for needed in call.pairs[0].parts[0].items if call.pairs else ():
            if (name := constant(needed)) not in ("", "environment"):
                own = x.key(COMMAND, ":".join([*spaces[::-1], name]))
                emit.refer(needed, x.first(own, x.key(COMMAND, name)), "dispatch")
    for task in code.names("Task"):
        looked_up = task.parent.parent
        if looked_up.form == "index" and task.parent.receiver.text == "Rake":
            emit.use(looked_up.argument(0), COMMAND, constant(looked_up.argument(0)), "dispatch")
