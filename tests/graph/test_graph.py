import pytest

from cardinal.analysis.source import FileText, analyse_buffer
from cardinal.graph.answers import Dependents, FileStats, Target
from tests.graph.support import Index

SHOP = {
    "money.py": "def round_up(x):\n    return x\n\ndef unused(): ...",
    "tax.py": "from money import round_up\n\ndef rate():\n    return round_up(1)\ndef other(): 1",
    "cart.py": "import tax\n\nclass Cart:\n    def total(self):\n        return tax.rate()",
    "page.py": "from cart import Cart\n\ndef show(c: Cart):\n    c.total()",
    "report.py": "from tax import other",
    "tests/test_money.py": "from money import round_up\ndef test_it(): round_up(2)",
    "notes.yaml": "a: 1",
}


@pytest.fixture
def index(tmp_path):
    return Index(tmp_path, SHOP)


def users_of(count, module="hub"):
    return {f"user{n}.py": f"import {module}" for n in range(count)}


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        (("tax.py", 3, 5), ("definition", "tax.py", "rate")),
        (("tax.py", 4, 12), ("use", "money.py", "round_up")),
        (("tax.py", 1, 20), ("import", "money.py", "round_up")),
        (("tax.py", 1, 6), ("import", "money.py", "")),
        (("tax.py", 1, 1), ("file", "tax.py", "")),
        (("tax.py", 4, 5), None),
        (("tax.py", 99, 0), None),
        (("missing.py", 1, 0), None),
    ],
)
def test_what_a_position_points_at(index, place, expected):
    hit = index.graph().occurrence_at(*place)
    assert (hit and (hit.via, hit.target.path, hit.target.name)) == expected


def test_dependents_keep_tests_apart(index):
    graph = index.graph()
    expected = Dependents(("tax.py",), ("tests/test_money.py",))
    assert graph.dependents(graph.target("money.py")) == expected
    assert graph.dependents(graph.target("money.py", "round_up")) == expected
    assert graph.dependents(graph.target("money.py", "unused")) == Dependents()


def test_uses_say_who_holds_them_and_can_be_narrowed(index):
    graph = index.graph()
    uses = graph.uses(graph.target("money.py", "round_up"), within=["tax.py"])
    assert [(use.line, use.kind, use.owner) for use in uses] == [
        (1, "import", ""),
        (4, "call", "rate"),
    ]


def test_outgoing_uses_include_those_of_members(index):
    graph = index.graph()
    cart = graph.target("cart.py", "Cart")
    assert [(use.target_path, use.target_name) for use in graph.outgoing(cart)] == [
        ("tax.py", "rate")
    ]
    assert graph.dependencies(cart) == ["tax.py"]
    assert graph.dependencies(graph.target("page.py")) == ["cart.py"]


def test_a_definition_reaches_only_what_uses_its_users(index):
    graph = index.graph()
    target = graph.target("money.py", "round_up")
    reached = graph.transitive(target)
    assert [(each.path, each.depth) for each in reached] == [
        ("tax.py", 1),
        ("cart.py", 2),
        ("page.py", 3),
    ]
    assert [name for _, name in reached[-1].chain] == ["round_up", "rate", "Cart.total", "show"]
    assert graph.transitive(target, 2) == reached[:2]
    assert graph.transitive_count(target) == (3, True)


def test_a_file_reaches_all_that_imports_it(index):
    graph = index.graph()
    reached = graph.transitive(graph.target("money.py"))
    assert [each.path for each in reached] == ["tax.py", "cart.py", "report.py", "page.py"]
    assert graph.transitive_count(graph.target("money.py")) == (4, True)


def test_a_count_that_is_cut_short_says_so(tmp_path):
    chain = "".join(f"def f{n + 1}(): f{n}()\n" for n in range(300))
    graph = Index(tmp_path, {"a.py": "def f0(): ...\n" + chain, "b.py": "import a\na.f300"}).graph()
    assert graph.transitive_count(graph.target("a.py", "f0")) == (0, False)
    assert [each.path for each in graph.transitive(graph.target("a.py", "f0"))] == ["b.py"]


def test_depth_is_the_longest_chain_with_a_cycle_as_one_step(tmp_path):
    files = {
        "top.py": "import a, leaf",
        "a.py": "import b",
        "b.py": "import c",
        "c.py": "import a, leaf",
        "leaf.py": "",
    }
    file_stats = Index(tmp_path, files).graph().file_stats(files)
    assert [each.depth for each in file_stats.values()] == [0, 1, 1, 1, 2]


def test_core_takes_ten_certain_dependents_outside_the_tests(tmp_path):
    index = Index(
        tmp_path,
        {
            "hub.py": "class Hub:\n  def spin(self): ...",
            "guess.py": "def f(x): x.spin()",
            "tests/test_hub.py": "import hub",
            **users_of(9),
        },
    )
    assert index.graph().file_stats(["hub.py"]) == {"hub.py": FileStats(9, 1, False)}
    assert index.graph().core_reason("hub.py") is None
    assert index.graph({"new.py": "import hub"}).file_stats(["hub.py"])["hub.py"].is_core
    graph = index.change(users_of(10))
    assert graph.core_modules() == ["hub.py"]
    assert graph.core_reason("hub.py").startswith("10 files outside the tests depend on it")


def test_the_bar_for_core_rises_with_the_project(tmp_path):
    files = {"hub.py": "", **users_of(10), **{f"idle{n}.py": "" for n in range(89)}}
    index = Index(tmp_path, files)
    assert index.graph().core_modules() == ["hub.py"]
    assert index.change({"one_more.py": ""}).core_modules() == []


def test_an_empty_answer_is_marked_while_unfinished_or_unsupported(index):
    assert index.graph().coverage("money.py") == "complete"
    assert index.graph().coverage("notes.yaml") == "unsupported"
    assert index.graph().file_stats(["notes.yaml"]) == {"notes.yaml": FileStats()}
    index.save({"new.py": ""})
    assert index.graph().file_stats(["new.py"]) == {"new.py": FileStats()}
    index.linker.link_imports()
    assert index.graph().file_stats(["new.py"]) == {"new.py": FileStats(0, 0)}
    assert index.graph().coverage("money.py") == "indexing"


def test_the_most_used_definitions(index):
    graph = index.change({"more.py": "from tax import rate"})
    assert [(each.name, count) for each, count in graph.most_used(2)] == [("rate", 2)]
    assert [(each.name, n) for each, n in graph.most_used(1, "money.py")] == [("round_up", 1)]


def test_buffers_replace_their_files(index):
    graph = index.graph(
        {
            "tax.py": "def rate(): ...",
            "unsaved.py": "import money\n\nmoney.round_up(3)",
            "money.py": "# Moved down.\n" + SHOP["money.py"],
        }
    )
    target = graph.occurrence_at("unsaved.py", 3, 8).target
    assert (target.path, target.name, target.line) == ("money.py", "round_up", 2)
    assert graph.dependents(target).files == ("unsaved.py",)
    assert graph.dependents(Target("money.py")).files == ("unsaved.py",)
    assert graph.imports()["tax.py"] == []
    assert graph.imports()["unsaved.py"] == ["money.py"]


@pytest.mark.parametrize(
    ("path", "edited", "expected"),
    [
        ("money.py", "def rounded(x): ...", ["round_up"]),
        ("money.py", "def round_up(x): ...", []),
        ("money.py", "from math import ceil as round_up", []),
        ("money.py", "def new(): ...\nround_up = new", []),
        ("money.py", "x = (\nround_up", []),
        ("cart.py", "class Cart: ...", ["Cart.total"]),
        ("cart.py", "class Base:\n  def total(self): ...\nclass Cart(Base): ...", []),
        ("cart.py", "", ["Cart"]),
        ("lib.ts", "function a() {}\nexport default function b() {}", ["a"]),
        ("lib.ts", "export function a() {}\nexport default function renamed() {}", []),
        ("lib.ts", "function c() {}\nexport { c as a }", ["b"]),
    ],
)
def test_removing_what_others_use_is_noticed(index, path, edited, expected):
    index.change(
        {
            "lib.ts": "export function a() {}\nexport default function b() {}",
            "use.ts": "import b, { a } from './lib'",
        }
    )
    removed = index.graph({path: edited}).removed(path)
    assert [target.name for target, _ in removed] == expected
    assert all(uses and all(use.path != path for use in uses) for _, uses in removed)


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("def other(): ...", [("cart.py", "rate")]),
        (None, [("cart.py", ""), ("cart.py", "rate"), ("report.py", ""), ("report.py", "other")]),
    ],
)
def test_what_still_names_deleted_code_is_found(index, now, expected):
    former = analyse_buffer(FileText("tax.py", SHOP["tax.py"])).links
    uses = index.change({"tax.py": now}).former_uses({"tax.py": former})
    assert [(use.path, use.target_name) for use in uses] == expected
