"""The settings and environment variables that configuration and deployment files provide.

Only names are read. A value is never kept, since it may be a secret.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from cardinal.frameworks import emit
from cardinal.frameworks.places import FileLayout
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import ENVIRONMENT, SETTING

_ENV_FILE = re.compile(r"(^|/)(\.env[.\w-]*|env[.-](example|sample|template)|[\w-]+\.env\.\w+)$")
_DOCKERFILE = re.compile(r"(?i)(^|[/.])(docker|container)file(\.[\w.-]+)?$")
_SETTINGS_FILE = re.compile(
    r"(^|/)((application|bootstrap)(-[\w-]+)?\.(properties|ya?ml)|appsettings[.\w]*\.json"
    r"|config/(settings[\w./]*|default|development|production|config)\.(ya?ml|json)|config\.ya?ml)$"
)
# A value is passed over whole, since one of its lines may read like an assignment.
_QUOTED = r""" ?(?:"[^"]*+"?|'[^']*+'?)?"""
_ASSIGNED = re.compile(r"^(?:# ?(?=[A-Z_0-9]+=))?(?:export )?([A-Za-z_]\w*) ?=" + _QUOTED, re.M)
_INSTRUCTION = re.compile(r"^(?:ENV|ARG|Environment=) *+((?:.*\\\n)*+.*)", re.M)
_IN_INSTRUCTION = re.compile(r"""(?<![^\s"=])(\w+)=(?:"[^"\n]*"|'[^'\n]*'|\S*)""")
_PROPERTY = re.compile(r"^([\w.\[\]-]+) *[=:]", re.M)
_YAML_LINE = re.compile(r"""^( *+)(- +)?["']?([\w.-]++)["']?(?::(?: +["']?(\w*)|$)|=|$)""", re.M)
_JSON_TOKEN = re.compile(r'"((?:[^"\\\n]|\\.)*+)"?(\s*+:)?|[{}]|//.*')
_PHPUNIT = re.compile(r'<(?:env|server) name="(\w+)"')
_SUBSTITUTED = re.compile(r"\$\{([A-Z][A-Z0-9_]+)[:}-]")
_ENV_BLOCKS = ("env", "environment", "environmentVariables", "variables", "envVars")
_CAPITALS = re.compile(r"[A-Z][A-Za-z0-9]*(_+[A-Za-z0-9]+)+|[A-Z][A-Z0-9]+")
_MAX_DEPTH = 12


class _ConfigKey(NamedTuple):
    # Its key, after the keys around it.
    path: tuple[str, ...]
    span: tuple[int, int]


def read(source: SourceFile, body: Body) -> None:
    code, path, text = FileLayout(source, body), source.path, source.text
    entries = list(_entries(path, text))
    if _SETTINGS_FILE.search(path):
        separator = ":" if "appsettings" in path else "."
        for each in entries:
            emit.provide(code.place_at(*each.span), SETTING, separator.join(each.path), x.THIS_FILE)
    spans = [each.span for each in entries if _is_variable(each.path, text)]
    for start, end in (*spans, *_listed_variables(path, text)):
        emit.provide(code.place_at(start, end), ENVIRONMENT, text[start:end])
    for found in _SUBSTITUTED.finditer(text) if entries else ():
        emit.use(code.place_at(*found.span(1)), ENVIRONMENT, found[1], "read")


def _is_variable(path: tuple[str, ...], text: str) -> bool:
    if len(path) < 2 or not _CAPITALS.fullmatch(path[-1]):
        return False
    return path[-2] in _ENV_BLOCKS or (path[-2] == "data" and "kind: ConfigMap" in text)


def _listed_variables(path: str, text: str) -> Iterator[tuple[int, int]]:
    if _ENV_FILE.search(path):
        yield from (found.span(1) for found in _ASSIGNED.finditer(text))
    elif _DOCKERFILE.search(path) or path.endswith(".service"):
        for instruction in _INSTRUCTION.finditer(text):
            start = instruction.start(1)
            first = re.match(r"\w+(?![\w=])", instruction[1])
            pairs = (each.span(1) for each in _IN_INSTRUCTION.finditer(instruction[1]))
            yield from ((start + a, start + b) for a, b in ([first.span()] if first else pairs))
    elif "phpunit" in path:
        yield from (found.span(1) for found in _PHPUNIT.finditer(text))


def _entries(path: str, text: str) -> Iterator[_ConfigKey]:
    if path.endswith(".properties"):
        return (_ConfigKey((found[1],), found.span(1)) for found in _PROPERTY.finditer(text))
    if path.endswith(".json"):
        return _json_entries(text)
    return _yaml_entries(text) if path.endswith((".yml", ".yaml")) else iter(())


def _yaml_entries(text: str) -> Iterator[_ConfigKey]:
    """By indentation alone, so that templated and broken files are read as well."""
    around: list[tuple[int, str]] = []
    for found in _YAML_LINE.finditer(text):
        indent = len(found[1]) + len(found[2] or "")
        around = [each for each in around if each[0] < indent][:_MAX_DEPTH]
        keys = tuple(key for _, key in around)
        # Kubernetes and Render list a variable as `- name: NAME`.
        is_listed = keys[-1:] and keys[-1] in _ENV_BLOCKS and found[3] in ("name", "key")
        group = 4 if is_listed and found[4] else 3
        if found[2] or ":" in found[0]:
            yield _ConfigKey((*keys, found[group]), found.span(group))
        around.append((indent, found[3]))


def _json_entries(text: str) -> Iterator[_ConfigKey]:
    around: list[str] = []
    key = ""
    for found in _JSON_TOKEN.finditer(text):
        if found[0] == "{":
            around.append(key)
        elif found[0] == "}":
            key = around.pop() if around else ""
        elif found[2] and len(around) < _MAX_DEPTH:
            key = found[1]
            yield _ConfigKey((*around[1:], key), found.span(1))
