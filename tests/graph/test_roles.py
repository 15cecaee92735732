"""A file's role follows the evidence."""

import pytest

from tests.graph.support import Index

SHIPPED = {
    "app/rates.py": "def rate(): ...",
    "app/spec/rules.py": "",
    "app/spec/loader.py": "from app.rates import rate\nfrom app.spec import rules\nrate()",
    "app/main.py": "from app.spec import loader",
}


def test_what_shipped_code_imports_is_source_for_as_long_as_it_does(tmp_path):
    index = Index(tmp_path, SHIPPED)
    for change, role in [
        ({}, "source"),
        ({"app/spec/loader.py": SHIPPED["app/spec/loader.py"] + "\n"}, "source"),
        ({"app/main.py": ""}, "test"),
    ]:
        graph = index.change(change)
        assert [graph.role(f"app/spec/{name}.py") for name in ("loader", "rules")] == [role] * 2
        found = graph.dependents(graph.target("app/rates.py", "rate"))
        assert (found.files if role == "source" else found.tests) == ("app/spec/loader.py",)


@pytest.mark.parametrize(
    ("importer", "role"),
    [
        *((name, "test") for name in ("runtests.py", "scripts/check.py", "tests_e2e/login.py")),
        *(
            (name, "source")
            for name in ("inspector.py", "latest.py", "config.py", "app/tools/a.py")
        ),
    ],
)
def test_what_runs_the_tests_does_not_ship_them(tmp_path, importer, role):
    files = {importer: "from spec import loader", "spec/loader.py": "def load(): ..."}
    assert Index(tmp_path, files).graph().role("spec/loader.py") == role


def test_a_module_that_is_built_only_for_tests_stays_one_when_it_is_saved(tmp_path):
    files = {
        "Cargo.toml": '[package]\nname = "dock"',
        "src/lib.rs": "#[cfg(test)]\nmod helpers;",
        "src/helpers.rs": "fn a() {}",
    }
    graph = Index(tmp_path, files).change({"src/helpers.rs": "fn a() {}\n// More."})
    assert graph.role("src/helpers.rs") == "test"


def test_examples_count_in_neither_part_of_the_core_rule(tmp_path):
    files = {f"examples/e{n}.py": "import lib" for n in range(150)} | {"lib.py": "", "app.py": ""}
    index = Index(tmp_path, files)
    assert index.graph().core_modules() == []
    assert index.graph({"app.py": "import lib"}).core_reason("lib.py") is None
    graph = index.change({f"s{n}.py": "import lib" for n in range(10)})
    assert graph.core_modules() == ["lib.py"]
    assert "10 or more make a core module among 12 source files" in graph.core_reason("lib.py")


def test_a_role_can_be_chosen_in_the_settings_and_taken_back(open_engine, tmp_path):
    user = "from tax import rate\ndef test_a(): rate()\ndef test_b(): ..."
    engine = open_engine(
        {"tax.py": "def rate(): ...", "checks/sums.py": user, "checks/keep.py": user}
    )
    for settings, expected in [
        ('[roles]\ntest = ["checks/", "!keep.py"]', {"checks/sums.py"}),
        ('[roles]\ntest = ["checks/"]\nsource = ["sums.py"]', {"checks/keep.py"}),
        ("", set()),
    ]:
        (engine.root / "cardinal.toml").write_text(settings)
        engine.catch_up("links")
        found = engine.impact("tax.py:1")
        assert {each.path for each in found.dependents if each.is_test} == expected
        assert {each.path for each in found.tests} == expected
