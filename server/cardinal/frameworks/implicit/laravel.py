"""What Laravel calls by name: Artisan's commands, jobs, listeners and middleware."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import pattern_of, text_of
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import COMMAND, EVENT, MIDDLEWARE, TASK

_RUNNERS = ("artisan", "call", "callSilent", "callSilently", "queue", "command")
_DISPATCHERS = (
    "dispatch",
    "dispatchSync",
    "dispatchIf",
    "dispatch_sync",
    "event",
    "broadcast",
    "job",
)
_FIRST_TYPE = re.compile(r"\(\\?(?:\w+\\)*([A-Z]\w*) \$")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for each in code.definitions:
        if each.name in ("handle", "__invoke") and (owner := code.owner(each)):
            _read_handler(code, each, owner)
    for call in code.calls(*_RUNNERS):
        _read_command(call)
    for call in code.calls(*_DISPATCHERS):
        is_static = call.receiver.name[:1].isupper() and call.receiver.name not in ("Event", "Bus")
        named = call.receiver if is_static else call.argument(0).value.callee
        if named.name[:1].isupper():
            started = x.first(x.key(TASK, named.name), x.key(EVENT, named.name))
            emit.refer(call.label, started, "dispatch")


def _read_handler(code: Code, method: Definition, owner: Definition) -> None:
    named = [*code.assignments("$signature"), *code.assignments("$name")]
    written = next((each.parts[0] for each in named if each.class_ == owner), code.nothing)
    if written and "Command" in owner.signature:
        emit.register(written, COMMAND, _command_name(written), method)
    elif "$next" in method.signature:
        emit.register(code.place(method), MIDDLEWARE, owner.name, method)
    elif "Listener" in code.path and (event := _FIRST_TYPE.search(method.signature)):
        emit.register(code.place(method), EVENT, event[1], method)
    elif "/Jobs/" in code.path or code.mentions("ShouldQueue"):
        emit.register(code.place(owner), TASK, owner.name, method)


def _read_command(call: Term) -> None:
    written, owner = call.argument(0), call.receiver.name
    if call.name == "command" and owner == "Artisan":
        emit.provide(written, COMMAND, _command_name(written), emit.around(call))
        return
    is_own = owner == "$this" and call.code.mentions("Console")
    if call.name == "artisan" or is_own or owner in ("Artisan", "Schedule", "$schedule"):
        if text_of(written) is not None:
            emit.use(written, COMMAND, _command_name(written), "dispatch")
        else:
            emit.refer_if_found(written, x.member(written.expression, "handle"), "dispatch")


def _command_name(written: Term) -> str:
    word = re.match(r"\s*([\w:-]*)", pattern_of(written))
    return word[1] if word else ""
