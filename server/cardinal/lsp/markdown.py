"""Put a project's text into Markdown so that it stays text."""

from __future__ import annotations

import re

_SPECIAL = re.compile(r"[\\`*_{}\[\]<>()#+!|~&$@:]|^[-=]|(?<=www)\.")
_LIST_NUMBER = re.compile(r"^(\d+)\.")
_BREAKS = re.compile("[\x00-\x20\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def escape(text: str) -> str:
    """One line of literal text."""
    escaped = _SPECIAL.sub(r"\\\g<0>", _BREAKS.sub(" ", text).strip())
    return _LIST_NUMBER.sub(r"\1\\.", escaped)


def code(text: str) -> str:
    text = _BREAKS.sub(" ", text).strip()
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def link(label: str, uri: str, line: int | None = None, tip: str = "") -> str:
    """`uri` is percent-encoded, as `Folder.uri_of` gives it. `line` is 1-based."""
    title = ' "{}"'.format(escape(tip).replace('"', "'")) if tip else ""
    return f"[{escape(label)}]({uri}{f'#L{line}' if line else ''}{title})"


def to_plain(text: str) -> str:
    """For a client that would show the Markdown as it is."""
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            """By default, a link to a file is left as it was written."""
            return True

    blocks = []
    for block in Parser().parse(text):
        if block.type == "inline":
            parts = block.children or ()
            blocks.append("".join("\n" if "break" in each.type else each.content for each in parts))
    return "\n".join(blocks)
