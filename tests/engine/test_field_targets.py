"""Fields in look-ups, searches and warnings."""

import pytest

from cardinal.engine.earlier import EarlierTexts
from cardinal.engine.queries.removals import removals
from cardinal.engine.queries.search import search, symbols
from cardinal.engine.targets import find_target
from tests.engine.projects import Project

FILES = {
    "models.py": "class User:\n    name: str\n    failed_logins: int = 0\n    fail = False\n",
    "login.py": "from models import User\ndef fail(user: User):\n    user.failed_logins += 1\n",
    "Cart.java": "class Cart {\n  int total;\n  int total() { return total; }\n}\n",
    "cart.php": "<?php class Bag {\n  public $weight;\n}\n",
}


def removals_in(snapshot):
    earlier = EarlierTexts()
    earlier.remember("models.py", FILES["models.py"])
    return removals(snapshot, earlier).removals


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, FILES)


@pytest.mark.parametrize(
    ("typed", "name", "kind"),
    [
        ("User.failed_logins", "User.failed_logins", "field"),
        ("failed_logins", "User.failed_logins", "field"),
        ("models.py:3", "User.failed_logins", "field"),
        ("login.py:3:10", "User.failed_logins", "field"),
        ("models.py:1", "User", "class"),
        ("Bag::$weight", "Bag.weight", "field"),
        # A definition keeps its name, however many fields share it.
        ("fail", "fail", "function"),
        ("Cart.total", "Cart.total", "method"),
        ("Cart.total#", "Cart.total#", "field"),
        ("Cart.java:2", "Cart.total#", "field"),
    ],
)
def test_a_field_is_a_target_by_name_and_by_line(project, typed, name, kind):
    target = find_target(project.snapshot(), typed)
    assert (target.name, target.kind) == (name, kind)


def test_a_look_up_lists_definitions_before_fields_and_sees_buffers(project):
    snapshot = project.snapshot({"models.py": "class Account:\n    fail = True\n"})
    hits = symbols(snapshot, "fail", 10, ".", partial=False).hits
    assert [hit.qualified_name for hit in hits] == ["fail", "Account.fail"]


@pytest.mark.parametrize(
    ("query", "found"),
    [("failed_logins", True), ("User.name", True), ("name", False), ("failed logins", False)],
)
def test_a_search_shows_a_field_only_for_its_own_name(project, query, found):
    kinds = [hit.kind for hit in search(project.snapshot(), query, 5).hits]
    assert [at for at, kind in enumerate(kinds) if kind == "field"] == [0] * found


@pytest.mark.parametrize("is_saved", [False, True])
def test_renaming_a_field_that_is_in_use_is_reported(project, is_saved):
    edited = project.edited("models.py", "failed_logins", "strikes")
    if is_saved:
        project.change(edited)
    snapshot = project.snapshot({} if is_saved else edited)
    (removal,) = removals_in(snapshot)
    assert (removal.target.name, removal.successor.name) == ("User.failed_logins", "User.strikes")
    assert [(use.path, use.line) for use in removal.uses] == [("login.py", 3)]


def test_a_field_that_moves_to_a_base_class_is_not_removed(project):
    moved = "class Base:\n    failed_logins = 0\nclass User(Base): ...\n"
    snapshot = project.snapshot({"models.py": moved})
    assert removals_in(snapshot) == ()
