import asyncio
import sys
import threading
from contextlib import closing
from pathlib import Path

from cardinal.engine.cancelling import cancellable
from cardinal.engine.queries.cards.live import LiveCards
from cardinal.lsp import turns
from cardinal.lsp.turns import Turns
from cardinal.workspace.view import FileView
from tests.lsp.editor import WAIT_SECONDS, editor_on
from tests.support import write_files


def test_a_slow_request_waits_until_a_new_one_has_ended(monkeypatch):
    monkeypatch.setattr(turns, "_NEW_SECONDS", 1000)
    now, order, looked = [0], [], threading.Event()

    def clock():
        if threading.current_thread() is not threading.main_thread():
            looked.set()
        return now[0]

    requests = Turns(clock)
    with requests.taking() as slow_gives_way:
        slow = threading.Thread(target=lambda: (slow_gives_way(), order.append("slow")))
        now[0] = 2000
        with requests.taking() as new_gives_way:
            slow.start()
            looked.wait()
            new_gives_way()
            slow.join(0.05)
            order.append("new")
        slow.join()
    assert order == ["new", "slow"]


def test_slow_requests_do_not_wait_for_each_other(monkeypatch):
    monkeypatch.setattr(turns, "_NEW_SECONDS", 1000)
    now = [0]
    requests = Turns(lambda: now[0])
    with requests.taking() as first, requests.taking() as second:
        now[0] = 2000
        threads = [threading.Thread(target=each, daemon=True) for each in (first, second)]
        for thread in threads:
            thread.start()
            thread.join(60)
        assert not any(thread.is_alive() for thread in threads)


def test_a_request_that_is_still_new_stands_aside_only_for_later_ones():
    now = [0]
    requests = Turns(lambda: now[0])
    waits = []
    requests._ended.wait_for = lambda *_: waits.append(now[0])
    with requests.taking() as first:
        now[0] = 0.01
        with requests.taking() as second:
            first()
            now[0] = 0.1
            second()
            assert waits == []
            first()
            assert waits == [0.1]


async def test_a_slow_request_reads_nothing_while_a_client_hovers(tmp_path):
    root = write_files(
        tmp_path, {"tax.py": "def rate(): ...\n", "cart.py": "from tax import rate\n"}
    )
    command = sys.executable, "-I", str(Path(__file__).with_name("slow_server.py"))
    async with editor_on(root, command=command) as editor:
        is_slow = asyncio.Event()
        editor.client.feature("test/isSlow")(lambda *_: is_slow.set())
        await editor.until_ready()
        slow = asyncio.create_task(editor.request("test/slow"))
        await asyncio.wait_for(is_slow.wait(), WAIT_SECONDS)
        assert "cart" in await editor.hover("tax.py", 0, 5)
        assert await slow == {"stoodAside": True, "rowsMeanwhile": 0}


def test_reading_the_cards_can_stand_aside_before_each_file(tmp_path):
    root, checks = write_files(tmp_path, {f"m{n}.py": "x = 1\n" for n in range(5)}), []
    cards = LiveCards(FileView(root), lambda _: None)
    with closing(cards), cancellable(lambda: checks.append(True)):
        cards.load(None)
    assert len(checks) == 5
