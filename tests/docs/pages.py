"""Read the documentation's tables, sections and code blocks."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SERVER = ROOT / "server/cardinal"


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def section(text, title):
    """Up to the next heading of the same or a higher level."""
    heading = re.search(rf"^(#+) {re.escape(title)}$", text, re.M)
    assert heading, f"There is no section {title!r}."
    return re.split(rf"^#{{1,{len(heading[1])}}} ", text[heading.end() :], flags=re.M)[0]


def rows(text):
    """The cells of the first table's body."""
    table = re.search(r"(^\|.*\n)+", text, re.M)[0].splitlines()
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in table[2:]]


def spans(text):
    return re.findall(r"`([^`\n]+)`", text)


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.M | re.S)


def sources(folder):
    return "\n".join(file.read_text("utf-8") for file in sorted(folder.rglob("*.py")))
