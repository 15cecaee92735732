"""The tools that frameworks read code with give the same answers in every language."""

# ruff: noqa: E501

import pytest

from cardinal.frameworks.calls import Code
from cardinal.frameworks.literals import HOLE, constants, text_of
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.outline import outline
from cardinal.syntax.parse import parse


def code(path, text):
    parsed = parse(path, text)
    return Code(SourceFile(path, text, parsed, outline(path, text, parsed)), Body())


CALLS = {
    "a.py": 'A = "/a"\ndef f(n):\n    # web.get("/no")\n    web.get(f"{A}/{n}" + "/b", k=["x", "y"]).run()',
    "a.ts": 'const A = "/a";\nfunction f(n) { web.get<T>(`${A}/${n}` + "/b", {k: ["x", "y"]}).run() }',
    "a.rb": 'A = "/a".freeze\ndef f(n)\n  web.get("#{A}/#{n}" + "/b", k: %i[x y]).run\nend',
    "a.php": '<?php const A = "/a";\nfunction f($n) { web::get(A . "/$n" . \'/b\', k: ["x", "y"])->run(); }',
    "a.kt": 'const val A = "/a"\nfun f(n: Int) {\n  web.get("$A/$n" + "/b", k = ["x", "y"]).run()\n}',
    "a.cs": 'class C {\nconst string A = "/a";\nvoid f(int n) { web.get<T>($"{A}/{n}" + "/b", k: ["x", "y"]).run(); } }',
    "a.go": 'package a\nconst A = "/a"\nfunc f(n int) { web.get(fmt.Sprintf("%s/%d", A, n) + "/b", O{k: []string{"x", "y"}}).run() }',
}


@pytest.mark.parametrize("path", CALLS)
def test_a_call_is_taken_apart(path):
    (call,) = code(path, CALLS[path]).calls("get")
    assert call.receiver.name == "web"
    assert text_of(call.argument(0)) == f"/a/{HOLE}/b"
    assert constants(call.option("k")) == ["x", "y"]
    assert [each.name for each in call.followers] == ["run"]
    assert call.definition.name == "f"
    assert not call.argument(5).receiver.keyword("absent")


DECORATORS = {
    "a.py": 'class C:\n    @web.Get("/a", k="b")\n    @other\n    def f(self): pass',
    "a.ts": 'class C {\n  @Get("/a", {k: "b"})\n  @Other()\n  f() {}\n}',
    "a.php": '<?php class C {\n  #[Get("/a", k: "b")]\n  function f() {}\n}',
    "a.java": 'class C {\n  @Get(value = "/a", k = "b")\n  void f() {}\n}',
    "a.kt": 'class C {\n  @Get("/a", k = "b")\n  fun f() {}\n}',
    "a.cs": 'class C {\n  [Other, Get("/a", k = "b")]\n  void f() {}\n}',
}


@pytest.mark.parametrize("path", DECORATORS)
def test_a_decorator_knows_its_definition(path):
    found = code(path, DECORATORS[path])
    (decorator,) = found.decorators("Get")
    assert found.calls("Get") == []
    assert decorator.decorated.qualified_name == "C.f"
    assert text_of(decorator.argument(0, "value")) == "/a"
    assert text_of(decorator.option("k")) == "b"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('get("/a/%s/%d" % ("b", n))', "/a/b/*"),
        ('get("/a/{}/{k}".format(n, k="c"))', "/a/*/c"),
        ('get(url_path_join(base, "a/", "/b"))', "*/a/b"),
        ('get("/".join(["a", n]))', "a/*"),
        (r'get("\\d+" r"\w")', r"\d+\w"),
        ('u = "/a"\nu = "/b"\nu += "/c"\nget(u)\nu = "/d"', "/b/c"),
        ('u = "/a"\ndef f(u):\n    get(u)', None),
        ('def f():\n    u = "/a"\ndef g():\n    get(u)', None),
        (
            'class C:\n    def a(self):\n        self.u = "/a"\n    def b(self):\n        get(self.u)',
            "/a",
        ),
        ('class Urls:\n    A = "/a"\nget(Urls.A)', "/a"),
        ('class C:\n    u = "/a"\nget(other.u)', None),
        ("u = u + u\n" * 60 + "get(u)", None),
        ("get(n + 1)", None),
    ],
)
def test_strings_have_values_with_holes(text, expected):
    (call,) = code("a.py", text).calls("get")
    assert text_of(call.argument(0)) == (expected and expected.replace("*", HOLE))
