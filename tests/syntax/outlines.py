"""Outline a snippet, and check what holds for every outline."""

from textwrap import dedent

from cardinal.syntax.outline import outline
from cardinal.syntax.parse import parse


def outline_of(path, source):
    text = dedent(source).lstrip("\n")
    result = outline(path, text, parse(path, text))
    line_count = text.count("\n") + 1
    for position, each in enumerate(result.definitions):
        assert 1 <= each.lead_line <= each.start_line <= each.name_line <= each.end_line
        assert each.end_line <= line_count
        assert each.parent is None or each.parent < position
        assert "\n" not in each.qualified_name + each.signature
    return result


def listed(path, source):
    """One line for each definition: its kind and qualified name, and `(private)` if it is."""
    return [
        f"{each.kind} {each.qualified_name}" + ("" if each.public else " (private)")
        for each in outline_of(path, source).definitions
    ]


def find(path, source, qualified_name):
    definitions = outline_of(path, source).definitions
    return next(each for each in definitions if each.qualified_name == qualified_name)
