"""Links between pages."""

import re
from collections import Counter
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tests.docs.pages import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def parse(file):
    return MarkdownIt().enable("table").parse(file.read_text("utf-8"))


def links_in(file):
    """Each as a file and an anchor, which may be ""."""
    for block in parse(file):
        for token in block.children or ():
            address = token.attrs.get("href") or token.attrs.get("src")
            if address and not re.match(r"\w+:", address):
                path, _, anchor = unquote(address).partition("#")
                yield (file.parent / path).resolve() if path else file, anchor


def anchors_in(file):
    """As GitHub and VS Code name them."""
    tokens = parse(file)
    titles = (
        "".join(child.content for child in tokens[at + 1].children)
        for at, token in enumerate(tokens)
        if token.type == "heading_open"
    )
    slugs = Counter(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_to_a_file_and_a_heading(file):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links_in(file)
        if not target.exists() or (anchor and anchor not in anchors_in(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    assert not set(PAGES[1:]) - {target for target, _ in links_in(PAGES[0])}
