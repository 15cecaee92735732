"""`cardinal/context`: what a task needs, as Markdown for a prompt."""

from __future__ import annotations

from collections import Counter
from typing import Any

from cardinal.engine import DEFAULT_BUDGET, MAX_BUDGET, check_query, count_tokens
from cardinal.errors import CardinalError
from cardinal.lsp import markdown
from cardinal.lsp.folders import Folder, joined_gaps
from cardinal.lsp.params import Params
from cardinal.lsp.server import Server

# Folders share the budget as they share this many of the best hits.
_DECIDING_HITS = 10
_LEAST_SHARE_TOKENS = 300


def register(server: Server) -> None:
    @server.request("cardinal/context")
    async def context(values: Any) -> dict[str, Any]:
        params = Params(values)
        task = params.text("task")
        budget = params.whole("budget", 1, MAX_BUDGET, DEFAULT_BUDGET)
        check_query(task)
        return await server.run(_reply, list(server.folders), task, budget)


def _reply(folders: list[Folder], task: str, budget: int) -> dict[str, Any]:
    if not folders:
        raise CardinalError("Open a folder to gather context from it.")
    text, contexts = "", []
    for folder, share in _shares([f for f in folders if f.engine] or folders[:1], task, budget):
        title = f"# {markdown.code(folder.name)}\n\n" if len(folders) > 1 else ""
        title = f"\n{title}" if text else title
        room = max(1, share - count_tokens(title))
        contexts.append(folder.require_engine().context(task, room))
        text += title + contexts[-1].text
    gaps = joined_gaps(folders, contexts).gaps_json()
    return {
        "markdown": text,
        "tokens": count_tokens(text),
        "parts": sum(len(each.parts) for each in contexts),
        "weak": all(each.weak for each in contexts if each.parts),
        "gaps": gaps,
    }


def _shares(folders: list[Folder], task: str, budget: int) -> list[tuple[Folder, int]]:
    """The folder with the best hit comes first, and takes what is too little to be of use."""
    if len(folders) == 1:
        return [(folders[0], budget)]
    scores = [
        (hit.score, folder)
        for folder in folders
        for hit in folder.require_engine().search(task, _DECIDING_HITS).hits
    ]
    best = sorted(scores, key=lambda pair: -pair[0])[:_DECIDING_HITS]
    (first, _), *others = Counter([folder for _, folder in best] or folders[:1]).items()
    spare = budget - _LEAST_SHARE_TOKENS
    shares = [(folder, spare * hits // len(best)) for folder, hits in others]
    shares = [(folder, share) for folder, share in shares if share >= _LEAST_SHARE_TOKENS]
    return [(first, budget - sum(share for _, share in shares)), *shares]
