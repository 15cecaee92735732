"""What Django calls by name: dotted paths in its settings, management commands and signals."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code
from cardinal.frameworks.implicit.dotted_names import refer_to_dotted
from cardinal.frameworks.literals import constant
from cardinal.frameworks.settings.django import is_settings_module
from cardinal.languages.python.shapes import dotted_name
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import COMMAND, ENTRY_POINT, EVENT, MIDDLEWARE

_COMMAND_PATH = re.compile(r"(?:^|/)management/commands/([a-z]\w*)\.py$")
_DOTTED = re.compile(rb"""["'][A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)++["']""")
_MIDDLEWARE_METHODS = ("__call__", "process_request", "process_view", "process_response")
_COMMAND_METHODS = ("handle", "handle_label", "handle_app_config")
_SIGNAL = re.compile(r"(pre|post|m2m|user|request|got)_\w+|\w+(ed|_signal|_done)")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if is_settings_module(code):
        _read_dotted_paths(code)
    if found := _COMMAND_PATH.search(code.path):
        _read_command(code, found[1])
    for call in code.calls("call_command") if code.mentions("call_command") else ():
        emit.use(call.argument(0), COMMAND, constant(call.argument(0)), "dispatch")
    if code.mentions("signal", "receiver"):
        _read_signals(code)
    for each in code.members(None) if code.mentions("AppConfig", "Migration(") else ():
        if each.kind == "class" and re.search(r"\(.*(AppConfig|Migration)\)", each.signature):
            emit.register(code.place(each), ENTRY_POINT, "Django", each)


def _read_dotted_paths(code: Code) -> None:
    for written in code.matching(_DOTTED):
        setting = next(
            (e.name for e in written.ancestors() if e.form in ("assignment", "addition")), ""
        )
        refer_to_dotted(written, "callback")
        if setting.startswith("MIDDLEWARE") and (path := constant(written)):
            named = dotted_name(path)
            for holder in (named, *(x.member(named, each) for each in _MIDDLEWARE_METHODS)):
                emit.provide(written, MIDDLEWARE, path.rpartition(".")[2], holder)


def _read_command(code: Code, name: str) -> None:
    for each in code.members(None):
        if each.name == "Command":
            command = x.definition(each.qualified_name)
            own = [m for m in code.members(each) if m.name in _COMMAND_METHODS]
            holder = x.definition(own[0].qualified_name) if own else command
            emit.provide(code.place(each), COMMAND, name, holder)
            emit.provide(code.place(each), ENTRY_POINT, "command", command)


def _read_signals(code: Code) -> None:
    """A signal is known by the name of its variable."""
    for decorator in code.decorators("receiver"):
        for signal in decorator.argument(0, "signal").items:
            emit.register(decorator.label, EVENT, signal.name, decorator.decorated)
    for call in code.method_calls("connect", "send", "send_robust", "asend"):
        signal, given = call.receiver, call.argument(0, "receiver")
        is_signal = (
            "signal" in signal.text or call.keyword("sender") or _SIGNAL.fullmatch(signal.name)
        )
        if not is_signal or signal.form not in ("name", "member"):
            continue
        if call.name != "connect":
            emit.use(call.label, EVENT, signal.name, "dispatch")
        elif given.form in ("name", "member") and not code.is_test:
            emit.provide(given, EVENT, signal.name, given.expression)
    for decorator in code.decorators("connect", "connect_via"):
        emit.register(decorator.label, EVENT, decorator.receiver.name, decorator.decorated)
