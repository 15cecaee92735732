import pytest

from tests.graph.support import Index, check_uses, cursor_target

HANDLER = {"shop/hooks.py": "def on_$0refund(): ..."}


def mentioning(root, files):
    graph = Index(root, files).graph()
    found = graph.dependents(cursor_target(graph, files))
    assert found.files == found.tests == ()
    return list(found.mentions)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("table.py", 'HOOKS = {"refund": "⟨on_refund⟩"}'),
        ("table.py", 'é = "é"; say(f"{é} calls ⟨on_refund⟩ when a payment is returned")'),
        ("table.py", "register(⟨on_refund⟩=True)"),
        ("table.py", "⟨on_refund⟩()"),
        ("deploy/hooks.yaml", "refund:\n  handler: ⟨on_refund⟩  "),
        ("page.liquid", "<p>{{ order | ⟨on_refund⟩ }}</p>"),
        ("run.sh", "#!/bin/sh\nshop-run ⟨on_refund⟩"),
        ("table.py", "from flask import g\ng.shop.⟨on_refund⟩()"),
        ("crontab", "* * * * * shop-run ⟨on_refund⟩"),
        ("page.mdx", "Try it: <Button press={⟨on_refund⟩} />"),
        ("templates/mail.md", "Dear {{ ⟨on_refund⟩() }}, on_refund"),
        ("client.ts", "rpc('⟨on_refund⟩')"),
    ],
)
def test_a_name_that_nothing_resolves_is_a_mention(tmp_path, path, text):
    check_uses(tmp_path, {**HANDLER, path: text})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "# on_refund is next"),
        ("a.py", 'def f():\n    """Works like on_refund, only slower."""'),
        ("a.py", "def f(on_refund):\n    return on_refund"),
        ("a.py", "def on_refund(): ...\non_refund()"),
        ("a.py", "from stripe import on_refund\non_refund()"),
        ("a.py", "import stripe\nstripe.on_refund()"),
        ("a.css", ".on_refund { color: red }"),
        ("a.mdx", "Call on_refund.\n\n```jsx\n<a b={on_refund} />\n```"),
        ("a.py", "x = 'upon_refund on_refunds'"),
        ("a.yaml", "# handler: on_refund"),
        ("a.ts", "shop.on_refund(); on_refund()"),
        ("NOTES.txt", "on_refund"),
    ],
)
def test_a_comment_a_local_a_namesake_or_another_language_is_none(tmp_path, path, text):
    assert mentioning(tmp_path, {**HANDLER, path: text}) == []


def test_a_plain_word_counts_alone_in_a_string_but_not_in_prose(tmp_path):
    files = {
        "a.py": "def re$0fund(): ...",
        "b.py": "run('refund')",
        "c.py": "say('we could not refund this order')",
        "d.ts": "run('refund')",
    }
    assert mentioning(tmp_path, files) == ["b.py"]


def test_a_member_that_a_library_base_might_have_is_still_a_mention(tmp_path):
    files = {
        "mixins.py": "class Audited:\n    def audit_$0trail(self): ...",
        "views.py": "from web import View\nclass A(View):\n  def get(self): self.⟨audit_trail⟩()",
    }
    check_uses(tmp_path, files)


def test_an_import_through_an_unknown_alias_is_a_mention(tmp_path):
    files = {
        "src/lib/tide.js": "export function high$0Water() {}",
        "src/a.js": "import { highWater } from '@sea/tide'; highWater()",
        "src/b.js": "import { highWater } from 'almanac'; highWater()",
    }
    assert mentioning(tmp_path, files) == ["src/a.js"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("plugin: shop.export", True),
        ("plugin: shop.export.run", True),
        ("script: ./shop/export.py", True),
        ("script: export.py", True),
        ("task: write_ledger", True),
        ("command: python -m export", True),
        ("command: gunicorn --workers 2 export:app", True),
        ("label: export.title", False),
        ("mode: export", False),
        ("script: other/export.rb", False),
    ],
)
def test_a_file_is_mentioned_by_its_path_its_module_or_its_definitions(tmp_path, text, expected):
    files = {"shop/export.py": "def write_ledger(): ...", "jobs.yaml": text}
    graph = Index(tmp_path, files).graph()
    file = graph.target("shop/export.py")
    assert graph.dependents(file).mentions == ("jobs.yaml",) * expected
    assert graph.is_leaf(file) != expected
    assert graph.file_stats([file.path])[file.path].dependents == 0


def test_a_name_too_common_to_list_is_said_to_be_so(tmp_path):
    files = {f"f{n}.yaml": "state: active" for n in range(20)} | {"a.py": "def act$0ive(): ..."}
    graph = Index(tmp_path, files).graph()
    target = cursor_target(graph, files)
    assert (graph.uses(target), graph.too_common(target)) == ([], ("active",))
    assert not graph.is_leaf(target)


def test_mentions_follow_a_definition_that_comes_and_goes(tmp_path):
    index = Index(tmp_path, {"a.py": "", "hooks.yaml": "handler: on_refund"})
    unsaved = index.graph({"a.py": "def on_refund(): ..."})
    saved = index.change({"a.py": "def on_refund(): ..."})
    for graph in (saved, unsaved):
        assert graph.dependents(graph.target("a.py", "on_refund")).mentions == ("hooks.yaml",)
    index.change({"a.py": ""})
    assert index.db.execute("SELECT count(*) FROM link_uses").fetchone() == (0,)


def test_a_match_by_name_stays_among_languages_that_can_call_each_other(tmp_path):
    files = {
        "Dialog.java": "class Dialog { void op$0en() {} }",
        "Main.kt": "fun show(any: dynamic) { any.first().‹open›() }",
        "tests/test_zip.py": "def test_zip(archive):\n    archive.open('a')",
    }
    graph = Index(tmp_path, files).graph()
    target = cursor_target(graph, files)
    assert {use.path for use in graph.uses(target)} == {"Main.kt"}
    assert graph.tests([target, graph.target("Dialog.java")]).tests == ()


@pytest.mark.parametrize(
    ("defining", "using"),
    [
        (
            {"m.py": "class User:\n    def gre$0et(self): ..."},
            {"v.py": "from flask_login import current_user\ncurrent_user.⟨greet⟩()"},
        ),
        (
            {"Bag.java": "class Bag { static int wei$0ght() { return 1; } }"},
            {"Trip.scala": "object Trip { def load() = Bag.⟨weight⟩() }"},
        ),
        (
            {"hash.c": "int fast_$0hash(void) { return 1; }"},
            {"a.py": "def run(lib):\n    lib.⟨fast_hash⟩()"},
        ),
    ],
)
def test_a_use_through_a_librarys_object_or_from_another_language(tmp_path, defining, using):
    check_uses(tmp_path, defining | using)


def test_a_plain_name_keeps_a_file_from_being_a_leaf_but_adds_nothing_to_a_used_one(tmp_path):
    files = {"a.py": "def cleanup(): ...", "b.py": "def cleanup(): ...", "c.py": "import b"}
    graph = Index(tmp_path, files | {"jobs.yaml": "task: cleanup"}).graph()
    found = [graph.dependents(graph.target(path)).mentions for path in ("a.py", "b.py")]
    assert found == [("jobs.yaml",), ()]


def test_a_use_in_an_inline_test_does_not_hide_the_same_files_possible_use(tmp_path):
    files = {
        "Cargo.toml": '[package]\nname = "shop"',
        "src/lib.rs": "mod cart;\nmod till;",
        "src/cart.rs": "pub struct Cart;\nimpl Cart {\n    pub fn grand_total(&self) {}\n}\n",
        "src/till.rs": "fn ring() {\n    unknown().grand_total();\n}\n"
        "#[test]\nfn adds() {\n    crate::cart::Cart::grand_total(&crate::cart::Cart);\n}\n",
    }
    graph = Index(tmp_path, files).graph()
    target = graph.target("src/cart.rs", "Cart.grand_total")
    assert graph.dependents(target).tests == ("src/till.rs",)
    assert not graph.is_leaf(target)
