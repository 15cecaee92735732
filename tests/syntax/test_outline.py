import re
import subprocess
import sys
from pathlib import Path

import pytest

from cardinal.languages import LANGUAGES, language_of
from cardinal.syntax.outline import outline
from tests.syntax.outlines import listed, outline_of


def spans(path, source):
    definitions = outline_of(path, source).definitions
    return [(each.qualified_name, each.lead_line, each.end_line) for each in definitions]


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("src/App.TSX", "", "typescript"),
        ("Rakefile", "", "ruby"),
        ("bin/tool", "#!/usr/bin/env -S python3 -u\n", "python"),
        ("bin/tool", "#!/bin/sh\n", "shell"),
        ("a.h", "/* A class of errors. */\nint f(void);", "c"),
        ("a.h", "namespace a {\n}", "cpp"),
        ("a.py/go", "", "text"),
    ],
)
def test_language(path, text, language):
    assert language_of(path, text) == language


def test_the_manual_lists_every_extension_that_has_a_grammar():
    page = (Path(__file__).parents[2] / "docs/languages.md").read_text("utf-8")
    table = page[page.index("| Language |") : page.index("\n\nA `.h` file")]
    named = set(re.findall(r"`(\.[\w+.]+)`", table))
    assert named == {end for each in LANGUAGES.values() if each.grammars for end in each.endings}


def test_markdown_splits_at_headings_outside_code():
    source = """
        ---
        title: Guide
        ---
        # The `shop` [guide](a.md) #

        [![badge](a.svg)](a)

        Sells things
        online.

        ````sh
        ```
        # not a heading
        ````
        Install
        -------
        <!--
        # nor this
        -->
        ### On Linux

        # C#
        """
    assert spans("a.md", source) == [
        ("", 1, 3),
        ("The shop guide", 4, 14),
        ("The shop guide > Install", 15, 19),
        ("The shop guide > Install > On Linux", 20, 20),
        ("C#", 22, 22),
    ]
    assert outline_of("a.md", source).doc == "Sells things online."


@pytest.mark.parametrize("path", ["a.rst", "a.txt"])
def test_rst_levels_follow_first_use(path):
    source = """
        =====
        Guide
        =====

        Install
        =======

        Run it::

            Output
            ------

        Linux
        -----

        Use
        ===
        """
    assert spans(path, source) == [
        ("Guide", 1, 3),
        ("Guide > Install", 5, 11),
        ("Guide > Install > Linux", 13, 14),
        ("Guide > Use", 16, 17),
    ]


def test_windows_cover_plain_text_once_and_break_at_blank_lines():
    assert spans("notes.txt", ("word\n" * 19 + "\n") * 5) == [
        ("", 1, 39),
        ("", 41, 79),
        ("", 81, 99),
    ]
    assert spans("data.csv", "a,b\n" * 130) == [("", 1, 60), ("", 61, 120), ("", 121, 130)]
    assert spans("empty.txt", "\n \n") == []


def test_loose_code_gets_windows_and_imports_do_not():
    source = "import a\n" * 20 + "a.run()\n" * 10 + "class A:\n    def f(self): ...\na.stop()\n"
    assert spans("a.py", source) == [("", 21, 30), ("A", 31, 32), ("A.f", 32, 32)]
    assert outline_of("a.py", source).definitions[2].parent == 1
    assert listed("a.py", "import a\n" * 20) == []


def test_code_without_a_tree_gets_windows():
    (window,) = outline("a.py", "def f():\n    pass\n", None).definitions
    assert (window.kind, window.signature, window.end_line) == ("window", "def f():", 2)


def test_outlining_without_a_tree_loads_no_tree_sitter():
    code = (
        "import sys; from cardinal.syntax.outline import outline; outline('a.py', 'x', None);"
        "sys.exit('tree_sitter' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
