"""Assemble the language server and run it until the client leaves."""

from __future__ import annotations

import asyncio
import gc
import logging
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from cardinal.lsp import (
    cards,
    context,
    graph,
    grep,
    hover,
    lifecycle,
    providers,
    references,
    search,
    status,
)
from cardinal.lsp.server import Server
from cardinal.lsp.stdio import listen

_CLIENT_CHECK_SECONDS = 3.0


def create_server(root: Path | None = None) -> Server:
    server = Server()
    lifecycle.register(server, root)
    for feature in (status, search, grep, context, hover, references, graph, cards, providers):
        feature.register(server)
    return server


def serve(reader: BinaryIO, writer: BinaryIO, root: Path | None) -> NoReturn:
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s", level=logging.WARNING)
    # pygls logs a traceback for every refused request. `Server` logs the real failures.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # An answer makes thousands of short-lived objects and few cycles.
    gc.set_threshold(20_000)
    # Until a slow request next stands aside, it must hand over to the event loop quickly.
    sys.setswitchinterval(0.001)
    server = create_server(root)
    watches: list[Any] = []

    def watch_client(_: object) -> None:
        if server.process_id and not watches:
            watches.append(server.spawn(_watch_client(server, server.process_id)))

    server.listeners.folder_added.append(watch_client)
    with suppress(BrokenPipeError, KeyboardInterrupt, SystemExit):
        asyncio.run(listen(server, reader, writer))
    _exit(server)


async def _watch_client(server: Server, pid: int) -> None:
    """A crashed editor's other children can keep our stdin open."""
    import psutil

    # A client in another container has a process ID that means nothing here.
    if psutil.pid_exists(pid):
        while psutil.pid_exists(pid):
            await asyncio.sleep(_CLIENT_CHECK_SECONDS)
        _exit(server)


def _exit(server: Server) -> NoReturn:
    for folder in server.folders:
        folder.close()
    # Request threads may still be running, and nobody wants their answers. Workers end with us.
    os._exit(0 if server.protocol.is_shut_down else 1)
