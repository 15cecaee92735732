"""The commands of Cobra, urfave/cli and Commander, and tests that run a command by its name."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.frameworks.routes.routers import handler_of
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import COMMAND

_WORD = re.compile(r"[a-z][\w:-]*")
_RUNNERS = ("invoke", "SetArgs", "run", "check_output", "check_call", "Popen", "parseAsync")
_PROCESSES = ("subprocess", "script_runner")
# A command, its subcommand and that one's.
_MAX_WORDS = 3


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for name in code.names("Command") if code.mentions("cobra", "urfave/cli") else ():
        if (literal := name.parent.parent).form == "map":
            _read_struct(literal)
    for call in code.method_calls("action") if code.mentions("commander", "cac") else ():
        named = next(
            (each for each in reversed(call.chain) if each.name == "command"), code.nothing
        )
        _provide(named.argument(0), call.argument(0))
    for call in code.method_calls(*_RUNNERS) if code.is_test else ():
        if call.name in ("invoke", "SetArgs", "parseAsync") or call.receiver.name in _PROCESSES:
            _read_run(call)


def _read_struct(literal: Term) -> None:
    _provide(literal.keyword("Use", "Name"), literal.keyword("RunE", "Run", "Action"))


def _provide(written: Term, action: Term) -> None:
    """A command's name is the first word of its usage."""
    if action:
        name = constant(written).partition(" ")[0]
        emit.provide(written, COMMAND, name, handler_of(action).expression)


def _read_run(call: Term) -> None:
    listed = call.keyword("args") or call.argument(int(call.name == "invoke"))
    for written in listed.items[:_MAX_WORDS]:
        for word in constant(written).split()[:_MAX_WORDS]:
            if _WORD.fullmatch(word):
                emit.refer_if_found(written, x.key(COMMAND, word), "dispatch")
