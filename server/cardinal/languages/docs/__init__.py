"""Markdown and reStructuredText."""

from cardinal.languages.record import Claim, Language

# Many Sphinx projects keep their pages in `.txt` files.
_RST_MARK = r"\n\.\. (?:[\w:-]+::|_[^\n:]+:)|:\w+:`|``\w|\n[=~^]{4,}(?:\n|$)"

MARKDOWN = Language(
    "markdown",
    endings=(".md", ".markdown", ".mdx"),
    sections="cardinal.languages.docs.sections:markdown_outline",
    family="docs",
)
RST = Language(
    "rst",
    endings=(".rst",),
    claim=Claim(".txt", _RST_MARK),
    sections="cardinal.languages.docs.sections:rst_outline",
    family="docs",
)
LANGUAGES = (MARKDOWN, RST)
