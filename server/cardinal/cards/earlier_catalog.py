"""Catalogs whose manifest has no `declarationVersion` describe some declarations in other words.

They call a Python method a function, for one. That alone must not fail `generate --check`.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cardinal.cards.jsontext import to_json
from cardinal.cards.navigation.records import digest

DECLARATION_VERSION = 2

_WORDING = ("kind", "signature", "exported", "visibility", "receiver")
_LOCATED = ("cards.jsonl", "graph.json")


def in_stored_wording(folder: Path, files: Mapping[str, str]) -> Mapping[str, str]:
    """`files` as the release that wrote `folder` would have them, if that was an earlier one."""
    try:
        if "declarationVersion" in json.loads((folder / "manifest.json").read_bytes()):
            return files
        stored = map(json.loads, (folder / "cards.jsonl").read_bytes().splitlines())
        return _reworded(files, {row["id"]: row["location"] for row in stored})
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        # A missing or damaged catalog is simply stale.
        return files


def _reworded(files: Mapping[str, str], stored: Mapping[str, Any]) -> dict[str, str]:
    rows = [json.loads(line) for line in files["cards.jsonl"].split("\n") if line]
    graph, manifest = json.loads(files["graph.json"]), json.loads(files["manifest.json"])
    located = [(row["id"], row["location"]) for row in rows]
    located += [(node["semanticId"], node["location"]) for node in graph["nodes"]]
    for id, location in located:
        if location and id in stored and _is_same(location["signature"], stored[id]["signature"]):
            location.update({key: stored[id][key] for key in _WORDING})
    texts = {
        **files,
        "cards.jsonl": "".join(to_json(row, compact=True) for row in rows),
        "graph.json": to_json(graph),
    }
    del manifest["declarationVersion"]
    for path in manifest["files"]:
        if (name := path.rpartition("/")[2]) in _LOCATED:
            manifest["files"][path] = digest(texts[name])
    return {**texts, "manifest.json": to_json(manifest)}


def _is_same(signature: str | None, stored: str | None) -> bool:
    """One may go on further than the other, as `LIMIT = 3` does."""
    return bool(signature and stored and (signature in stored or stored in signature))
