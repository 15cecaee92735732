import random
import subprocess
import sys

import pytest

from cardinal.linking import project
from cardinal.linking.linker import Linker
from cardinal.store import links, links_questions, links_work
from cardinal.syntax.links.facts import checksum_of
from cardinal.syntax.outline import outline
from cardinal.syntax.parse import parse
from cardinal.workers.pool import Pool
from cardinal.workers.worker import WorkerError
from tests.graph.support import Index, InlinePool


def waiting(index):
    """The files that each stage will link, once the changes have been traced."""
    links_work.queue_watchers(index.db)
    query = "SELECT path FROM link_files WHERE todo & ? ORDER BY path"
    stages = (links.LINK_IMPORTS, links.LINK_USES)
    return [[path for (path,) in index.db.execute(query, (stage,))] for stage in stages]


def test_an_untouched_import_follows_files_that_come_and_go(tmp_path):
    index = Index(tmp_path, {"a.ts": "import './b'", "a.py": "from pkg import b"})
    assert index.graph().imports() == {"a.ts": [], "a.py": []}
    imports = index.change({"b/index.ts": "", "pkg/__init__.py": ""}).imports()
    assert (imports["a.ts"], imports["a.py"]) == (["b/index.ts"], ["pkg/__init__.py"])
    imports = index.change({"b.ts": "", "pkg/b.py": ""}).imports()
    assert (imports["a.ts"], imports["a.py"]) == (["b.ts"], ["pkg/b.py"])
    imports = index.change({"b.ts": None, "pkg/b.py": None}).imports()
    assert (imports["a.ts"], imports["a.py"]) == (["b/index.ts"], ["pkg/__init__.py"])


def test_an_untouched_import_follows_tsconfig(tmp_path):
    config = '{"compilerOptions": {"paths": {"lib": ["./%s"]}}}'
    index = Index(tmp_path, {"a.ts": "import 'lib'", "one.ts": "", "two.ts": ""})
    assert index.change({"tsconfig.json": config % "one"}).imports()["a.ts"] == ["one.ts"]
    assert index.change({"tsconfig.json": config % "two"}).imports()["a.ts"] == ["two.ts"]
    assert index.change({"tsconfig.json": None}).imports()["a.ts"] == []


def test_an_edit_relinks_only_the_files_that_consulted_what_changed(tmp_path):
    index = Index(
        tmp_path,
        {
            "lib.py": "def a(): return 1\ndef b(): ...",
            "uses_a.py": "from lib import a",
            "uses_b.py": "import lib\nlib.b()",
        },
    )
    index.save({"lib.py": "# Moved down.\ndef a(): return 2\ndef b(): ...\ndef c(): ..."})
    assert waiting(index) == [["lib.py"], ["lib.py"]]
    index.link()
    index.save({"lib.py": "def a(): return 1"})
    assert waiting(index) == [["lib.py"], ["lib.py", "uses_b.py"]]


def test_imports_alone_count_dependents_through_a_barrel(tmp_path):
    index = Index(tmp_path)
    index.save(
        {
            "tax.ts": "export const rate = 1",
            "index.ts": "export * from './tax'",
            "a.ts": "import { rate } from '.'",
        }
    )
    index.linker.link_imports()
    assert index.graph().file_stats(["tax.ts"])["tax.ts"].dependents == 2
    assert (links.pending(index.db), links.count_pending(index.db)) == ((False, True), 3)


def test_text_that_changed_while_it_was_read_is_read_again(tmp_path):
    index = Index(tmp_path, {"lib.py": "def a(): ..."})
    text = "import lib\nlib.a()"
    index.save({"use.py": text})
    (tmp_path / "use.py").write_text("")
    index.link()
    (tmp_path / "use.py").write_text(text)
    graph = index.change({})
    assert graph.dependents(graph.target("lib.py", "a")).files == ("use.py",)
    assert index.db.execute("SELECT max(todo) FROM link_files").fetchone() == (0,)


def test_a_file_that_crashes_its_worker_keeps_its_imports(tmp_path):
    class Crashing:
        def map(self, function, items, *_):
            return [(item, WorkerError("crashed")) for item in items]

    graph = Index(tmp_path, {"a.py": "import b", "b.py": ""}, Crashing()).graph()
    assert graph.is_complete
    assert graph.imports()["a.py"] == ["b.py"]


def test_bodies_are_read_in_real_workers(tmp_path):
    with Pool(1) as pool:
        graph = Index(tmp_path, {"a.py": "import b\nb.f()", "b.py": "def f(): ..."}, pool).graph()
    assert graph.dependents(graph.target("b.py", "f")).files == ("a.py",)


def test_front_ends_can_read_without_loading_a_parser():
    code = (
        "import sys, cardinal.graph.graph, cardinal.languages.python.resolver,"
        " cardinal.languages.javascript.resolver; sys.exit('tree_sitter' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("use.py", "x = " + "(" * 2000 + ")" * 2000),
        ("use.py", "x = lib" + ".a()" * 2000),
        ("use.py", "def g(x):\n" + "    x = (x.a, x.b, x or x())\n" * 300),
        ("use.py", "x0 = lib\n" + "".join(f"x{n + 1} = x{n}.a()\n" for n in range(300)) + "x300.a"),
        (
            "use.py",
            "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): f = C{n}.g\n" for n in range(200)),
        ),
        ("use.ts", "x = " + "[() => " * 1000 + "1" + "]" * 1000),
        ("use.ts", "x = " + "lib.a + " * 5000 + "1"),
        ("use.ts", "type T = " + "Array<" * 500 + "T" + ">" * 500),
        ("use.ts", "class A<T> { a: A<[A<T>, A<T>]> }\nlet x: A<1>\nx" + ".a" * 50),
        (
            "use.ts",
            "".join(f"type T{n} = T{n + 1} | T{n + 2} | T0\n" for n in range(99)) + "(x as T0).a",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_extreme_code_neither_fails_nor_hides_what_follows(tmp_path, caplog, path, code):
    is_python = path.endswith(".py")
    library = {"lib.py": "def f(): ..."} if is_python else {"lib.ts": "export function f() {}"}
    head = "import lib\n" if is_python else "import * as lib from './lib'\n"
    # Blank lines keep it from passing for minified.
    graph = Index(tmp_path, {**library, path: head + code + "\n" * 500 + "lib.f()"}).graph()
    assert graph.dependents(graph.target(*library, "f")).files == (path,)
    assert not caplog.records


MODULES = ("a", "b", "c", "pkg", "pkg.a", "pkg.b", ".", ".a", ".b", "..a")
SPECIFIERS = ("./a", "./b.js", "./pkg", "./pkg/a", ".", "../a", "@/a", "lib", "kit", "kit/a", "#a")
LINES = {
    "py": (
        "import {m}",
        "from {m} import {n}",
        "from {m} import {n} as {o}",
        "from {m} import *",
        "__all__ = ['{n}']",
        "def {n}(): return {o}()",
        "def {n}(x: {o}): x.{p}().{n}()",
        "class {n}({o}):\n  def {p}(self) -> {o}: self.{o} = self.{n}()",
        "{n} = {o}.{p}",
        "@fixture\ndef {n}(): return {o}()",
        "def test_it({n}): {n}.{p}()",
    ),
    "ts": (
        "import {{ {n} }} from '{s}'",
        "import {n} from '{s}'",
        "import * as {n} from '{s}'",
        "export * from '{s}'",
        "export {{ {n} as {o} }} from '{s}'",
        "export default {n}",
        "export function {n}() {{ return new {o}() }}",
        "export class {n} extends {o} {{ {p}(): {o} {{ this.{n}().{p}() }} }}",
        "export const {n} = {o}.{p}",
        "{n}().{p}().{o}()",
    ),
    "json": (
        '{{"compilerOptions": {{"baseUrl": "pkg", "paths": {{"lib": ["{s}"]}}}}}}',
        '{{"extends": "../tsconfig.json", "compilerOptions": {{"baseUrl": "."}}}}',
        '{{"name": "kit", "main": "{s}", "imports": {{"#a": "{s}"}}}}',
    ),
    "toml": ('[tool.pytest]\npythonpath = ["pkg"]', ""),
    "md": ("See `{n}` and `{o}.{p}` in `pkg/a.py`.",),
}
PATHS = {
    "py": "a.py b.py conftest.py test_c.py pyproject.toml notes.md pkg/__init__.py pkg/a.py"
    " pkg/b.py src/c/__init__.py",
    "ts": "a.ts b.ts index.ts env.d.ts tsconfig.json package.json pkg/index.ts pkg/a.ts"
    " pkg/package.json pkg/tsconfig.json src/a.ts",
}


def random_text(rng, path):
    extension = path.rpartition(".")[2]
    lines = []
    for _ in range(rng.randint(3, 9) if extension in PATHS else 1):
        n, o, p = (rng.choice(("a", "f", "K")) for _ in range(3))
        m, s = rng.choice(MODULES), rng.choice(SPECIFIERS)
        lines.append(rng.choice(LINES[extension]).format(n=n, o=o, p=p, m=m, s=s))
    return "\n".join(lines)


def contents(index):
    """Every edge and statistic, with paths in place of ids."""
    paths = {0: "", **dict(index.db.execute("SELECT file_id, path FROM link_files"))}
    queries = (
        "SELECT target_id, source_id, flags FROM link_edges",
        "SELECT target_id, source_id, name, owner, kind, spans FROM link_uses",
        "SELECT file_id, file_id, todo, imports, unresolved, dependents, reach, depth, is_core"
        " FROM link_files",
    )
    return [
        sorted((paths[a], paths[b], *rest) for a, b, *rest in index.db.execute(query))
        for query in queries
    ]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("language", PATHS)
def test_any_series_of_changes_equals_a_fresh_build(tmp_path, caplog, language, seed):
    rng = random.Random(seed)
    paths = PATHS[language].split()
    index = Index(tmp_path / "root", {path: random_text(rng, path) for path in paths})
    edges = 0
    for _ in range(15):
        for path in rng.choices(paths, k=rng.randint(1, 3)):
            other = rng.choice(paths)
            if path not in index.texts or rng.random() < 0.6:
                index.save({path: random_text(rng, path)})
            elif other != path and other[-2:] == path[-2:]:
                index.save({other: index.texts[path], path: None})
            else:
                index.save({path: None})
            # Part of the work may be done, or the indexer replaced, before the next change.
            for _ in range(rng.randint(0, 2)):
                rng.choice((index.linker.link_imports, index.linker.link_uses))()
            if rng.random() < 0.2:
                index.linker = Linker(index.db, index.root, InlinePool())
        index.link()
        fresh = Index(index.root, rng.sample(sorted(index.texts.items()), len(index.texts)))
        assert contents(index) == contents(fresh)
        edges += len(contents(index)[0])
    assert edges > 15
    assert not caplog.records


@pytest.mark.parametrize("size", [10, 30_000])
def test_the_packs_that_hold_a_key_are_found_among_few_keys_and_many(size):
    packs = [
        links_questions.pack(range(n * size, (n + 1) * size)) if n != 2 else b"" for n in range(5)
    ]
    wanted = {0, 2 * size, 4 * size - 1, 2**32 - 1}
    assert links_questions.holding(packs, wanted) == [0, 3]


def test_a_body_uses_the_stored_outline_only_for_the_text_that_it_was_made_from(tmp_path):
    old, new = "class Old:\n    size = 1\n", "\nclass New:\n    size = 1\n"
    index = Index(tmp_path)
    index.save({"a.py": old})
    (file,) = links_work.waiting(index.db, links.READ_BODY)
    stored = links.get_part(index.db, links.OUTLINE, file.file_id)
    assert links.decode_outline(stored, checksum_of(old)) == outline(
        "a.py", old, parse("a.py", old)
    )
    (tmp_path / "a.py").write_text(new)
    index.link()
    assert list(links.load_shapes(index.db, file.file_id).values) == ["New.size"]
    assert links.get_part(index.db, links.OUTLINE, file.file_id) is None


@pytest.mark.parametrize("limit", [1, 100])
def test_names_are_defined_alike_whether_asked_singly_or_listed(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(project, "_NAMES_ASKED_SINGLY", 1)
    monkeypatch.setattr(project, "_MAX_LISTED_NAMES", limit)
    index = Index(tmp_path, {"shop.py": "class Cart:\n    size = 1", "guide.md": "# Intro"})
    names = ["absent", "Cart", "cart", "size", "Intro", "shop", "shop.py"]
    assert list(filter(project.Project(index.db, "").is_defined, names)) == ["Cart", "size"]
