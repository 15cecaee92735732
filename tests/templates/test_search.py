"""Templates and notebooks as search and the graph's statistics see them."""

import pytest

from cardinal.syntax.outline import outline
from cardinal.syntax.parse import parse
from tests.graph.support import Index
from tests.support import run, write_files
from tests.templates.test_notebooks import PLOT, notebook


@pytest.mark.parametrize(
    "path", ["a.erb", "a.haml", "a.twig", "a.blade.php", "a.cshtml", "templates/a.html"]
)
def test_markup_is_split_as_plain_text_is(path):
    text = "# Cart\n" + "<p>{{ a }} <%= b %> @c</p>\n* d\n\n" * 50
    assert outline(path, text, parse(path, text)) == outline("a.unknown", text, None)


def test_templates_do_not_raise_the_threshold_for_core(tmp_path):
    files = {f"templates/{number}.html": "{% if a %}" for number in range(130)}
    index = Index(tmp_path, {"a.py": "", **files})
    assert index.db.execute("SELECT sources, core_threshold FROM link_summary").fetchone() == (
        1,
        10,
    )


def test_a_notebooks_result_has_its_cell_and_none_of_its_outputs(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_MODEL", "none")
    written = notebook("# Tides", "import os\n\ndef smooth_readings(window):\n    return window")
    write_files(tmp_path, {"study.ipynb": written, "templates/a.html": "{% if a %}harbour"})

    best = run(tmp_path, "search", "smooth_readings", "--json").json["results"][0]
    assert (best["file_path"], best["cell"], best["cell_line"]) == ("study.ipynb", 2, 3)
    assert "def smooth_readings" in written.split("\n")[best["line_start"] - 1]
    assert run(tmp_path, "search", '"leaked"', "--json").json["results"] == []
    packed = run(tmp_path, "ctx", "smooth readings of tides").out
    assert "return window" in packed and PLOT[:20] not in packed and "leaked" not in packed
    found = run(tmp_path, "search", "harbour lang:html", "--json").json["results"]
    assert {each["language"] for each in found} == {"jinja"}
