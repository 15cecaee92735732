"""A file with an impossible name spoils no answer about the others."""

import sys

import pytest

from tests.support import commit_all, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")


def test_a_diff_leaves_out_a_name_that_is_not_utf8(open_engine):
    engine = open_engine({"a.py": "def alpha(): ...\n", "old\udce9.py": "x = 1\n"})
    commit_all(engine.root)
    write_files(engine.root, {"a.py": "def alpha(): 1\n", "old\udce9.py": "", "new\udce9.py": ""})
    engine.catch_up("links")
    assert [change.target.path for change in engine.diff_impact().changes] == ["a.py"]


@pytest.mark.parametrize("name", ["caf\udce9.py", "x" * 300 + ".py", "é" * 200 + ".py"], ids=len)
def test_an_open_file_of_such_a_name(open_engine, name):
    engine = open_engine({"a.py": "def alpha(): ...\n", "b.py": "from a import alpha\n"})
    engine.view.set_text(name, "def beta(): ...\n")
    assert engine.search("alpha").hits[0].path == "a.py"
    assert [use.path for use in engine.references("alpha").uses] == ["b.py"]
