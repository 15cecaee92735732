"""Definitions, signatures and positions in sound code."""

import re
from textwrap import dedent

import pytest

from tests.syntax.outlines import find, listed, outline_of
from tests.syntax.samples import SAMPLES


@pytest.mark.parametrize("path", SAMPLES)
def test_definitions_and_their_lines(path):
    lines = dedent(SAMPLES[path]).lstrip("\n").split("\n")
    marks = [re.search(r"(?:#|//|--) => (.*)", line) for line in lines]
    assert listed(path, SAMPLES[path]) == [mark[1] for mark in marks if mark]
    definitions = outline_of(path, SAMPLES[path]).definitions
    assert [each.name_line for each in definitions] == [
        number for number, mark in enumerate(marks, 1) if mark
    ]
    for each in definitions:
        if each.name.isidentifier():
            assert lines[each.name_line - 1].startswith(each.name, each.name_column)


@pytest.mark.parametrize(
    ("path", "source", "signature"),
    [
        (
            "a.py",
            "@cache\ndef f(\n    a,  # why\n    b,\n) -> int:\n    pass",
            "def f(a, b) -> int",
        ),
        ("a.ts", "export const f = async (a: A) => {\n};", "export const f = async (a: A) =>"),
        ("A.java", "class A {\n@Override\npublic void f(int a) {}}", "public void f(int a)"),
        ("a.rs", "#[inline]\npub fn f<T>(a: T) -> T { a }", "pub fn f<T>(a: T) -> T"),
        ("a.cs", "class A {\n[Fact]\npublic void f() {}}", "public void f()"),
    ],
)
def test_signature_is_one_line_below_the_decorators(path, source, signature):
    definition = outline_of(path, source).definitions[-1]
    assert definition.signature == signature
    assert definition.start_line == definition.lead_line + (path != "a.ts")


def test_columns_count_code_points():
    assert find("a.js", 'const a = "😀"; function f() {}', "f").name_column == 24


def test_a_routine_in_sql_ends_after_its_body():
    source = """
        CREATE FUNCTION bump() RETURNS trigger AS $$
        BEGIN
          UPDATE carts SET size = 1;
          RETURN NEW;
        END;
        $$ LANGUAGE plpgsql;
        INSERT INTO carts VALUES (1);
        """
    assert find("a.sql", source, "bump").end_line == 6
