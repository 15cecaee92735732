"""Every cutter ends and stays within the file, whatever the text."""

import random

import pytest

from cardinal.analysis.source import FileText, analyse_buffer
from cardinal.languages.notebook.cells import strip

PATHS = [
    *(f"a.{ending}" for ending in ("vue", "svelte", "astro", "erb", "haml", "slim", "ejs")),
    *("a.blade.php", "a.twig", "a.j2", "a.cshtml", "a.razor", "a.component.html", "a.ipynb"),
    *("a.ts", "a.html"),
]
BITS = [
    *"<>{}()[]\"'`\\@#%=-:;,.|!/* \n\té🌊",
    *("<a", "<A b", "</a>", "/>", "<script>", "</script>", "<template>", "<!--", "-->", "<x-a"),
    *("{{", "}}", "{%", "%}", "{#", "<%", "%>", "{!!", "${", "#{", "~{", "<?php", "@*", "@:", "@<"),
    *(' v-for="', " in ", " of ", " as ", " #a=", " *a=", " [a]=", " (a)=", " :a=", " let:a", "b"),
    *("{#each ", "{#if ", "{:then ", "{/each}", "{#snippet ", "@if (", "@for (", "@let a =", "do"),
    *("@code {", "@model ", "@using ", "@php", "@include(", "@use(", "{% macro a", "{% load a"),
    *("{% from 'a' import b", "endmacro", "\n- if a\n", "\n  %a", "\n@Component({template:`"),
    *("`}) class A {}", ' th:a="', '{"cells":[{"cell_type":"code","source":["', "\\n", "\\u"),
]
OPENINGS = {
    "a.vue": "<template>",
    "a.ts": "@Component({template:`",
    "a.html": '<p th:a="b">',
    "a.ipynb": '{"cells":[{"cell_type":"code","source":["',
}


def text_of(path, body):
    text = OPENINGS.get(path, "") + body + ("`}) class A {}" if path == "a.ts" else "")
    return strip(text) if path == "a.ipynb" else text


@pytest.mark.parametrize("path", PATHS)
def test_any_text_gives_positions_within_the_file(path):
    chance = random.Random(path)
    for _ in range(60):
        text = text_of(path, "".join(chance.choices(BITS, k=chance.randint(0, 60))))
        lines = text.split("\n")
        buffer = analyse_buffer(FileText(path, text))
        for each in buffer.outline.definitions:
            assert 1 <= each.lead_line <= each.name_line <= each.end_line <= len(lines), text
        facts = buffer.analysis.links
        for line, column, length in (each.span for each in facts.body.references) if facts else ():
            assert column + length <= len(lines[line - 1]), text
