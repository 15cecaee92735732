"""Feed pygls from stdin. Its own reader goes to a thread and back three times for each message."""

from __future__ import annotations

import asyncio
import os
import threading
from contextlib import suppress
from typing import BinaryIO

from pygls.io_ import StdoutWriter, run_async

from cardinal.lsp.server import Server

_CHUNK_BYTES = 65_536


class _Stream(asyncio.StreamReader):
    async def readexactly(self, n: int) -> bytes:
        # Lets the last message's handler begin before the next message changes a document.
        await asyncio.sleep(0)
        return await super().readexactly(n)


async def listen(server: Server, reader: BinaryIO, writer: BinaryIO) -> None:
    """Returns when the input ends."""
    loop, stream = asyncio.get_running_loop(), _Stream()

    def pump() -> None:
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError):
                while data := os.read(reader.fileno(), _CHUNK_BYTES):
                    loop.call_soon_threadsafe(stream.feed_data, data)
            loop.call_soon_threadsafe(stream.feed_eof)

    # A thread, because Windows cannot poll an ordinary pipe.
    threading.Thread(target=pump, daemon=True).start()
    server.protocol.set_writer(StdoutWriter(writer))
    # The input may end inside a message, or hold an endless header.
    with suppress(asyncio.IncompleteReadError, ValueError):
        await run_async(
            threading.Event(), stream, server.protocol, error_handler=server.report_server_error
        )
