"""Half-typed code keeps the outline that it had. `§` marks the line being typed."""

import pytest

from tests.syntax.outlines import outline_of

SAMPLES = {
    "a.c": "int a(int x,\n      int y) {\n  go();\n  §\n}\n\nint b(void) {\n  go(); // }\n}\n",
    "a.java": "class A {\n  int a() {\n    §\n    go();\n  }\n  int b() {\n  }\n}\nclass B {}\n",
    "a.cs": "class A\n{\n  int a()\n  {\n    §\n  }\n  int b()\n  {\n  }\n}\nclass B {}\n",
    "a.ts": "class A {\n  a() {\n    §\n  }\n  b() {\n    go('{');\n  }\n}\nfunction c() {}\n",
    "a.php": "<?php\nclass A {\n  function a() {\n    §\n  }\n  function b() {\n  }\n}\n",
    "a.rs": "impl A {\n  fn a() {\n    §\n  }\n  fn b() {\n  }\n}\nfn c() {}\n",
}


def spans(path, source):
    definitions = outline_of(path, source).definitions
    return [(each.qualified_name, each.start_line, each.end_line) for each in definitions]


@pytest.mark.parametrize("typed", ["if (x) {", "if (x) { // Why.", "}", 'x = "ab', "go(x"])
@pytest.mark.parametrize("path", SAMPLES)
def test_an_open_or_stray_bracket_moves_no_definition(path, typed):
    source = SAMPLES[path]
    assert spans(path, source.replace("§", typed)) == spans(path, source.replace("§", ""))


def test_a_function_without_its_last_brace_ends_with_its_indentation():
    source = "int a(void) {\n  go();\n\nint b(void) {\n}\n"
    assert spans("a.c", source) == [("a", 1, 2), ("b", 4, 5)]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("NAMESPACE_BEGIN\n\nA::A(int a)\n    : a_(a) {}", ["A.A"]),
        ("struct A {\n  void b() const override LOCKS(*c());\n};", ["A", "A.b"]),
        ('#define GLOB "src/*"\nint a(void) {}\n/* B. */\nint b(void) {}', ["GLOB", "a", "b"]),
    ],
)
def test_macros_derail_no_definition(source, names):
    assert [name for name, _, _ in spans("a.hpp", source)] == names


@pytest.mark.parametrize("head", ["@A(X)\n@B\nactual class C", "@A(X)\nenum class C"])
def test_annotations_do_not_hide_a_kotlin_class(head):
    (found,) = outline_of("a.kt", f"package a\n\n/** Counts. */\n{head} {{\n}}\n").definitions
    assert (found.name, found.doc, found.lead_line) == ("C", "Counts.", 3)
