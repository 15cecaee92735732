# llmnav/1 module
# id=cards.catalog
# role=Register new IDs and write committable catalogs of the cards.
# invariant=The same cards give the same bytes.
# invariant=The registry and the order only grow.
# effect=fs.write
# rel=policy>cards.check
# stability=contract
# /llmnav
"""Catalogs of the cards, to commit and to put before a model.

Their bytes depend on the cards and the hand-kept files alone: no time, no absolute path, no index.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardinal.cards.check import Report, check_deck
from cardinal.cards.deck import Deck
from cardinal.cards.earlier_catalog import DECLARATION_VERSION, in_stored_wording
from cardinal.cards.jsontext import JsonText, to_json
from cardinal.cards.model import Card
from cardinal.cards.navigation import records
from cardinal.cards.navigation.graph import CardGraph
from cardinal.cards.registry import record_line
from cardinal.cards.scaffold import INSTRUCTIONS
from cardinal.cards.sources import append_lines, read_control_file
from cardinal.cards.vocabulary import ORDER_PATH, REGISTRY_PATH
from cardinal.errors import CardinalError
from cardinal.workspace.paths import has_link

CATALOG_FOLDER = ".cardinal/catalog"
SCHEMA_VERSION = 1
_PACKAGE = {"package:agent-protocol": INSTRUCTIONS}


@dataclass(frozen=True, slots=True)
class CatalogUpdate:
    # Nothing is generated unless it is ok.
    report: Report
    # The files that were written or removed, or would be.
    changed: tuple[str, ...]


def generate(deck: Deck, *, write: bool = True, disabled: Collection[str] = ()) -> CatalogUpdate:
    """Register new IDs and bring the catalogs up to date."""
    report = check_deck(deck, disabled=disabled)
    if not report.ok:
        return CatalogUpdate(report, ())
    if has_link(deck.root, CATALOG_FOLDER):
        raise CardinalError(f"{CATALOG_FOLDER} lies behind a link. Make it a plain folder.")
    unordered = sorted(deck.by_id.keys() - _locked_order(deck))
    # In the order of the source, so that llmnav would write the same file.
    unregistered = [card.id for card in deck.cards if card.id not in deck.registry.records]
    additions = {ORDER_PATH: unordered, REGISTRY_PATH: list(map(record_line, unregistered))}

    files = catalog_files(deck)
    folder = deck.root / CATALOG_FOLDER
    stale = _stale(folder, in_stored_wording(folder, files)) and _stale(folder, files)
    grown = [path for path, added in additions.items() if added]
    if write:
        for path in grown:
            append_lines(deck.root, path, additions[path])
        if stale:
            _swap_in(folder, files)
    return CatalogUpdate(report, (*(f"{CATALOG_FOLDER}/{name}" for name in stale), *sorted(grown)))


def catalog_files(deck: Deck) -> dict[str, str]:
    """Each file's text, by its path in the catalog folder."""
    graph, cards = CardGraph(deck), _ordered_cards(deck)
    core, module_texts = _catalogs(deck, cards)
    head = _head(deck)
    graph_json = {
        "nodes": [records.node_json(graph.node(key)) for key in graph.keys],
        "edges": [records.edge_json(edge) for edge in graph.stated_edges],
    }
    rows = ({**records.fields_json(c), "location": records.location_json(c)} for c in cards)
    files = {
        "cards.jsonl": "".join(to_json(row, compact=True) for row in rows),
        "graph.json": to_json(head | graph_json),
        "repo-core.txt": core,
        **{f"modules/{name}.txt": text for name, text in module_texts.items()},
        "prompt-prefix.json": to_json(head | _bundle(_PACKAGE, core, module_texts)),
    }
    manifest = {
        "specVersion": "1",
        "declarationVersion": DECLARATION_VERSION,
        "cardCount": len(cards),
        "moduleCount": len(module_texts),
        "files": {f"{CATALOG_FOLDER}/{name}": records.digest(text) for name, text in files.items()},
    }
    return {**files, "manifest.json": to_json(head | manifest)}


def module_names(deck: Deck) -> list[str]:
    """The modules that have a catalog."""
    return list(_catalogs(deck, deck.by_id.values())[1])


def prompt_prefix(
    deck: Deck, package: Mapping[str, str], modules: Collection[str] | None = None
) -> dict[str, Any]:
    """As `prompt-prefix.json`, opening with the texts in `package`, by their partition IDs.

    `modules` chooses among `module_names`. None means all.
    """
    core, texts = _catalogs(deck, _ordered_cards(deck))
    chosen = {name: text for name, text in texts.items() if modules is None or name in modules}
    return _head(deck) | _bundle(package, core, chosen)


def _head(deck: Deck) -> dict[str, Any]:
    return {"schemaVersion": SCHEMA_VERSION, "repositoryId": deck.config.repository_id}


def _locked_order(deck: Deck) -> list[str]:
    lines = (read_control_file(deck.root, ORDER_PATH) or "").split("\n")
    return list(filter(None, map(str.strip, lines)))


def _ordered_cards(deck: Deck) -> list[Card]:
    """New cards come last, so that adding one leaves the start of each catalog as it was."""
    ids = dict.fromkeys([*_locked_order(deck), *sorted(deck.by_id)])
    return [deck.by_id[id] for id in ids if id in deck.by_id]


def _catalogs(deck: Deck, cards: Collection[Card]) -> tuple[str, dict[str, str]]:
    """The text of the repository's catalog, and of each module's."""
    config = deck.config
    modules: dict[str, list[Card]] = {}
    for card in cards:
        if card.stability in config.module_stabilities:
            modules.setdefault(".".join(card.id.split(".")[: config.module_depth]), []).append(card)
    core = [card for card in cards if card.stability in config.repository_stabilities]
    texts = {name: _catalog_text(deck, name, modules[name]) for name in sorted(modules)}
    return _catalog_text(deck, "repository", core), texts


def _catalog_text(deck: Deck, name: str, cards: Sequence[Card]) -> str:
    head = (
        f"llmnav-catalog/1 repository={deck.config.repository_id} catalog={name}\n"
        "`cardinal show ID` gives a card's current path and signature."
    )
    return "\n\n".join([head, *map(records.meaning_text, cards)]) + "\n"


def _bundle(package: Mapping[str, str], core: str, modules: Mapping[str, str]) -> dict[str, Any]:
    """Prompt parts from the least to the most changeable, so that a cached prefix lasts."""
    base = {**package, "repository:core": core}
    by_module = {f"module:{name}": text for name, text in modules.items()}
    partitions = [
        {
            "id": id,
            "cacheScope": id.partition(":")[0],
            "cacheBoundaryAfter": True,
            "contentType": _content_type(text) if id in package else "text/plain",
            "content": text,
            "contentHash": records.digest(text),
            "estimatedTokens": records.estimate_tokens(text),
        }
        for id, text in (base | by_module).items()
    ]
    assembly = {
        "basePartitionIds": list(base),
        "modulePartitionIds": list(by_module),
        "volatileContextAfter": True,
    }
    bundle_hash = records.digest(to_json(partitions))
    return {"assembly": assembly, "partitions": partitions, "bundleHash": bundle_hash}


def _content_type(text: str) -> str:
    return "text/markdown" if JsonText(text).fault else "application/json"


def _stale(folder: Path, files: Mapping[str, str]) -> list[str]:
    found = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if not p.is_dir()}

    def is_current(name: str) -> bool:
        if name not in files or name not in found or not found[name].is_file():
            return False
        # git may check text out with CRLF.
        return found[name].read_bytes().replace(b"\r\n", b"\n") == _encode(files[name])

    return sorted(name for name in found.keys() | files.keys() if not is_current(name))


def _swap_in(folder: Path, files: Mapping[str, str]) -> None:
    """Build beside `folder` and rename, so that no reader sees old and new files mixed."""
    draft, former = (folder.with_name(f".catalog-{os.urandom(6).hex()}") for _ in range(2))
    try:
        for name, text in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(_encode(text))
        if folder.is_dir():
            folder.rename(former)
        draft.rename(folder)
    except OSError as error:
        raise CardinalError(f"{CATALOG_FOLDER} cannot be written: {error.strerror}.") from error
    finally:
        if former.exists() and not folder.exists():
            former.rename(folder)
        for leftover in (draft, former):
            shutil.rmtree(leftover, ignore_errors=True)


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "replace")
