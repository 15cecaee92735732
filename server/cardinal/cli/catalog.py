"""The commands, in the groups and the order in which help lists them."""

from __future__ import annotations

from typing import NamedTuple


class Command(NamedTuple):
    # Below `cardinal.cli`. It offers `add_arguments(parser)` and `run(args) -> int`.
    module: str
    summary: str
    # Whether it takes `--json`.
    reports: bool = True


GROUPS = {
    "Find code": {
        "search": Command("commands.search", "find code by describing it, or by name"),
        "grep": Command("commands.grep", "list every line that holds a text or a pattern"),
        "similar": Command("commands.similar", "find code like a definition or a file"),
        "sym": Command("commands.sym", "find definitions by their exact name"),
        "ctx": Command("commands.ctx", "pack what a task needs into a token budget"),
    },
    "See what depends on it": {
        "impact": Command("commands.impact", "show what a change reaches, and the tests to run"),
        "refs": Command("commands.refs", "list the uses of a definition"),
        "calls": Command("commands.calls", "list a definition's callers and callees"),
        "routes": Command("commands.routes", "list the URLs that are served, with their handlers"),
        "graph": Command("commands.graph", "print the imports between files, or their cycles"),
    },
    "Cards": {
        "check": Command("cards.check", "validate cards"),
        "format": Command("cards.format", "rewrite cards in their canonical form"),
        "init": Command("cards.init", "write the card configuration"),
        "query": Command("cards.query", "find cards"),
        "show": Command("cards.show", "print one card"),
        "context": Command("cards.context", "print a card and its neighbours"),
        "eval": Command("cards.eval", "measure recall on the repository's own queries"),
        "audit": Command("cards.audit", "rank the files that most deserve a card"),
        "generate": Command("cards.generate", "update the ID registry and write the catalogs"),
    },
    "The index": {
        "index": Command("commands.index", "bring the index up to date, vectors included"),
        "files": Command("commands.files", "list what is indexed, and why a file is not"),
        "status": Command("commands.status", "show the index's state and size"),
        "doctor": Command("commands.doctor", "check the installation, the settings and the index"),
        "stop": Command("commands.stop", "end the indexer"),
        "clean": Command("commands.clean", "delete indexes"),
    },
    "Editors, agents and shells": {
        "lsp": Command(
            "commands.lsp", "serve the Language Server Protocol on stdio", reports=False
        ),
        "mcp": Command("commands.mcp", "serve the Model Context Protocol on stdio", reports=False),
        "tools": Command("commands.tools", "print the agent tools as JSON Schema"),
        "bundle": Command("commands.bundle", "print the cacheable prompt prefix"),
        "completion": Command("commands.completion", "print a shell's completion script", False),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}


def overview() -> str:
    width = max(map(len, COMMANDS))
    return "\n\n".join(
        "\n".join([f"{title}:", *(f"  {n:{width}}  {c.summary}" for n, c in group.items())])
        for title, group in GROUPS.items()
    )
