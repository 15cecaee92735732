import base64
import json
import random

import pytest

from cardinal.analysis.source import FileText, analyse
from cardinal.languages.notebook.cells import strip
from cardinal.store.database import transaction
from cardinal.store.files import save_file
from cardinal.store.text_index import TextChanges
from cardinal.syntax.cell_positions import cell_at
from cardinal.syntax.outline import outline
from cardinal.syntax.parse import parse
from cardinal.workspace.screening import read_source, reason_from_name, screen
from tests.graph.support import Index

PLOT = base64.b64encode(random.Random(1).randbytes(30_000)).decode()
OUTPUTS = [{"data": {"image/png": PLOT, "text/plain": ["leaked"]}, "source": ["leaked"]}]


def notebook(*sources, language="python", split=True, **options):
    cells = [
        {
            "cell_type": "markdown" if source.startswith("# ") else "code",
            "metadata": {"tags": ["leaked"]},
            "outputs": OUTPUTS,
            "source": source.splitlines(keepends=True) if split else source,
        }
        for source in sources
    ]
    data = {"cells": cells, "metadata": {"kernelspec": {"language": language}}}
    return json.dumps(data, **{"indent": 1, "ensure_ascii": False, **options})


def names(text):
    text = screen("a.ipynb", text)
    return [each.name for each in outline("a.ipynb", text, parse("a.ipynb", text)).definitions]


def test_only_the_cells_are_read_and_they_keep_their_places(tmp_path):
    written = notebook("# Tides", 'x = "é"\nprint(x)')
    (tmp_path / "a.ipynb").write_text(written, encoding="utf-8")
    text = read_source(tmp_path, "a.ipynb")
    assert "leaked" not in text and PLOT[:20] not in text and strip(text) == text
    kept = [(at, line) for at, line in enumerate(text.split("\n")) if '"' in line]
    assert len(kept) == 3
    assert all(written.split("\n")[at].startswith(line) for at, line in kept)


def test_outputs_do_not_make_a_notebook_oversized():
    assert reason_from_name("a.ipynb", 20_000_000, 1_500_000) is None
    assert reason_from_name("a.py", 20_000_000, 1_500_000).startswith("oversized")


@pytest.mark.parametrize("options", [{}, {"split": False}, {"ensure_ascii": True}])
def test_a_notebook_uses_code_at_the_files_lines_and_columns(tmp_path, options):
    written = notebook(
        "%matplotlib inline\n!pip install \\\n  load\nfrom tides import load",
        "%%bash\nload --all",
        'files = !ls\nload?\nfor each in files:\n\t!rm load\n\tprint("é🌊", load())',
        "%%time\n%timeit -n 3 load()",
        **options,
    )
    (tmp_path / "a.ipynb").write_text(written, encoding="utf-8")
    index = Index(tmp_path, {"tides.py": "def load(): ..."})
    analysis = analyse(FileText("a.ipynb", read_source(tmp_path, "a.ipynb")))
    with transaction(index.db):
        save_file(index.db, TextChanges(), "a.ipynb", "", "", analysis)
    graph = index.change({})
    uses = [use for use in graph.uses(graph.target("tides.py", "load")) if use.grade == "certain"]
    lines = written.split("\n")
    assert [lines[use.line - 1][use.column : use.end_column + 2] for use in uses] == [
        'load"',
        "load()",
        "load()",
    ]


def test_each_cell_is_searched_by_itself():
    written = notebook("# Tides", "print(1)", "def smooth():\n    pass", "print(2)")
    assert names(written) == ["", "", "smooth", ""]


def test_a_notebook_of_one_line_is_not_minified():
    assert "smooth" in names(notebook("x = 1\n" * 2000, "def smooth():\n    pass", indent=None))


def test_another_kernels_cells_are_only_text():
    assert names(notebook("def smooth():\n    pass", language="R")) == [""]


def test_a_broken_notebook_gives_the_cells_before_the_break_and_no_output():
    written = notebook("def smooth():\n    pass", "print(1)")
    broken = written[: written.rindex(PLOT) + 100]
    assert names(broken) == ["smooth"] and PLOT[:20] not in screen("a.ipynb", broken)
    assert screen("a.ipynb", "version https://git-lfs.github.com/spec/v1") == ""


@pytest.mark.parametrize("options", [{}, {"split": False}, {"indent": None}])
def test_a_place_in_the_file_has_its_place_in_a_cell(options):
    text = screen("a.ipynb", notebook("# Tides", "", 'a = 1\nprint("é", smooth)', **options))
    before = text[: text.index("smooth")]
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2])
    assert cell_at("a.ipynb", text, line, column) == (3, 2, 11, 'print("é", smooth)')
