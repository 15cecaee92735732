from cardinal.languages.python.resolver import PythonResolver
from cardinal.workers.worker import WorkerError
from tests.graph.support import Index, InlinePool

FILES = {"tax.py": "def rate(): ...", "cart.py": "from tax import *\nrate()"}


def test_a_resolver_that_crashes_is_remembered_until_the_file_links(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(PythonResolver, "free_name", lambda *_: 1 / 0)
        index = Index(tmp_path, FILES)
        assert index.graph().link_failures() == ["cart.py"]
        assert index.graph({"new.py": "unknown()"}).link_failures() == ["cart.py", "new.py"]
    assert index.change({"cart.py": FILES["cart.py"] + "\n"}).link_failures() == []


def test_so_is_a_worker_that_dies(tmp_path):
    class Dying(InlinePool):
        def map(self, function, items, *_):
            died = WorkerError("died")
            return [(i, died if i.file.path == "cart.py" else function(i)) for i in items]

    assert Index(tmp_path, FILES, Dying()).graph().link_failures() == ["cart.py"]
