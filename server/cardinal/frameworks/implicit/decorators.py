"""Python's registered functions: Click and Typer commands, Celery tasks, and other decorators."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.languages.python.shapes import dotted_name
from cardinal.syntax.facts import Definition
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import COMMAND, ENTRY_POINT, EVENT, TASK

_COMMANDS = ("command", "group")
_TASKS = ("task", "shared_task", "periodic_task", "db_task", "actor", "job", "scheduled_job")
_LISTENERS = ("on", "event", "listener", "subscriber")
# Decorators that hand a function or a class to a library, which calls it.
_HOOKS = (
    *("callback", "on_event", "listens_for", "hookimpl", "register", "user_loader", "tool"),
    *("validator", "field_validator", "model_validator", "root_validator", "validates"),
    *("template_filter", "template_global", "app_template_filter", "shell_context_processor"),
)
# These words mean a registration only on an object, as in `@app.task`.
_NEED_RECEIVER = frozenset({*_LISTENERS, "callback", "register", "tool", "group"})
_DECORATOR = re.compile(
    rf"@(?:\w+\.)*({'|'.join((*_COMMANDS, *_TASKS, *_LISTENERS, *_HOOKS))})\b(?!\.)".encode()
)
_SENDERS = ("send_task", "signature", "async_task", "enqueue")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for name in code.matching(_DECORATOR, 1):
        decorator = name.called
        target = decorator.decorated if decorator.form == "decorator" else None
        if target and (decorator.receiver or decorator.name not in _NEED_RECEIVER):
            _read_decorator(decorator, target)
    for call in code.calls(*_SENDERS) if code.mentions("celery", "_task(", "enqueue(") else ():
        _use_task(call.argument(0, "name"))
    for key in code.names('"task"', "'task'") if code.mentions("schedule") else ():
        _use_task(key.parent.parts[0] if key.parent.form == "pair" else code.nothing)
    for call in code.method_calls("add_command") if code.mentions("add_command") else ():
        written = call.argument(1, "name")
        emit.provide(written, COMMAND, constant(written), call.argument(0).expression)


def _read_decorator(decorator: Term, target: Definition) -> None:
    at, given = decorator.label, constant(decorator.argument(0, "name"))
    if decorator.name in _COMMANDS:
        # Click drops these endings.
        implied = re.sub(r"_(command|cmd|group|grp)$", "", target.name).replace("_", "-")
        emit.register(at, COMMAND, given or implied, target)
    elif decorator.name in _TASKS:
        emit.register(at, TASK, constant(decorator.keyword("name")) or target.name, target)
    elif decorator.name in _LISTENERS:
        emit.register(at, EVENT, given or target.name, target)
    else:
        emit.register(at, ENTRY_POINT, "@" + decorator.callee.text, target)


def _use_task(written: Term) -> None:
    """A task goes by the name that it was given, or else by its dotted path."""
    if name := constant(written):
        emit.refer(written, x.first(x.key(TASK, name), dotted_name(name)), "dispatch")
