"""Outlines of code that does not parse, or nests without end."""

from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.syntax.outlines import listed, outline_of
from tests.syntax.samples import SAMPLES


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        (
            "a.py",
            "class A:\n    def f(self, (:\n        x = [\n    def g(self): ...\ndef h(): ...\n",
            ["class A", "method A.f", "method A.g", "function h"],
        ),
        (
            "a.ts",
            "export function f(a: {\n  if (\nexport function g() {}\nexport class A {}\n",
            ["function f", "function g", "class A"],
        ),
        (
            "a.go",
            "package a\nfunc (c *C) F( {\n\tx := `\nfunc G() {}\n".replace("`", "["),
            ["method C.F", "function G"],
        ),
        ("a.rs", "pub fn f( {\n    let x = [\n}\npub fn g() {}\n", ["function f", "function g"]),
    ],
)
def test_broken_code_keeps_its_definitions(path, source, expected):
    assert listed(path, source) == expected


def test_broken_code_gains_nothing_from_strings():
    assert listed("a.py", 'def f(:\n    pass\nx = """\ndef fake(): ...\n"""\n') == [
        "function f",
        "variable x",
    ]


@pytest.mark.parametrize(
    ("path", "opener", "closer"),
    [("a.js", "function f() {", "}"), ("a.cc", "struct A {", "};"), ("a.rb", "class A\n", "end\n")],
)
def test_deep_nesting_does_not_overflow(path, opener, closer):
    definitions = outline_of(path, opener * 3000 + closer * 3000).definitions
    assert 50 < len(definitions) < 200


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(SAMPLES)), st.floats(0, 1), st.integers(0, 60), st.text(max_size=2))
def test_any_edit_leaves_a_sound_outline(path, where, removed, typed):
    source = dedent(SAMPLES[path])
    at = int(where * len(source))
    outline_of(path, source[:at] + typed + source[at + removed :])
