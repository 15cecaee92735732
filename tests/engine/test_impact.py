import pytest

from cardinal.engine.queries import usage
from cardinal.engine.queries.file_graph import file_graph
from cardinal.engine.queries.impact import impact
from cardinal.engine.targets import find_target
from cardinal.errors import UsageError
from tests.engine.projects import SHOP, Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, SHOP)


def ask(query, project, typed, *options, buffers=()):
    snapshot = project.snapshot(buffers)
    return query(snapshot, find_target(snapshot, typed), *options)


def test_a_function_reaches_its_users_tests_docs_and_cards(project):
    found = ask(impact, project, "rate")
    assert found.coverage == "complete"
    assert [(each.path, each.certain) for each in found.dependents] == [("shop/cart.py", True)]
    assert [use.owner for use in found.own_uses] == ["exempt"]
    assert [[name for _, name in each.chain] for each in found.transitive] == [
        ["rate", "Cart.total", "pay"],
        ["rate", "Cart.total", "pay", "main"],
    ]
    assert [test.path for test in found.tests] == ["tests/test_tax.py", "tests/test_cart.py"]
    assert [(use.path, use.line) for use in found.docs] == [("docs/guide.md", 3)]
    assert [card.id for card in found.cards] == ["shop.tax", "shop.tax.rate"]


def test_a_sibling_s_card_is_left_out(project):
    assert [card.id for card in ask(impact, project, "exempt").cards] == ["shop.tax"]


def test_tests_and_guesses_come_after_certain_dependents(project):
    found = ask(impact, project, "Cart.total")
    assert [(each.path, each.certain, each.is_test) for each in found.dependents] == [
        ("shop/checkout.py", True, False),
        ("tests/test_cart.py", True, True),
        ("shop/loose.py", False, False),
    ]
    assert found.dependencies == ("shop/tax.py",)


@pytest.mark.parametrize(
    ("depth", "paths"),
    [(1, []), (2, ["shop/checkout.py"]), (None, ["shop/checkout.py", "shop/app.py"])],
)
def test_the_depth_limits_the_walk(project, depth, paths):
    assert [each.path for each in ask(impact, project, "shop/tax.py", depth).transitive] == paths


@pytest.mark.parametrize("depth", [0, -1, 1.5, True])
def test_a_wrong_depth_is_refused(project, depth):
    with pytest.raises(UsageError, match="depth"):
        ask(impact, project, "rate", depth)


def test_a_file_that_uses_only_a_member_is_reached_through_it(project):
    project.change(
        {
            "shop/make.py": "from shop.cart import Cart\ndef make() -> Cart: ...\n",
            "shop/wipe.py": "from shop.make import make\ndef wipe(): make().clear()\n",
        }
    )
    reached = {each.path: each for each in ask(impact, project, "Cart").transitive}
    assert [name for _, name in reached["shop/wipe.py"].chain] == ["Cart", "Cart.clear", "wipe"]


def test_an_unsaved_buffer_counts(project):
    buffers = project.edited("shop/tax.py", "Give the", "Find the")
    buffers["shop/loose.py"] = "from shop.tax import rate\nrate('de')\n"
    found = ask(impact, project, "rate", buffers=buffers)
    assert {each.path for each in found.dependents} == {"shop/cart.py", "shop/loose.py"}
    assert found.cards[1].role == "Find the rate for a country."


def test_an_empty_answer_says_how_far_to_trust_it(project):
    project.change({"run.sql": "CREATE TABLE orders (id INT);\n"})
    assert ask(impact, project, "run.sql").coverage == "unsupported"
    project.save({"shop/new.py": "import shop.app\n"})
    assert ask(impact, project, "shop/app.py").coverage == "indexing"


def test_references_can_be_kept_to_a_folder(project):
    project.change({"tests_old/a.py": "from shop.cart import Cart\n"})
    uses = ask(usage.references, project, "Cart", "tests").uses
    assert [(use.path, use.line) for use in uses] == [("tests/test_cart.py", n) for n in (1, 5)]


def test_calls_run_both_ways(project):
    found = ask(usage.calls, project, "Cart.total")
    assert [(call.other.name, call.certain) for call in found.callers] == [
        ("pay", True),
        ("test_total", True),
        ("guess", False),
    ]
    assert [(call.other.name, call.sites[0].line) for call in found.callees] == [("rate", 6)]


def test_untested_lists_what_no_trail_from_a_test_reaches(project):
    found = usage.untested(project.snapshot(), 1).definitions
    assert [(each.target.name, each.dependents) for each in found] == [("pay", 1)]
    assert usage.untested(project.snapshot(), 2).definitions == ()
    project.change({"tests/test_app.py": "from shop.app import main\ndef test_it(): main()\n"})
    assert usage.untested(project.snapshot(), 1).definitions == ()


def test_a_part_of_the_file_graph_keeps_the_files_that_it_imports(project):
    files = file_graph(project.snapshot(), "shop/cart.py").files
    assert [(file.path, file.imports) for file in files] == [
        ("shop/cart.py", ("shop/tax.py",)),
        ("shop/tax.py", ()),
    ]
    assert not any(file.is_test for file in file_graph(project.snapshot(), tests=False).files)


def test_the_file_graph_has_the_uses_that_are_no_imports(tmp_path):
    view = 'from flask import render_template\n\n\ndef home():\n    render_template("home.html")\n'
    files = {"app.py": view, "templates/home.html": "{{ user }}", "run.py": "import app\n"}
    project = Project(tmp_path, files)
    for buffers in ({}, {"app.py": view + "\n"}):
        found = file_graph(project.snapshot(buffers)).files
        assert {each.path: (each.imports, each.uses) for each in found} == {
            "app.py": ((), ("templates/home.html",)),
            "run.py": (("app.py",), ()),
            "templates/home.html": ((), ()),
        }
