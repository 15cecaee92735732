"""Which comments are real, and what follows them. `§` stands for a card."""

import pytest

from cardinal.cards.locate import locate
from tests.cards.support import card

HASH = ("py", "rb", "sh", "zsh")


def layout(extension, source, opener=None, scope="symbol", use_tree=True):
    opener = opener or ("#" if extension in HASH else "--" if extension == "sql" else "//")
    lines = source.split("\n")
    for index, line in enumerate(lines):
        if line.strip() == "§":
            text = card(scope=scope, opener=opener, role="Keep the ship's log.")
            lines[index] = "\n".join(line[:-1] + part for part in text.splitlines())
    return locate(f"a.{extension}", "\n".join(lines) + "\n", use_tree=use_tree)


DECLARATIONS = [
    ("ts", "§\nexport const enum Tide { Low }", "Tide", "enum", "export const enum Tide"),
    ("ts", "§\nfunction f({ a, b }: P): void {}", "f", "function", "function f({ a, b }: P): void"),
    ("ts", "§\nexport namespace Quay {}", "Quay", "module", "export namespace Quay"),
    ("ts", "§\nnamespace Quay {}", "Quay", "module", "namespace Quay"),
    ("ts", "§\ndeclare function f(): void;", "f", "function", "declare function f(): void"),
    ("ts", "§\nexport default function () {}", "default", "function", "export default function ()"),
    ("ts", "§\nexport default class {}", "default", "class", "export default class"),
    ("ts", "§\nexport default async () => 1", "default", "function", "export default async () =>"),
    ("ts", "§\nexport default { a: 1 }", "default", "constant", "export default { a: 1 }"),
    ("ts", "§\nconst f = (a: number) => a", "f", "function", "const f = (a: number) =>"),
    ("ts", "§\nexport const MAX: number = 3", "MAX", "constant", "export const MAX: number = 3"),
    ("ts", "§\ntype M = { a: 1 }", "M", "type", "type M = { a: 1 }"),
    ("ts", "§\n@A({\n b: 1,\n})\nexport class P {}", "P", "class", "export class P"),
    ("ts", "class A {\n §\n @a.b()\n get n() { return 1 }\n}", "n", "method", "get n()"),
    ("ts", "class A {\n §\n #hidden() {}\n}", "#hidden", "method", "#hidden()"),
    ("ts", "class A {\n §\n constructor(a: 1) {}\n}", "constructor", "method", "constructor(a: 1)"),
    ("ts", "class A {\n §\n go = () => 1\n}", "go", "method", "go = () =>"),
    ("ts", "interface A {\n §\n go(): void\n}", "go", "method", "go(): void"),
    ("js", "class A {\n §\n @d\n static x = 1\n}", "x", "property", "static x = 1"),
    ("js", "const o = {\n §\n go() {},\n}", "go", "method", "go()"),
    ("js", "const o = {\n §\n go: function (a) {},\n}", "go", "method", "go: function (a)"),
    ("kt", "§\n@A(X)\nenum class C { D }", "C", "enum", "enum class C"),
    ("js", "§\nexports.ALL = [1]", "ALL", "constant", "exports.ALL = [1]"),
    ("cpp", "§\nclass API B : C {};", "B", "class", "class API B : C"),
    ("js", "§\nexports.go = (a) => a", "go", "function", "exports.go = (a) =>"),
    ("js", "run(\n §\n function done(a) {},\n)", "done", "function", "function done(a)"),
    ("cpp", "§\nMY_DLL const char kLow[1] = {1};", "kLow", "constant", "const char kLow[1] = {1}"),
    ("cs", "class A {\n§\nint this[int i] => G(i);\n}", "this", "method", "int this[int i]"),
    ("js", "function g() {\n §\n let x = 1\n}", "x", "variable", "let x = 1"),
    ("js", "§\n/** Doc. */\n// note\nfunction* f() {}", "f", "function", "function* f()"),
    ("js", "const s = 'é🚢';\n§\nfunction größe() {}", "größe", "function", "function größe()"),
    ("vue", "<script>\nexport default {\n§\ngo() {}\n}\n</script>", "go", "method", "go()"),
    ("astro", "---\n§\nconst a = 1\n---\n<p>It's</p>", "a", "constant", "const a = 1"),
    ("py", "§\nMAX_FEE = 3", "MAX_FEE", "constant", "MAX_FEE = 3"),
    ("py", "§\nrouter = Router()", "router", "variable", "router = Router()"),
    ("py", "§\ntype Fee = int", "Fee", "type", "type Fee = int"),
    ("py", "@a\n§\ndef f(a) -> int:\n    # why\n    pass", "f", "function", "def f(a) -> int"),
    ("py", "class A:\n    §\n    @a.b\n    async def f(s): ...", "f", "method", "async def f(s)"),
    ("py", "class A:\n    §\n    class B(C): ...", "B", "class", "class B(C)"),
    ("go", "package a\n§\nconst (\n A = 1\n B = 2\n)", "A", "constant", "A = 1"),
    ("go", "package a\n§\nvar (\n A = 1\n)", "A", "variable", "A = 1"),
    ("go", "package a\nconst (\n §\n A = iota\n)", "A", "constant", "A = iota"),
    ("go", "package a\n§\ntype P struct{ a int }", "P", "struct", "type P struct"),
    ("go", "package a\n§\nfunc (p *P[T]) Go() {}", "Go", "method", "func (p *P[T]) Go()"),
    ("rs", "§\nimpl<T> Show for Pot<T> {}", "Pot", "impl", "impl<T> Show for Pot<T>"),
    ("rs", "§\n#[inline] pub unsafe fn f() {}", "f", "function", "pub unsafe fn f()"),
    ("rs", "§\n#[cfg(any(\n a,\n))]\n/// Doc.\nmod m;", "m", "module", "mod m"),
    ("rs", "§\nmacro_rules! m { () => {} }", "m", "macro", "macro_rules! m"),
    ("rs", "§\npub static A: u8 = 1;", "A", "constant", "pub static A: u8 = 1"),
    ("java", "class A {\n§\n@B(c = {1})\n<T> L<T> f() {}\n}", "f", "method", "<T> L<T> f()"),
    ("java", "class A {\n@B\n§\npublic A() {}\n}", "A", "method", "public A()"),
    ("java", "class A {\n§\nprivate int x = 1;\n}", "x", "field", "private int x = 1"),
    ("java", "§\npublic record P(int x) {}", "P", "class", "public record P(int x)"),
    ("c", "§\nconst char **f(void);", "f", "function", "const char **f(void)"),
    ("c", "§\ntypedef struct { int a; } P;", "P", "struct", "typedef struct"),
    ("c", "§\nstruct p { int a; };", "p", "struct", "struct p"),
    ("c", "§\n#ifdef X\nint f(void) {}\n#endif", "f", "function", "int f(void)"),
    ("c", "§\n#define MIN(a, b) a", "MIN", "macro", "#define MIN(a, b)"),
    ("cpp", "§\nint& A::f(int a) const {}", "f", "method", "int& A::f(int a) const"),
    ("cpp", "§\ntemplate <class T>\nclass P {};", "P", "class", "template <class T> class P"),
    ("cpp", "class A {\n§\nvirtual ~A();\n};", "~A", "function", "virtual ~A()"),
    ("cpp", '§\nextern "C" int f() {}', "f", "function", "int f()"),
    ("cs", "§\n[A]\npublic sealed class Q {}", "Q", "class", "public sealed class Q"),
    ("cs", "class A {\n§\npublic int P { get; }\n}", "P", "property", "public int P { get; }"),
    ("cs", "class A {\n§\n#region r\nint F() => 1;\n#endregion\n}", "F", "method", "int F()"),
    ("rb", "§\nmodule Quay\nend", "Quay", "module", "module Quay"),
    ("rb", "§\ndef self.go(a)\n  # why\n  1\nend", "go", "function", "def self.go(a)"),
    ("rb", "class A\n  §\n  private def go; end\nend", "go", "method", "def go"),
    ("rb", "§\nLIMIT = 3", "LIMIT", "constant", "LIMIT = 3"),
    ("php", "<?php\n§\n#[Route('/')]\nfunction f($a) {}", "f", "function", "function f($a)"),
    ("php", "<?php\n§\nfinal class Q {}", "Q", "class", "final class Q"),
    ("php", "§\nfunction f($a) {}", "f", "function", "function f($a)"),
    ("kt", "§\n@A\nsuspend fun S.f(): Int = 1", "f", "function", "suspend fun S.f(): Int"),
    ("kt", "§\ndata class P(val x: Int)", "P", "class", "data class P(val x: Int)"),
    ("kt", "§\nobject Quay {\n}", "Quay", "class", "object Quay"),
    ("swift", "§\n@objc func f(_ a: Int) {}", "f", "function", "func f(_ a: Int)"),
    ("swift", "struct A {\n§\ninit(a: Int) {}\n}", "init", "method", "init(a: Int)"),
    ("sh", "§\nfunction depart {\n :\n}", "depart", "function", "function depart"),
    ("sql", "§\ncreate or replace view a.b\nas 1;", "b", "table", "create or replace view a.b"),
    ("sql", '§\nCREATE TYPE IF NOT EXISTS "t";', "t", "type", 'CREATE TYPE IF NOT EXISTS "t"'),
    ("dart", "§\n@override\nFuture<L<int>> f(A a) {}", "f", "function", "Future<L<int>> f(A a)"),
    ("dart", "§\nsealed class Q {}", "Q", "class", "sealed class Q"),
    ("dart", "§\nint get n => 1;", "n", "function", "int get n"),
    ("html", "<script>\n§\nfunction f() {}\n</script>", "f", "function", "function f()"),
]  # fmt: skip


@pytest.mark.parametrize(("extension", "source", "name", "kind", "signature"), DECLARATIONS)
def test_a_symbol_card_attaches(extension, source, name, kind, signature):
    (placement,) = layout(extension, source).placements
    assert placement.declaration[:3] == (name, kind, signature)


@pytest.mark.parametrize(
    ("extension", "source"),
    [
        ("ts", "§\nimport a from 'a'"),
        ("ts", "§\nexport { a }"),
        ("ts", "§\nexport * from 'a'"),
        ("ts", "§\nexport default a"),
        ("ts", "§\nconst { a } = b"),
        ("ts", "§\na = 1"),
        ("ts", "class A {\n§\n}\nfunction f() {}"),
        ("js", "§\n(function () {})()"),
        ("js", "§\nif (a) { b() }"),
        ("py", "§\nx = 1"),
        ("py", "def f():\n    §\n    LOCAL = g()"),
        ("py", "§\n'''Doc.'''\ndef f(): ..."),
        ("go", "package a\nfunc f() {\n§\nx := 1\n}"),
        ("rs", "§\nuse a::b;"),
        ("rs", "fn f() {\n§\nlet x = 1;\n}"),
        ("java", "class A { void f() {\n§\nthrow new E(1);\n} }"),
        ("java", "§\npackage a;"),
        ("c", "void f() {\n§\nint x = g(1);\n}"),
        ("cs", "class A { void F() {\n§\nint x = G(1);\n} }"),
        ("cs", "§\nusing System;"),
        ("rb", "§\nrequire 'a'"),
        ("sh", "§\necho hi"),
        ("sql", "§\nINSERT INTO t (a) VALUES (1);"),
        ("dart", "void f() {\n§\nreturn total(1);\n}"),
        ("dart", "§\nprint(1);"),
    ],
)
def test_a_statement_is_no_declaration(extension, source):
    (placement,) = layout(extension, source).placements
    assert placement.declaration is None


@pytest.mark.parametrize(
    ("extension", "code"),
    [
        ("js", "const a = /['\"`]/;"),
        ("jsx", "const a = <p>It's `calm</p>;"),
        ("svelte", "<p>It's // calm /* here</p>"),
        ("rs", 'const A: &str = r#"a " b"#;'),
        ("cpp", "int a = 1'000;"),
        ("cs", 'class A { string a = @"c:\\"; }'),
        ("sh", "echo it\\'s $# out/*"),
        ("rb", "a = ?' if b =~ /'/"),
        ("py", "a = b // c"),
        ("sql", "SELECT 'c:\\', 'it''s'; -- don't"),
        ("dart", "var a = r'\\';"),
        ("html", "<p>It's calm</p>"),
    ],
)
def test_no_stray_quote_hides_a_card(extension, code):
    assert len(layout(extension, f"{code}\n§\n{code}", scope="file").placements) == 1


@pytest.mark.parametrize(
    ("extension", "source"),
    [
        ("rb", "a = <<~EOT\n§\nEOT"),
        ("rb", "=begin\n§\n=end"),
        ("sh", "cat <<'EOT'\n§\nEOT"),
        ("php", "<?php\n$a = <<<EOT\n§\nEOT;"),
        ("php", "<?php\n$a = <<<'EOT'\n§\nEOT;"),
        ("rs", 'const A: &str = r#"\n§\n"#;'),
        ("rs", "/* /* a */\n§\n*/"),
        ("cpp", 'auto a = R"(\n§\n)";'),
        ("cs", 'class A { string a = @"\n§\n"; }'),
        ("cs", 'class A { string a = """\n§\n"""; }'),
        ("java", 'class A { String a = """\n§\n"""; }'),
        ("kt", 'val a = """\n§\n"""'),
        ("swift", 'let a = """\n§\n"""'),
        ("dart", "var a = '''\n§\n''';"),
        ("vue", "<!--\n§\n-->"),
        ("vue", "<script>\nconst a = `\n§\n`\n</script>"),
        ("html", '<p title="\n§\n">'),
        ("md", "```\n§\n```"),
        ("ts", "type A = `\n§\n`"),
        ("c", '#define A "/* llmnav/1 file */"'),
        ("c", "#define A 1 // As in /* llmnav/1 file */"),
        ("c", '#if 0\nchar *a = "/* llmnav/1 file */";\n#endif'),
    ],
)
def test_strings_and_comments_hide_a_card(extension, source):
    assert layout(extension, source, scope="file").placements == ()


def test_a_long_swift_string_hides_a_block_card():
    assert layout("swift", 'let a = """\n§\n"""', "/*").placements == ()


@pytest.mark.parametrize("opener", ["/*", "//"])
@pytest.mark.parametrize("macro", ["m! {", "cfg_io! {", "shared! {\nports => 2;"])
def test_a_card_attaches_inside_a_rust_macro(macro, opener):
    (placement,) = layout("rs", f"{macro}\n§\npub fn f() {{}}\n}}", opener).placements
    assert placement.declaration.name == "f"


@pytest.mark.parametrize("opener", ["/*", "<!--", "//", "#", "--"])
@pytest.mark.parametrize(
    ("extension", "source"),
    [
        ("ts", "§\nfunction f() {}\n§\nfunction g() {}\n§\nfunction h() {}"),
        ("py", "§\ndef f(): ...\n§\ndef g(): ...\n§\ndef h(): ..."),
        ("c", "§\nint f() {}\n§\nint g() {}\n§\nint h() {}"),
        ("rb", "§\ndef f; end\n§\ndef g; end\n§\ndef h; end"),
        ("sh", "§\nf() { :; }\n§\ng() { :; }\n§\nh() { :; }"),
    ],
)
@pytest.mark.parametrize("use_tree", [True, False])
def test_every_style_works_in_every_language(extension, source, opener, use_tree):
    placements = layout(extension, source, opener, use_tree=use_tree).placements
    assert [placement.declaration.name for placement in placements] == ["f", "g", "h"]


def test_a_declaration_knows_its_lines_and_receiver():
    (placement,) = layout("py", "§\n@a(\n 1,\n)\ndef _f():\n    pass\n\nx = 1").placements
    assert placement.declaration[3:6] == (9, 10, False)
    (placement,) = layout("go", "package a\n§\nfunc (p *Pier[T]) Go() {}").placements
    assert placement.declaration[5:7] == (True, "Pier")


def test_a_card_attaches_above_code_that_is_being_typed():
    (placement,) = layout("py", "§\ndef fee(a, \n\nclass B: ...").placements
    assert placement.declaration.name == "fee"


@pytest.mark.parametrize(
    ("extension", "source", "name"),
    [
        ("ts", "interface A {\n§\nlimit: number\n}", "limit"),
        ("ts", "enum A {\n§\nLow = 1,\n}", "Low"),
        ("ts", "§\nexport const fs = require('fs')", "fs"),
        ("py", "class A:\n    §\n    limit: int", "limit"),
        ("py", "class A:\n    §\n    objects = Manager()", "objects"),
        ("py", "§\n_cache = Cache()", "_cache"),
        ("go", "package a\ntype P struct {\n§\nName string\n}", "Name"),
        ("go", "package a\ntype P interface {\n§\nGo() int\n}", "Go"),
        ("go", "package a\nfunc f() {\n§\nvar x int\n}", "x"),
        ("rs", "struct P {\n§\npub size: u8,\n}", "size"),
        ("rs", "enum P {\n§\nLow,\n}", "Low"),
        ("java", "enum A {\n§\nLOW,\n}", "LOW"),
        ("java", "class A {\n§\n@Inject\nprivate Pier pier;\n}", "pier"),
        ("cs", "class A {\n§\n[B]\nprivate Pier pier;\n}", "pier"),
        ("kt", "class A {\n§\nprivate val pier: Pier = Pier()\n}", "pier"),
        ("php", "<?php\nclass A {\n§\nprivate Pier $pier;\n}", "pier"),
        ("swift", "struct A {\n§\nvar size: Int\n}", "size"),
        ("c", "struct p {\n§\nint size;\n};", "size"),
        ("sql", "§\nCREATE POLICY own ON t;", "own"),
    ],
)
def test_a_card_attaches_to_what_is_too_small_for_the_outline(extension, source, name):
    (placement,) = layout(extension, source).placements
    assert placement.declaration.name == name


MARKUP = """<template><a :b="c + 'é'" @click="go('a string of its own')">{{ d }}</a></template>"""
INLINE = "@Component({ template: `<a (click)='go(1)'>{{ b }}</a>` })\nclass A {}"


@pytest.mark.parametrize(
    ("extension", "source", "names"),
    [
        ("vue", MARKUP + "\n<script>\n§\nfunction f() {}\nconst s = `\n§\n`\n</script>", ["f"]),
        ("svelte", "<script>\n§\nexport let a = 1\n</script>\n<p>{a}</p>", ["a"]),
        ("svelte", "<p>{a}</p>\n<script>\nfunction f() {\n§\nlet b = g()\n}\n</script>", ["b"]),
        ("ts", INLINE + "\n§\nfunction f() {}\nconst s = `\n§\n`", ["f"]),
        ("lua", "§\nlocal function f() end\nlocal s = [[\n§\n]]", ["f"]),
        ("ex", '§\ndefmodule A do\n@moduledoc """\n§\n"""\n§\ndef f, do: 1\nend', ["A", "f"]),
        ("scala", "§\nobject A {\n§\ndef f = 1\n}", ["A", "f"]),
    ],
)  # fmt: skip
@pytest.mark.parametrize("opener", ["/*", "//"])
def test_cards_need_nothing_of_a_language_but_its_record(extension, source, names, opener):
    opener = {"lua": "--", "ex": "#"}.get(extension, opener)
    assert [p.declaration.name for p in layout(extension, source, opener).placements] == names
