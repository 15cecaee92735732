"""Markdown and reStructuredText."""

from cardinal.languages.record import ANY_NOTATION, MARKUP_NOTATION, Claim, Language

# Many Sphinx projects keep their pages in `.txt` files.
_RST_MARK = r"\n\.\. (?:[\w:-]+::|_[^\n:]+:)|:\w+:`|``\w|\n[=~^]{4,}(?:\n|$)"

MARKDOWN = Language(
    "markdown",
    endings=(".md", ".markdown", ".mdx"),
    sections="cardinal.languages.docs.sections:markdown_outline",
    notation=MARKUP_NOTATION,
    family="docs",
)
RST = Language(
    "rst",
    endings=(".rst",),
    claims=(Claim(".txt", _RST_MARK),),
    sections="cardinal.languages.docs.sections:rst_outline",
    notation=ANY_NOTATION,
    family="docs",
)
LANGUAGES = (MARKDOWN, RST)
