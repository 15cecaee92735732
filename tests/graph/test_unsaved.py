"""A buffer's changes reach the saved files that they affect."""

from tests.graph.support import Index


def users(graph, path, name):
    return graph.dependents(graph.target(path, name)).files


def test_a_function_that_is_only_in_a_buffer_has_its_uses_in_saved_files(tmp_path):
    index = Index(tmp_path, {"tax.py": "", "cart.py": "import tax\ndef total(): tax.rate()"})
    graph = index.graph({"tax.py": "def rate(): ..."})
    assert users(graph, "tax.py", "rate") == ("cart.py",)
    assert not graph.awaits_save


def test_so_has_one_in_a_file_that_was_never_saved(tmp_path):
    index = Index(tmp_path, {"cart.py": "from tax import rate\nrate()"})
    assert users(index.graph({"tax.py": "def rate(): ..."}), "tax.py", "rate") == ("cart.py",)


def test_a_changed_result_type_moves_the_calls_on_it(tmp_path):
    classes = "class A:\n  def go(self): ...\nclass B:\n  def go(self): ...\n"
    files = {"m.py": classes + "def make(): return A()", "use.py": "import m\nm.make().go()"}
    graph = Index(tmp_path, files).graph({"m.py": classes + "def make(): return B()"})
    assert (users(graph, "m.py", "A.go"), users(graph, "m.py", "B.go")) == ((), ("use.py",))


def test_the_graph_says_when_too_many_files_are_affected_to_link_them_all(tmp_path):
    files = {f"f{n}.py": "import tax\ntax.rate()" for n in range(90)} | {"tax.py": ""}
    assert Index(tmp_path, files).graph({"tax.py": "def rate(): ..."}).awaits_save
