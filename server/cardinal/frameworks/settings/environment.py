"""Reads of environment variables, in any language."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import ENVIRONMENT

# Objects that hold the variables, and functions that take the name of one.
_HOLDERS = ("environ", "ENV", "env", "$_ENV", "$env")
_READERS = (
    "getenv",
    "Getenv",
    "LookupEnv",
    "GetEnvironmentVariable",
    "setenv",
    "Setenv",
    "delenv",
    "stubEnv",
)
_OWNERS = ("os", "process", "import.meta", "Deno", "Bun")
_NAME = re.compile(r"[A-Za-z_]\w*")
_CAPITALS = re.compile(r"[A-Z][A-Z0-9_]+")
_DESTRUCTURED = re.compile(
    r"\{([^{}]{1,2000})\} *(?:= *(?:process|import\.meta)\.env\b(?![.\[])|from ['\"]\$env/static)"
)
_LISTED = re.compile(r"[{,]\s*+([A-Z][A-Z0-9_]+)")
_PREFIX = re.compile(r"""env_prefix ?= ?["'](\w*)""")


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for name in code.names(*_HOLDERS):
        _read_holder(name)
    for call in code.calls(*_READERS):
        _use(call.argument(0, "key"), constant(call.argument(0, "key")))
    for call in code.calls("config") if code.mentions("decouple", "starlette.config") else ():
        _use(call.argument(0), constant(call.argument(0)))
    for listed in _DESTRUCTURED.finditer(source.text) if code.family == "javascript" else ():
        for found in _LISTED.finditer(source.text, listed.start(), listed.end(1)):
            emit.use(code.place_at(*found.span(1)), ENVIRONMENT, found[1], "read")
    if code.mentions("BaseSettings"):
        _read_settings_classes(code)


def _read_holder(name: Term) -> None:
    holder = name.parent if name.parent.form == "member" and name.parent.label == name else name
    # A WSGI request has an `environ`, and a Rack request an `env`.
    is_system = (
        name.text in ("ENV", "$_ENV")
        or holder.receiver.text in _OWNERS
        or (name.text == "environ" and not holder.receiver and name.code.mentions("from os import"))
    )
    around = holder.parent
    if around.form == "member" and around.receiver == holder:
        around = around.label.called or around
    elif name.called:
        around = name.called
    elif around.receiver != holder:
        return
    written = around.label if around.form == "member" else around.argument(0)
    text = around.name if around.form == "member" else constant(written)
    # Any other `env` is a library's reader, such as `env("NAME")` or `env.bool("NAME")`.
    is_reader = name.text == "env" and not holder.receiver
    is_reader &= around.form == "call" or (
        around.form == "member" and name.code.mentions("env'", 'env"', "$env/")
    )
    is_map_method = around.form == "call" and around.name in ("get", "fetch", "pop")
    if (is_system and (around.form != "member" or name.text == "env")) or (
        is_reader and not is_map_method and _CAPITALS.fullmatch(text)
    ):
        _use(written, text)


def _use(written: Term, text: str) -> None:
    if _NAME.fullmatch(text):
        emit.use(written, ENVIRONMENT, text, "read")


def _read_settings_classes(code: Code) -> None:
    """Each field of pydantic's `BaseSettings` is filled from the variable of its name."""
    prefix = _PREFIX.search(code.source.text)
    for field in code.source.outline.fields:
        owner = code.by_line.get(field.name_line)
        is_setting = owner is not None and "Settings)" in owner.signature
        if is_setting and field.kind == "field" and field.name != "model_config":
            name = ((prefix[1] if prefix else "") + field.name).upper()
            emit.use(code.place(field), ENVIRONMENT, name, "read")
