"""A tree without function bodies gives the outline that the whole tree gives."""

from textwrap import dedent

import pytest

from cardinal.analysis.source import FileText, analyse, analyse_buffer
from cardinal.syntax.hollow import parse_hollow
from cardinal.syntax.outline import outline
from cardinal.syntax.parse import parse

# In each, `dropped` stands in a body that can go, and `kept` in one that must stay.
SOURCES = {
    "a.c": """
        #include "a.h"
        static int
        first(int a,
              int b)
        {
        #ifdef FAST
          dropped(a);
        #endif
        done:
          return b;
        }
        int macro(void) {
        #define LIMIT kept
          return 0;
        }
        int local(void) {
          struct pair { int kept; };
        }
        int one(void) { return kept(); }
        struct point {
          int kept;
        };
        """,
    "a.cpp": """
        namespace shop {
        int Cart::total() const {
          return dropped();
        }
        class API_EXPORT(shop) Cart {
          int kept();
        };
        }
        """,
    "a.php": """
        <?php
        class Cart {
            /** The sum. */
            public static function total(array $items = [])
            {
                return dropped($items);
            }
            public function maker() {
                return new class {
                    public function kept() {}
                };
            }
        }
        if (! function_exists('pay')) {
            define('kept', 1);
        }
        """,
    "A.java": """
        package shop;
        public class A {
            public int total(int a) throws Oops {
                return dropped(a);
            }
            public record Pair(int a) {
                int kept() { return a; }
            }
        }
        """,
    "a.go": """
        package shop
        func (c *Cart) Total() int {
        \treturn dropped()
        }
        func Open(options struct {
        \tkept int
        }) {
        }
        """,
}


@pytest.mark.parametrize("path", SOURCES)
def test_only_bodies_that_define_nothing_are_left_out(path):
    text = dedent(SOURCES[path]).lstrip()
    hollow = parse_hollow(path, text)
    assert b"dropped" not in hollow.source
    assert hollow.source.count(b"kept") == text.count("kept")
    assert outline(path, text, hollow) == outline(path, text, parse(path, text))


def test_a_body_that_is_left_out_is_still_searchable():
    analysis = analyse(FileText("a.go", dedent(SOURCES["a.go"])))
    assert "drop" in analysis.texts[1].body.split()


def test_indentation_that_misleads_is_not_believed():
    text = "<?php\nfunction page() {\n    return <<<END\n    a {\n}\nEND;\n}\nfunction last() {}\n"
    assert parse_hollow("a.php", text) is None
    assert [each.name for each in analyse(FileText("a.php", text)).entries[1:]] == ["page", "last"]


def test_a_buffer_and_its_file_agree_when_a_body_is_broken():
    text = "int first(void) {\n  if (a) {{ call(\n}\n\nint second(void) {\n  return 1;\n}\n"
    source = FileText("a.c", text)
    assert analyse_buffer(source).analysis.entries == analyse(source).entries
    spans = [(each.name, each.end_line) for each in analyse(source).entries[1:]]
    assert spans == [("first", 3), ("second", 7)]


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.go", "package a\nfunc First() {\n\tx()\n\t}\n\tfunc Lost() {\n\ty()\n}\n", "Lost"),
        (
            "A.java",
            "class A {\n  public int a() {\n    }\n    private int lost() {\n    x();\n  }\n}\n",
            "lost",
        ),
        (
            "A.java",
            'package a;\npublic @Deprecated(since = "2") enum A {\n  LOST,\n  B\n}\n',
            "LOST",
        ),
    ],
)
def test_what_only_looks_like_a_body_keeps_its_definitions(path, text, name):
    analysis = analyse(FileText(path, text))
    assert name in [each.name for each in (*analysis.entries, *analysis.fields)]
