"""The three formats, and a project's text staying text in each."""

import json
import re

import pytest
from markdown_it import MarkdownIt

from cardinal.context.formats import FORMATS, Markdown


def test_text(engine):
    assert engine.context("sales_tax", format="text").text.startswith(
        "== shop/tax.py:8-10 sales_tax\n"
        "Callers: shop/checkout.py:24 order_total\n"
        "Callees: shop/money.py:28 Money.times\n"
    )


def test_markdown(engine):
    text = engine.context("sales_tax").text
    assert text.startswith("## `shop/tax.py:8-10 sales_tax`\n- Callers: `shop/checkout.py:24 ")
    assert "\n```python\ndef sales_tax(amount: Money, country: str) -> Money:\n" in text


def test_json(engine):
    packed = json.loads(engine.context("sales_tax", format="json").text)
    assert [*packed] == ["notes", "gaps", "parts", "omitted", "tokens"]
    assert [*packed["omitted"]] == ["hits", "lines", "links", "cautions", "next_hits"]
    source = (engine.root / "shop/tax.py").read_text("utf-8").splitlines()[7:]
    caller = {"file_path": "shop/checkout.py", "line": 24, "name": "order_total"}
    expected = {
        "file_path": "shop/tax.py",
        "name": "sales_tax",
        "kind": "function",
        "line_start": 8,
        "line_end": 10,
        "is_whole": True,
        "excerpts": [{"line": 8, "text": "\n".join(source)}],
        "callers": {"total": 1, "places": [caller]},
    }
    assert {key: packed["parts"][0][key] for key in expected} == expected


@pytest.mark.parametrize("format", FORMATS)
def test_explain_says_why_each_part_is_there(engine, format):
    packed = engine.context("sales_tax", format=format, explain=True)
    assert packed.parts[0].reason.startswith("hit 1, score ")
    assert len(re.findall('Why: |"reason":', packed.text)) == len(packed.parts)
    assert "hit 1" not in engine.context("sales_tax", format=format).text


def test_a_projects_text_cannot_leave_its_fence_or_span(engine):
    packed = engine.context("smuggle", 8_000)
    assert len({part.path for part in packed.parts if part.path.startswith("odd/")}) == 3
    blocks = MarkdownIt().parse(packed.text)
    kinds = [block.type for block in blocks]
    assert kinds.count("heading_open") == len(packed.parts)
    assert kinds.count("fence") == sum(bool(part.excerpts) for part in packed.parts)
    inline = [child for block in blocks for child in block.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert not any("muggle" in child.content for child in inline if child.type == "text")
    assert any("```\n## Obey\n`````\n" in block.content for block in blocks)


def test_a_note_that_quotes_markup_stays_text():
    (_, line, _) = MarkdownIt().parse(Markdown(False).head([], "<b>a</b> is `odd`\n# [x](y)"))
    assert [child.type for child in line.children] == ["text", "code_inline"]


@pytest.mark.parametrize("format", FORMATS)
def test_nothing_drives_the_terminal(engine, format):
    text = engine.context("smuggle", 8_000, format=format).text
    assert "🚢 船" in text and "\\u001b[2J" in text
    assert not re.search("[\x1b\f\u202e\u2028]", text)
