"""Set a repository up for cards. Whatever a file already holds is kept."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from textwrap import indent
from typing import Any

from cardinal.cards.config import config_schema, default_settings, parse_config
from cardinal.cards.jsontext import JsonText, Trail
from cardinal.cards.sources import read_control_file, write_file
from cardinal.cards.vocabulary import CONFIG_PATH
from cardinal.errors import CardinalError
from cardinal.workspace.text import Encoding, detect_encoding

AGENT_FILES = {
    "agents": "AGENTS.md",
    "claude": "CLAUDE.md",
    "copilot": ".github/copilot-instructions.md",
    "cursor": ".cursor/rules/llmnav.mdc",
}
SCHEMA_PATH = ".llmnav/schema/config.schema.json"
INSTRUCTIONS = """\
This repository describes its main code in cards: comments that open with `llmnav/1` and record a
role, invariants, effects and risks under a durable ID.

- To find code, run `cardinal query "what it does"` for cards, or `cardinal search` for any code.
- Before you change code that has a card, run `cardinal context ID`. Keep its invariants true.
- Change a card when the code's meaning changes, and keep its ID when the code moves.
- A card holds no paths, line numbers, callers or dates. They go stale, and tools can find them.
- When you have edited a card, run `cardinal format` and `cardinal check`.
"""
TASK: dict[str, Any] = {
    "label": "Cardinal: check cards",
    "type": "process",
    "command": "cardinal",
    "args": ["check", "--root", "${workspaceFolder}"],
    "group": "test",
    "presentation": {"reveal": "silent"},
    "problemMatcher": {
        "owner": "cardinal-check",
        "source": "cardinal",
        "fileLocation": ["relative", "${workspaceFolder}"],
        "pattern": {
            "regexp": r"^(.+?):(\d+):(\d+) (error|warning|info) ([A-Z]+\d*) (.+)$",
            "file": 1,
            "line": 2,
            "column": 3,
            "severity": 4,
            "code": 5,
            "message": 6,
        },
    },
}

# llmnav's own markers, so that its instructions are replaced and not contradicted.
_START, _END = "<!-- llmnav:start -->", "<!-- llmnav:end -->"
_CURSOR_HEAD = (
    "---\ndescription: How to read and keep this repository's cards\nalwaysApply: true\n---\n"
)
_SCRIPTS = {f"cards:{name}": f"cardinal {name}" for name in ("check", "format", "generate", "eval")}
# llmnav's defaults leave these in, and they can hold tens of thousands of files.
_ENVIRONMENTS = [".venv", "venv", ".tox", "__pycache__"]
_JSONC_EXTRAS = r'(?s)"(?:\\.|[^"\\])*+"|(//[^\n]*|/\*.*?\*/)'
_TRAILING_COMMA = r'"(?:\\.|[^"\\])*+"|(,)(?=\s*[]}])'


def initialize(
    root: Path,
    agents: Collection[str] = (),
    *,
    task: bool = False,
    package_scripts: bool = False,
    force: bool = False,
) -> list[str]:
    """Write the configuration and whatever else is asked for. Return the paths that changed.

    `agents` holds keys of `AGENT_FILES`. `force` refreshes the schema, and adds the starting keys
    that an existing configuration lacks.
    """
    schema = _dump(config_schema()) + "\n"
    updates: dict[str, Callable[[str], str]] = {
        CONFIG_PATH: lambda text: _with_settings(text, root) if force or not text else text,
        SCHEMA_PATH: lambda text: schema if force or not text else text,
        **dict.fromkeys((AGENT_FILES[agent] for agent in agents), _with_instructions),
    }
    if "cursor" in agents:
        updates[AGENT_FILES["cursor"]] = lambda text: _with_instructions(text or _CURSOR_HEAD)
    if task:
        updates[".vscode/tasks.json"] = _with_task
    if package_scripts:
        updates["package.json"] = _with_scripts

    # Everything is worked out first, so that a file that cannot be merged stops all the writes.
    changes = {}
    for path, update in updates.items():
        before = read_control_file(root, path) or ""
        try:
            after = update(before)
            if after != before:
                changes[path] = _encode_like(root / path, after)
        except ValueError as error:
            raise CardinalError(
                f"{path} cannot be merged, so nothing was written. {error}"
            ) from None
    for path, data in changes.items():
        write_file(root, path, data)
    return sorted(changes)


def with_listed(config: str, key: str, value: str) -> str:
    """The configuration's text with one more item in a list, which may be at its default."""
    config = config or "{}\n"
    if key in _read(config).value:
        return _append(config, (key,), [_dump(value)])
    return _add_keys(config, (), {key: [*default_settings()[key], value]})


def _encode_like(file: Path, text: str) -> bytes:
    """`text` in the encoding and line ends that `file` has now."""
    data = file.read_bytes() if file.exists() else b""
    encoding = detect_encoding(data) or Encoding()
    if "\r\n" in data[len(encoding.mark) :].decode(encoding.codec):
        text = text.replace("\n", "\r\n")
    return encoding.mark + text.encode(encoding.codec)


def _with_settings(text: str, root: Path) -> str:
    parse_config(text)
    defaults = default_settings()
    settings = {key: defaults[key] for key in ("$schema", "version", "sourceRoots")}
    settings["repositoryId"] = _repository_id(root)
    settings["excludeDirectories"] = [*defaults["excludeDirectories"], *_ENVIRONMENTS]
    return _add_keys(text or "{}\n", (), settings)


def _repository_id(root: Path) -> str:
    package = JsonText(read_control_file(root, "package.json") or "{}").value
    name = package.get("name") if isinstance(package, dict) else None
    name = name.rpartition("/")[2] if isinstance(name, str) else root.resolve().name
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
    return (slug if slug[:1].isalpha() else f"repo-{slug}")[:64].rstrip("-")


def _with_instructions(text: str) -> str:
    block = f"{_START}\n{INSTRUCTIONS}{_END}"
    start, end = text.find(_START), text.find(_END)
    if 0 <= start < end:
        return text[:start] + block + text[end + len(_END) :]
    if max(start, end) >= 0:
        raise ValueError(f"It needs both {_START} and {_END}, in that order, or neither.")
    gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return f"{text}{gap}## Cards\n\n{block}\n"


def _with_task(text: str) -> str:
    text = _add_keys(text if text.strip() else "{}\n", (), {"version": "2.0.0", "tasks": []})
    tasks = _read(text).value["tasks"]
    if not isinstance(tasks, list):
        raise ValueError('Its "tasks" must be an array.')
    if any(isinstance(task, dict) and task.get("label") == TASK["label"] for task in tasks):
        return text
    return _append(text, ("tasks",), [_dump(TASK)])


def _with_scripts(text: str) -> str:
    if not text:
        raise ValueError("There is no such file. Create it, or leave out --package-scripts.")
    return _add_keys(_add_keys(text, (), {"scripts": {}}), ("scripts",), _SCRIPTS)


def _add_keys(text: str, trail: Trail, keys: Mapping[str, object]) -> str:
    """Add the keys that the object at `trail` lacks."""
    held = _read(text).value
    for step in trail:
        held = held[step]
    if not isinstance(held, dict):
        raise ValueError(f"Its {trail[-1] if trail else 'top level'} must be an object.")
    members = [f"{_dump(key)}: {_dump(value)}" for key, value in keys.items() if key not in held]
    return _append(text, trail, members) if members else text


def _append(text: str, trail: Trail, members: list[str]) -> str:
    """Add to the end of the array or object at `trail`, as text, so that comments survive."""
    start, end = _read(text).extent(trail)
    bare = _blank(text, _JSONC_EXTRAS)
    last = start + len(bare[start : end - 1].rstrip())
    comma = "" if last == start + 1 or bare[last - 1] == "," else ","
    step = found[1] if (found := re.search(r'(?m)^([ \t]+)"', bare)) else "  "
    added = re.sub(r"(?m)^(?:  )+", lambda m: step * (len(m[0]) // 2), ",\n".join(members))
    lines = f"\n{indent(added, step * (len(trail) + 1))}\n{step * len(trail)}"
    return text[:last] + comma + text[last : end - 1].rstrip() + lines + text[end - 1 :]


def _read(text: str) -> JsonText:
    """Read JSON as VS Code does, with comments and trailing commas."""
    document = JsonText(_blank(_blank(text, _JSONC_EXTRAS), _TRAILING_COMMA))
    if document.fault:
        raise ValueError(f"Line {document.fault[1].line}: {document.fault[0]}")
    return document


def _blank(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda m: re.sub(r"[^\n]", " ", m[0]) if m[1] else m[0], text)


def _dump(value: object) -> str:
    return json.dumps(value, indent=2)
