"""`impact`, `refs`, `calls` and `graph`, through a real indexer."""

import os
from textwrap import dedent

import pytest

from tests.engine.projects import SHOP
from tests.support import commit_all, run, write_files


@pytest.fixture
def shop(open_engine):
    """The open engine keeps one indexer running for all of a test's commands."""
    return open_engine({**SHOP, "run.sh": "greet() { :; }"}, stage="links").root


def printed(root, *arguments):
    outcome = run(root, *arguments)
    assert (outcome.status, outcome.err) == (0, "")
    return outcome.out


def text(block):
    return dedent(block).lstrip("\n")


def paths(rows):
    return [row["file_path"] for row in rows]


def test_impact_of_a_target(shop, monkeypatch):
    assert printed(shop, "impact", "shop.tax.rate") == text("""
        shop/tax.py:15  function rate

        Dependents (1)
          shop/cart.py:6  Cart.total

        In its own file (1)
          shop/tax.py:20  exempt

        Indirect dependents (2)
          shop/checkout.py  pay → Cart.total
          shop/app.py       main → pay → Cart.total

        Tests, likeliest first (2)
          tests/test_tax.py   reaches it: test_exempt
          tests/test_cart.py  reaches it: test_total

        Docs (1)
          docs/guide.md:3  Guide

        Cards (2)
          shop/tax.py:1   shop.tax: Work out the tax on an order.
          shop/tax.py:10  shop.tax.rate: Give the rate for a country.
    """)
    assert "  shop/app.py  through shop/checkout.py\n" in printed(shop, "impact", "shop/cart.py")

    found = run(shop, "impact", "Cart.total", "--json").json
    assert (found["known"], found["is_core_module"]) == (True, False)
    assert [(each["file_path"], each["certain"]) for each in found["dependents"]] == [
        ("shop/checkout.py", True),
        ("tests/test_cart.py", True),
        ("shop/loose.py", False),
    ]
    assert paths(found["dependencies"]) == ["shop/tax.py"]
    (far,) = found["transitive"]
    assert [step["name"] for step in far["chain"]] == ["Cart.total", "pay", "main"]
    assert run(shop, "impact", "Cart.total", "--json", "--depth", 1).json["transitive"] == []

    monkeypatch.chdir(shop / "shop")
    assert printed(shop, "impact", "cart.py:6", "--tests-only") == "tests/test_cart.py\n"

    unsupported = run(shop, "impact", "run.sh")
    assert "No other file" not in unsupported.out
    assert "does not follow" in unsupported.err

    assert printed(shop, "impact", "--untested", "--min-dependents", 1).split("\n")[1:] == [
        "Used by 1 or more files, and reached by no test (1)",
        "  shop/checkout.py:4  pay, 1 dependent",
        "",
    ]
    assert run(shop, "impact", "--untested", "--json").json["untested"] == []


def test_impact_of_a_change(shop):
    assert "not under git" in run(shop, "impact", "--diff").err
    commit_all(shop)
    assert printed(shop, "impact", "--diff") == "Nothing has changed since HEAD.\n"

    cart = (shop / "shop/cart.py").read_text("utf-8")
    write_files(shop, {"shop/cart.py": cart.replace('"fr"', '"de"'), ".gitignore": "*.log"})
    assert printed(shop, "impact", "--diff", "--tests-only") == "tests/test_cart.py\n"

    commit_all(shop)
    (shop / "shop/checkout.py").unlink()
    write_files(shop, {"rates.csv": "fr,2"})
    outcome = run(shop, "impact", "--diff", "HEAD~1")
    assert outcome.out.startswith(
        text("""
        4 files changed since HEAD~1

        Changes (4)
          .gitignore        added
          rates.csv         added
          shop/cart.py:5    modified Cart.total
          shop/checkout.py  removed

        Removed, but still named (2)
          shop/app.py:1  pay
          shop/app.py:5  pay
        """)
    )
    assert outcome.err.endswith("cannot tell what depends on rates.csv, so more may be affected.\n")
    found = run(shop, "impact", "--diff", "--json").json
    assert [each["status"] for each in found["changed"]] == ["added", "removed"]
    assert (set(paths(found["broken"])), found["unfollowed"]) == ({"shop/app.py"}, ["rates.csv"])


def test_refs_and_calls(shop):
    assert printed(shop, "refs", "total") == text("""
        shop/cart.py:5  method Cart.total

        Uses (1 in 1 file)
          shop/checkout.py:5  return Cart().total()

        In tests (1 in 1 file)
          tests/test_cart.py:5  assert Cart().total()

        Possible (1 in 1 file)
          shop/loose.py:2  return thing.total()
    """)
    (use,) = run(shop, "refs", "total", "--path", "tests", "--json").json["references"]
    assert (use["line"], use["column"], use["container"]) == (5, 19, "test_total")
    assert printed(shop, "refs", "Cart.clear").endswith("No uses were found.\n")

    assert printed(shop, "calls", "total", "--path", "shop") == text("""
        shop/cart.py:5  method Cart.total

        Called by (1)
          shop/checkout.py:5  pay

        Possibly called by (1)
          shop/loose.py:2  guess

        Calls (1)
          shop/tax.py:15  rate
    """)
    found = run(shop, "calls", "pay", "--json").json
    assert [call["name"] for call in found["callers"]] == ["main"]
    assert [call["name"] for call in found["callees"]] == ["Cart", "Cart.total"]

    for arguments, status, cause in [
        (["refs", "totl"], 1, "No file, definition or card is named totl"),
        (["impact", "shop"], 1, "a file in it, such as shop/__init__.py"),
        (["calls", "pay", "--path", "nowhere"], 2, "There is no nowhere"),
        (["impact", "shop/tax.py:99"], 2, "has no line 99"),
        (["impact"], 2, "give either a TARGET"),
        (["impact", "pay", "--diff"], 2, "give either a TARGET"),
        (["impact", "--untested", "--tests-only"], 2, "takes none of"),
        (["graph", "--json", "--format", "dot"], 2, "contradict"),
    ]:
        outcome = run(shop, *arguments)
        assert (outcome.status, outcome.out) == (status, ""), arguments
        assert cause in outcome.err


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_the_graph_keeps_odd_paths_as_text(open_engine):
    odd = "app/[sku] `a` & <b>#_c_.ts"
    files = {"tax.ts": "", odd: "import '../tax'", "tax.test.ts": "import './tax'"}
    root = open_engine(files, stage="links").root
    imports = {odd: ["tax.ts"], "tax.test.ts": ["tax.ts"], "tax.ts": []}
    assert run(root, "graph").json == {"imports": imports, "core": [], "gaps": []}
    assert list(run(root, "graph", "--path", "app").json["imports"]) == [odd, "tax.ts"]
    assert printed(root, "graph", "--format", "mermaid", "--no-tests").split("\n")[2:] == [
        '  n0["app/#91;sku#93; #96;a#96; #38; #60;b#62;#35;#95;c#95;.ts"]',
        '  n1["tax.ts"]',
        "  n0 --> n1",
        "",
    ]
    write_files(root, {'say "hi".ts': "import './tax'"})
    dot = printed(root, "graph", "--format", "dot")
    assert '  "app/[sku] `a` &amp; <b>#_c_.ts" -> "tax.ts";\n' in dot
    assert '  "say \\"hi\\".ts" -> "tax.ts";\n' in dot
