import threading

from cardinal.lazy import lazy


class Request:
    def __init__(self, work):
        self._work = work

    @lazy
    def answer(self):
        return self._work()


def test_it_is_computed_once():
    request = Request(object)
    assert request.answer is request.answer


def test_a_slow_object_does_not_hold_up_another():
    began, overtaken = threading.Event(), threading.Event()
    slow = Request(lambda: began.set() or overtaken.wait(30))
    thread = threading.Thread(target=lambda: slow.answer)
    thread.start()
    began.wait()
    assert Request(overtaken.set).answer is None
    thread.join()
    assert slow.answer
