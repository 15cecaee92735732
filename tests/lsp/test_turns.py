import threading

from cardinal.lsp import turns
from cardinal.lsp.turns import Turns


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
