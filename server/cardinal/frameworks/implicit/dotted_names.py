"""Python's dotted names in strings: `mock.patch`, dynamic imports and packaging's entry points."""

from __future__ import annotations

import re
from functools import reduce

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.frameworks.places import FileLayout, Site
from cardinal.languages.python import PYTHON
from cardinal.languages.python.shapes import dotted_name
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile, UseKind
from cardinal.syntax.links.keys import COMMAND, ENTRY_POINT

_DOTTED = re.compile(r"[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+")
# A patch names its target in order not to run it.
_PATCHERS = ("patch", "setattr", "delattr")
_LOADERS = ("import_string", "import_object", "import_item", "load_object", "symbol_by_name")
_CALL = re.compile(
    rf"""({"|".join((*_PATCHERS, *_LOADERS))}|object|run)\((?=\s*(?:[\w.]+,\s*)?["'])""".encode()
)
# A table's header, or `name = "module:object"` in any of packaging's formats.
_ENTRY = re.compile(
    r"""^\[(?P<table>[^\[\]\n]+)\]|(?P<group>(?:console|gui)_scripts)"""
    r"""|(?<![\w.-])(?P<name>[\w.-]++)["']? *= *["']?(?P<module>[\w.]++):(?P<object>[\w.]++)""",
    re.M,
)


def read(source: SourceFile, body: Body) -> None:
    if source.parsed is None or source.path.endswith("setup.py"):
        _read_entry_points(FileLayout(source, body))
    for name in Code(source, body).matching(_CALL, 1) if source.parsed else ():
        call = name.called
        if call.name in _LOADERS or (call.name == "run" and call.receiver.text == "uvicorn"):
            refer_to_dotted(call.argument(0), "callback")
        elif call.name in _PATCHERS and call.argument(0).form == "string":
            refer_to_dotted(call.argument(0), "registration")
        elif call.receiver.name in ("patch", "monkeypatch") and (
            member := constant(call.argument(1))
        ):
            patched = x.member(call.argument(0).expression, member)
            emit.refer_if_found(call.argument(1), patched, "registration")


def refer_to_dotted(written: Term, kind: UseKind) -> None:
    """The reference stands on the last name, which is the one that a rename changes."""
    path = constant(written)
    if written.form != "string" or not _DOTTED.fullmatch(path):
        return
    line, column, length = written.span
    last = len(re.split("[.:]", path)[-1]) if length == len(path) else length
    at = Site(written.code, (line, column + length - last, last))
    emit.refer_if_found(at, dotted_name(path), kind)


def _read_entry_points(code: FileLayout) -> None:
    table = group = ""
    for found in _ENTRY.finditer(code.source.text):
        if found["table"] or found["group"]:
            table, group = found["table"] or table, found["group"] or ""
        elif re.search("scripts|entry.points|plugins", table) or code.source.parsed:
            module = x.foreign_module(PYTHON.family, found["module"])
            holder = reduce(x.member, found["object"].split("."), module)
            is_script = "scripts" in table + group
            key = (COMMAND, found["name"]) if is_script else (ENTRY_POINT, "plugin")
            emit.provide(code.place_at(*found.span("object")), *key, holder)
