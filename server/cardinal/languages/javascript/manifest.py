"""The parts of `package.json`, `tsconfig.json` and their like that decide what an import means."""

from __future__ import annotations

import json
import re
from typing import Any

from cardinal.languages.javascript.tool_configs import add_json_config, add_package_configs, tool_of
from cardinal.syntax.links.facts import Surface

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*+[}\]])")
_YAML_OPTION = re.compile(r"^(require|file):(.*+(?:\n[ -].*+)*+)", re.M)
_YAML_WORD = re.compile(r"[\w.@][\w.@/-]*")
_ENTRY_FIELDS = ("types", "typings", "module", "main", "svelte", "browser", "source")
# A target under any other condition, such as "source", counts only where these lead to no file.
_USUAL_CONDITIONS = frozenset({"types", "import", "require", "node", "module", "default"})
_MAX_NESTING = 8


def read_manifest(path: str, text: str) -> Surface | None:
    name = path.rpartition("/")[2]
    tool = tool_of(path)
    if name.endswith((".yml", ".yaml")):
        return _tool_config("mocha", _mocha_options(text))
    if not (tool or name == "package.json" or "sconfig" in name or '"compilerOptions"' in text):
        return None
    try:
        settings = json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)))
        json.dumps(settings, ensure_ascii=False).encode()  # A lone surrogate cannot be stored.
    except (ValueError, RecursionError):
        return None
    if not isinstance(settings, dict):
        return None
    if name == "package.json":
        return _package(settings)
    is_tool = tool and "sconfig" not in name and "compilerOptions" not in settings
    return _tool_config(tool, settings) if tool and is_tool else _config(settings)


def _tool_config(tool: str, settings: dict[str, Any]) -> Surface:
    surface = Surface()
    add_json_config(surface, tool, settings)
    return surface


def _mocha_options(yaml: str) -> dict[str, Any]:
    return {name: _YAML_WORD.findall(held) for name, held in _YAML_OPTION.findall(yaml)}


def _package(settings: dict[str, Any]) -> Surface:
    traits = {
        "entries": tuple(each for field in _ENTRY_FIELDS for each in _strings(settings.get(field))),
        "exports": _subpaths(settings.get("exports"), "."),
        "imports": _subpaths(settings.get("imports"), "#"),
    }
    surface = Surface(traits=traits, provides=[f"npm:{n}" for n in _strings(settings.get("name"))])
    add_package_configs(surface, settings)
    return surface


def _config(settings: dict[str, Any]) -> Surface:
    options = _table(settings.get("compilerOptions"))
    references = settings.get("references")
    traits: dict[str, Any] = {
        "extends": _strings(settings.get("extends")),
        "references": tuple(
            path
            for each in (references if isinstance(references, list) else ())
            for path in _strings(_table(each).get("path"))
        ),
    }
    for name in ("baseUrl", "outDir", "rootDir"):
        if isinstance(options.get(name), str):
            traits[name] = options[name]
    if "paths" in options:
        traits["paths"] = {key: _strings(each) for key, each in _table(options["paths"]).items()}
    return Surface(traits=traits)


def _subpaths(value: Any, prefix: str) -> dict[str, tuple[str, ...]]:
    """Each subpath's targets under any condition."""
    if not any(key.startswith(prefix) for key in _table(value)):
        return {".": _targets(value)} if value and prefix == "." else {}
    return {key: _targets(each) for key, each in value.items()}


def _targets(value: Any, depth: int = 0) -> tuple[str, ...]:
    if isinstance(value, (dict, list)) and depth < _MAX_NESTING:
        parts = value
        if isinstance(value, dict):
            parts = [value[key] for key in sorted(value, key=lambda k: k not in _USUAL_CONDITIONS)]
        return tuple(target for each in parts for target in _targets(each, depth + 1))
    return (value,) if isinstance(value, str) else ()


def _strings(value: Any) -> tuple[str, ...]:
    return tuple(e for e in (value if isinstance(value, list) else [value]) if isinstance(e, str))


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
