import os
import sys

import pytest

from cardinal.engine.edits import compare
from cardinal.engine.queries.diff import diff_impact
from cardinal.engine.revisions import former_contents
from cardinal.errors import UsageError
from cardinal.workspace.git import GitError
from tests.engine.projects import SHOP, InlineWorker, Project
from tests.support import commit_all, git, write_files

BEFORE = """\
from a import one, two
import os

LIMIT = 3
print("loaded")

class Cart:
    size = 1

    def total(self):
        return one()

    def clear(self):
        return os.sep

def last():
    pass
"""


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"one()": "one() + 1"}, ["modified Cart.total"]),
        ({"size = 1": "size = 2"}, ["modified Cart"]),
        ({"size = 1": "count = 1"}, ["modified Cart", "removed Cart.size"]),
        ({"LIMIT = 3": "LIMIT = 4"}, ["modified LIMIT"]),
        ({'"loaded"': '"ready"'}, ["modified "]),
        ({"def last": "@cache\ndef last"}, ["modified last"]),
        ({"def clear": "def wipe"}, ["removed Cart.clear", "added Cart.wipe"]),
        ({"class Cart": "class Bag"}, ["added Bag", "removed Cart"]),
        # An import that comes or goes with its use is no change to the file's other code.
        ({"two\n": "two, three\n", "one()": "one(three)"}, ["modified Cart.total"]),
        ({"import os\n": "", "os.sep": "'/'"}, ["modified Cart.clear"]),
        # These two may break an importer, and what uses the name.
        ({", two": "", "pass": "return"}, ["modified ", "modified last"]),
        ({"from a ": "from b ", "pass": "return"}, ["modified ", "modified last"]),
    ],
)
def test_an_edit_maps_to_its_definitions(edits, expected):
    after = BEFORE
    for old, new in edits.items():
        after = after.replace(old, new)
    changes = compare(InlineWorker(), "m.py", BEFORE, after).changes
    assert [f"{change.status} {change.target.name}" for change in changes] == expected


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "project", SHOP)
    commit_all(project.root)
    return project


def diff(project, revision="HEAD", buffers=()):
    return diff_impact(project.snapshot(buffers), revision)


def changes(found):
    return [(each.status, each.target.path, each.target.name) for each in found.changes]


def paths(rows):
    return [each.path for each in rows]


def test_a_clean_tree_reaches_nothing(project):
    os.utime(project.root / "shop/tax.py")
    (project.root / "shop/app.py").write_text(project.texts["shop/app.py"], newline="\r\n")
    found = diff(project)
    assert (found.changes, found.tests, found.dependents) == ((), (), ())


@pytest.mark.parametrize("state", ["unsaved", "saved", "staged"])
def test_a_changed_function_reaches_only_its_own_users(project, state):
    edit = project.edited("shop/tax.py", "== 0", "<= 0")
    if state != "unsaved":
        project.change(edit)
    if state == "staged":
        git(project.root, "add", "-A")
    found = diff(project, buffers=edit if state == "unsaved" else ())
    assert changes(found) == [("modified", "shop/tax.py", "exempt")]
    assert paths(found.dependents) == paths(found.tests) == ["tests/test_tax.py"]


def test_an_unsaved_rename_breaks_its_users_until_each_use_is_mended(project):
    edit = project.edited("shop/tax.py", "def exempt", "def is_exempt")
    broken = diff(project, buffers=edit).broken
    assert [(use.path, use.kind) for use in broken] == [
        ("tests/test_tax.py", "import"),
        ("tests/test_tax.py", "call"),
    ]
    edit["tests/test_tax.py"] = project.texts["tests/test_tax.py"].replace("exempt", "is_exempt", 1)
    assert [use.kind for use in diff(project, buffers=edit).broken] == ["call"]


def test_a_deleted_file_breaks_its_importers(project):
    project.change({"shop/cart.py": None})
    found = diff(project)
    assert changes(found) == [("removed", "shop/cart.py", "")]
    assert set(paths(found.broken)) == {"shop/checkout.py", "tests/test_cart.py"}
    assert paths(found.transitive) == ["shop/app.py"]
    assert paths(found.tests) == ["tests/test_cart.py"]
    assert found.unfollowed == ()


def test_a_renamed_file_breaks_only_those_who_did_not_follow(project):
    project.change({"shop/cart.py": None, "shop/basket.py": project.texts["shop/cart.py"]})
    project.change(project.edited("shop/checkout.py", "shop.cart", "shop.basket"))
    found = diff(project)
    assert (found.changes[0].status, found.changes[0].former_path) == ("renamed", "shop/cart.py")
    assert set(paths(found.broken)) == {"tests/test_cart.py"}


@pytest.mark.parametrize("source", ["shop.rules", "some_library"])
def test_a_function_that_moved_behind_an_import_breaks_nothing(project, source):
    kept, _, moved = project.texts["shop/tax.py"].partition("def exempt")
    project.change(
        {
            "shop/tax.py": f"{kept}from {source} import exempt\n",
            "shop/rules.py": f"def exempt{moved}",
        }
    )
    found = diff(project)
    assert found.broken == ()
    assert "tests/test_tax.py" in paths(found.tests)


def test_a_module_that_became_a_package_breaks_nothing(project):
    project.change({"shop/cart.py": None, "shop/cart/__init__.py": project.texts["shop/cart.py"]})
    assert diff(project).broken == ()


def test_a_new_test_is_run_and_a_deleted_one_is_not(project):
    project.change({"tests/test_new.py": "def test_it():\n    pass\n", "tests/test_tax.py": None})
    assert paths(diff(project).tests) == ["tests/test_new.py"]


def test_files_that_the_graph_cannot_follow_are_named(project):
    write_files(project.root, {"logo.png": b"\0\1", "same.png": b"\0\3", ".gitignore": "*.log\n"})
    commit_all(project.root)
    write_files(project.root, {"logo.png": b"\0\2", "same.png": b"\0\3", "run.log": "x"})
    project.change({"page.html": "<p>", "docs/guide.md": "# Other\n"})
    assert diff(project).unfollowed == ("logo.png", "page.html")


def test_three_dots_start_where_the_branch_left(project):
    git(project.root, "switch", "-qc", "topic")
    git(project.root, "switch", "-q", "main")
    write_files(project.root, {"later.py": "x = 1\n"})
    commit_all(project.root)
    git(project.root, "switch", "-q", "topic")
    project.change(project.edited("shop/app.py", "    pay()", "    return pay()"))
    commit_all(project.root)
    assert changes(diff(project, "main...HEAD")) == [("modified", "shop/app.py", "main")]
    assert ("removed", "later.py", "") in changes(diff(project, "main"))
    with pytest.raises(UsageError, match="ends at the work tree"):
        diff(project, "topic..main")


@pytest.mark.parametrize("revision", ["nope", "--output=x", "", "HEAD\nHEAD", "HEAD:shop", "a b"])
def test_a_wrong_revision_is_refused(project, revision):
    with pytest.raises(UsageError, match="revision"):
        diff(project, revision)


def test_the_root_may_be_a_subfolder(tmp_path):
    project = Project(tmp_path / "top" / "my app", SHOP)
    commit_all(write_files(tmp_path / "top", {"outside.py": "x = 1\n"}))
    write_files(tmp_path / "top", {"outside.py": "x = 2\n", "new.py": ""})
    project.change(project.edited("shop/cart.py", "pass", "return"))
    assert changes(diff(project)) == [("modified", "shop/cart.py", "Cart.clear")]


def test_before_the_first_commit_everything_is_new(tmp_path):
    write_files(tmp_path, {"a.py": ""})
    with pytest.raises(GitError, match="not under git"):
        former_contents(tmp_path, "HEAD")
    git(tmp_path, "init", "-q")
    assert former_contents(tmp_path, "HEAD") == {"a.py": None}


def test_a_change_inside_a_submodule_is_found(tmp_path):
    commit_all(write_files(tmp_path / "lib", {"a.py": "x = 1\n"}))
    commit_all(root := write_files(tmp_path / "top", {}))
    git(root, "submodule", "add", "-q", tmp_path / "lib", "lib")
    commit_all(root)
    write_files(root, {"lib/a.py": "x = 2\n"})
    assert former_contents(root, "HEAD")["lib/a.py"] == b"x = 1\n"


def test_files_outside_a_sparse_checkout_are_not_deleted(project):
    git(project.root, "sparse-checkout", "set", "shop")
    assert not (project.root / "tests").exists()
    assert all(path.startswith("shop/") for path in former_contents(project.root, "HEAD"))


def test_an_edit_that_keeps_size_and_time_is_seen(project):
    file = project.root / "shop/tax.py"
    status = file.stat()
    project.change(project.edited("shop/tax.py", "RATE = 2", "RATE = 3"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert changes(diff(project)) == [("modified", "shop/tax.py", "RATE")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_the_repository_s_own_programs_do_not_run(project, tmp_path):
    mark = tmp_path / "ran"
    (project.root / ".git/info/attributes").write_text("* filter=own diff=own\n")
    for name in ("filter.own.clean", "diff.own.textconv", "diff.external", "core.fsmonitor"):
        git(project.root, "config", name, f"touch '{mark}' #")
    project.change(project.edited("shop/cart.py", "pass", "None"))
    assert len(diff(project).changes) == 1
    assert not mark.exists()
    git(project.root, "diff")
    assert mark.exists()


def test_a_document_that_cites_a_removed_definition_is_listed(project):
    project.change(project.edited("shop/tax.py", "def rate", "def levy"))
    found = diff(project)
    assert paths(found.docs) == ["docs/guide.md"]
    assert ("shop/tax.py", "exempt") in {(use.path, use.owner) for use in found.broken}


@pytest.mark.parametrize("after", [None, "def other(): ...\n"])
def test_what_still_mentions_a_removed_definition_is_a_dependent(project, after):
    project.change({"hooks.py": "def send_receipt(): ...\n", "jobs.yaml": "run: send_receipt\n"})
    commit_all(project.root)
    project.change({"hooks.py": after})
    assert [(each.path, each.grade) for each in diff(project).dependents] == [
        ("jobs.yaml", "mention")
    ]


def test_a_mention_has_its_present_line_in_a_file_that_lost_something_too(project):
    jobs = 'def spare(): ...\n\n\nJOB = "send_receipt"\n'
    project.change({"hooks.py": "def send_receipt(): ...\n", "jobs.py": jobs})
    commit_all(project.root)
    project.change({"hooks.py": "", "jobs.py": 'JOB = "send_receipt"\n'})
    places = [(use.path, use.line) for each in diff(project).dependents for use in each.places]
    assert places == [("jobs.py", 1)]


def test_a_test_of_code_that_a_removal_broke_is_not_said_to_use_what_was_removed(project):
    project.change({"shop/tax.py": None})
    reasons = {test.path: test.why for test in diff(project).tests}
    assert reasons == {"tests/test_tax.py": "uses it", "tests/test_cart.py": "reaches it"}
