"""The language server with one more request, `test/slow`, which lasts until a hover has ended.

Its clock moves only when that request says so, which makes the outcome independent of the machine.
"""

import asyncio
import sys
import threading

from cardinal.engine import Engine
from cardinal.lsp import main, turns

WAIT_SECONDS = 60
_ENDLESS = "WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up) SELECT n FROM up"


class WatchedCondition(threading.Condition):
    """Tells whether one thread is waiting for it."""

    def __init__(self):
        super().__init__()
        self.thread, self.is_awaited = None, threading.Event()

    def wait(self, timeout=None):
        if threading.current_thread() is not self.thread:
            return super().wait(timeout)
        self.is_awaited.set()
        try:
            return super().wait(timeout)
        finally:
            self.is_awaited.clear()


def create_server(root, create=main.create_server, hover=Engine.hover):
    server, now, rows, report = create(root), [0], [0], {}
    turns._NEW_SECONDS = 1000
    server._turns = turns.Turns(lambda: now[0])
    server._turns._ended = ended = WatchedCondition()

    def read_until_hovered(engine, tell):
        with engine.snapshot() as snapshot:
            now[0], ended.thread = 2000, threading.current_thread()
            tell()
            for _ in snapshot.db.execute(_ENDLESS):
                rows[0] += 1
                if report:
                    break
        return report

    @server.request("test/slow")
    async def slow(_):
        loop = asyncio.get_running_loop()

        def tell():
            loop.call_soon_threadsafe(server.protocol.notify, "test/isSlow", {})

        return await server.run(read_until_hovered, next(iter(server.folders)).engine, tell)

    def watched_hover(engine, cursor):
        stood_aside, before = ended.is_awaited.wait(WAIT_SECONDS), rows[0]
        found = hover(engine, cursor)
        report.update(stoodAside=stood_aside, rowsMeanwhile=rows[0] - before)
        return found

    Engine.hover = watched_hover
    return server


if __name__ == "__main__":
    main.create_server = create_server
    main.serve(sys.stdin.buffer, sys.stdout.buffer, None)
