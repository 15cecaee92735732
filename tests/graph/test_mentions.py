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
        ("a.py", "import stripe\nstripe.hooks.on_refund()"),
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
