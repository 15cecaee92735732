"""Settings that code gives or reads by name, in the frameworks other than Django."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import ENVIRONMENT, SETTING

_CAPITALS = re.compile(r"[A-Z][A-Z0-9_]+")
_PLACEHOLDER = re.compile(r"\$\{([\w.-]+)")
_LARAVEL_FILE = re.compile(r"(?:^|/)config/([\w-]+)\.php$", re.I)
_RAILS_CUSTOM = re.compile(rb"(?:config|configuration)\.x\.([\w.]+)( ?=(?!=))?")
_SECTIONS = ("GetSection", "GetRequiredSection", "GetValue", "GetConnectionString")
_MAX_DEPTH = 6


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    _READERS[code.family](code)


def _use(written: Term, name: str) -> None:
    emit.use(written, SETTING, name, "read")


def _read_flask(code: Code) -> None:
    for field in (
        code.source.outline.fields if re.search(r"(config|settings)[\w/]*\.py$", code.path) else ()
    ):
        owner = code.by_line.get(field.name_line)
        if owner and "Config" in owner.name and _CAPITALS.fullmatch(field.name):
            emit.register(code.place(field), SETTING, field.name, field)
    for name in code.matching(re.compile(rb"app\.(config)\b"), 1):
        around = name.parent.parent
        around = around.label.called if around.form == "member" else around
        written = around.argument(0)
        for pair in (
            around.pairs + written.pairs if around.name in ("update", "from_mapping") else ()
        ):
            emit.provide(pair.label, SETTING, pair.name)
        if not _CAPITALS.fullmatch(constant(written)):
            continue
        is_assigned = around.parent.form == "assignment" and around.parent.label == around
        if (is_assigned or around.name == "setdefault") and not code.is_test:
            emit.provide(written, SETTING, constant(written))
        else:
            _use(written, constant(written))


def _read_laravel(code: Code) -> None:
    if file := _LARAVEL_FILE.search(code.path):
        for found in re.finditer(rb"\nreturn \[", code.parsed.source):
            opening = code.term_at(found.end() - 1, found.end())
            _provide_entries(next(opening.ancestors(1), code.nothing), file[1], _MAX_DEPTH)
    readers = ("config", "get", "set", "has", "string", "integer", "boolean")
    for call in code.calls(*readers) if code.mentions("config(", "Config::") else ():
        is_helper = call.name == "config" and not call.receiver
        if is_helper or call.receiver.name in ("Config", "config"):
            _use(call.argument(0), constant(call.argument(0)))
            for pair in call.argument(0).pairs:
                _use(pair.label, pair.name)


def _provide_entries(entries: Term, prefix: str, depth: int) -> None:
    for pair in entries.pairs if depth and entries.form == "map" else ():
        if pair.label.form == "string":
            emit.provide(pair.label, SETTING, f"{prefix}.{pair.name}", x.THIS_FILE)
            _provide_entries(pair.parts[0], f"{prefix}.{pair.name}", depth - 1)


def _read_rails(code: Code) -> None:
    for name in code.names("Setting", "Settings"):
        around = name.parent
        if around.form == "index":
            _use(around.argument(0), constant(around.argument(0)))
        elif around.form == "call" and around.receiver == name:
            words = [each.name.rstrip("?") for each in (around, *around.followers[:3])]
            # The longest path that is a setting. What follows it is a method of the value.
            paths = (".".join(words[:length]) for length in range(len(words), 0, -1))
            keys = [x.key(SETTING, path) for path in paths]
            emit.refer_if_found(around.label, x.first(*keys), "read")
    for found in _RAILS_CUSTOM.finditer(code.parsed.source):
        at = code.term_at(found.end(1) - 1, found.end(1))
        if at.form == "name" and found[2]:
            emit.provide(at, SETTING, "x." + found[1].decode(), x.THIS_FILE)
        elif at.form == "name":
            _use(at, "x." + found[1].decode())


def _read_spring(code: Code) -> None:
    for decorator in code.decorators("Value", "Scheduled", "ConditionalOnProperty"):
        for part in decorator.parts:
            written = part.parts[0] if part.form == "pair" else part
            for name in _PLACEHOLDER.findall(written.text):
                emit.use(
                    written, ENVIRONMENT if _CAPITALS.fullmatch(name) else SETTING, name, "read"
                )
    for call in code.method_calls("getProperty", "getRequiredProperty"):
        if "env" in call.receiver.name.lower():
            _use(call.argument(0), constant(call.argument(0)))
    for decorator in code.decorators("ConfigurationProperties"):
        prefix, owner = constant(decorator.argument(0, "prefix", "value")), decorator.decorated
        for field in code.source.outline.fields if prefix and owner else ():
            if code.by_line.get(field.name_line) == owner:
                dashed = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", field.name).lower()
                keys = (x.key(SETTING, f"{prefix}.{name}") for name in (dashed, field.name))
                emit.refer(code.place(field), x.first(*keys), "read")


def _read_dotnet(code: Code) -> None:
    for call in code.method_calls(*_SECTIONS):
        if "config" in call.receiver.text.lower() or call.receiver.name in _SECTIONS:
            sections = [constant(e.argument(0)) for e in call.chain if e.name in _SECTIONS]
            sections[-1:-1] = ["ConnectionStrings"] * (call.name == "GetConnectionString")
            _use(call.argument(0), ":".join(sections) if all(sections) else "")
    for name in code.words(re.compile(rb"onfig(?:uration)?(?=\[)")):
        indexed = name.parent.parent if name.parent.form == "member" else name.parent
        _use(indexed.argument(0), constant(indexed.argument(0)))


def _read_node(code: Code) -> None:
    for name in code.matching(re.compile(rb"onfig(?:Service)?\.(get(?:OrThrow)?|has)\b"), 1):
        written = name.called.argument(0)
        text = constant(written)
        emit.use(written, ENVIRONMENT if _CAPITALS.fullmatch(text) else SETTING, text, "read")


def _read_viper(code: Code) -> None:
    for name in code.matching(re.compile(rb"viper\.(Get\w*|IsSet|SetDefault)\("), 1):
        written = name.called.argument(0)
        if name.text == "SetDefault":
            emit.provide(written, SETTING, constant(written))
        else:
            _use(written, constant(written))


_READERS = {
    "python": _read_flask,
    "php": _read_laravel,
    "ruby": _read_rails,
    "java": _read_spring,
    "kotlin": _read_spring,
    "csharp": _read_dotnet,
    "javascript": _read_node,
    "go": _read_viper,
}
