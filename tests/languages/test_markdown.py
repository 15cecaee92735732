import pytest

from cardinal.languages.docs.citations import mentions
from cardinal.languages.docs.markdown import read_blocks


def titles(text):
    return [heading.title for heading in read_blocks(text.split("\n")).headings]


def cited(text):
    return [mention.text for mention in mentions("markdown", text.split("\n"))]


@pytest.mark.parametrize(
    "block",
    [
        "A fence starts with:\n\n    ```\n",
        "- An item\n  ```\n  never closed\n",
        "> ```\n> never closed\n",
        "> # Quoted\n",
        "<details>\n```sh\n\n# comment\n```\n</details>\n",
        "<pre>\n# comment\n</pre>\n",
        "| a |\n---\n",
        "<div align=center>",
    ],
)
def test_a_block_neither_hides_nor_invents_a_heading(block):
    assert titles(f"# Guide\n\n{block}\n## Mooring\n") == ["Guide", "Mooring"]


def test_code_cites_nothing_but_indented_prose_does():
    assert cited("Run:\n\n    echo `date`\n\n- Item\n\n    Use `moor`.") == ["moor"]
    assert cited("Berth\n:   A place.\n\n    Use `moor`.") == ["moor"]
    assert cited("!!! note\n\n    Use `moor`.\n\n    ```sh\n    echo `date`\n    ```") == ["moor"]


def test_quotes_that_would_take_quadratic_time_are_cut_short():
    assert titles("# Guide\n" + "> ```\nx\n" * 2000 + "# End") == ["Guide"]
