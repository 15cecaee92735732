"""What each tool answers."""

import json
import re

import jsonschema
import pytest

from cardinal.mcp.tools import definitions
from tests.mcp.agent import agent_on
from tests.support import commit_all, link, write_files


def paths(items):
    return [each["file_path"] for each in items]


def test_definitions_are_plain_read_only_schemas_without_a_root():
    tools = definitions()["tools"]
    assert [tool["name"] for tool in tools] == [
        *("search", "similar", "context", "impact", "references", "calls"),
        *("show_card", "check_cards", "status"),
        *("routes", "call_chain", "unused", "cycles", "grep"),
    ]
    for tool in tools:
        assert tool["annotations"]["readOnlyHint"] is True
        assert len(tool["description"]) < 200
        for schema in (tool["inputSchema"], tool["outputSchema"]):
            jsonschema.Draft202012Validator.check_schema(schema)
            assert schema["type"] == "object"
        assert "root" not in tool["inputSchema"]["properties"]
        # Some providers refuse these.
        assert not any(
            word in json.dumps(tool["inputSchema"]) for word in ("$ref", "anyOf", "null")
        )


async def test_search_similar_and_context(sample):
    async with agent_on(sample) as agent:
        found = await agent.ask("search", query="sales tax", limit=2)
        assert len(found["results"]) == 2 and "notes" not in found
        first = found["results"][0]
        assert (first["file_path"], first["line_start"], first["line_end"]) == (
            "shop/tax.py",
            8,
            10,
        )
        assert first["purpose"] == "Work out the tax that is due in the buyer's country."
        assert await agent.ask("search", query="qqqzzz") == {"results": []}

        alike = await agent.ask("similar", path=str(sample / "shop/payments/gateway.py"), line=22)
        assert "Gateway.credit" in [each.get("qualified_name") for each in alike["results"][:3]]

        packed = await agent.ask("context", task="sales tax", budget=300)
        assert packed["markdown"].startswith("## `shop/tax.py:8-10 sales_tax`")
        assert 100 < packed["tokens"] <= 300


async def test_impact_of_a_target_and_of_the_diff(sample):
    commit_all(sample)
    async with agent_on(sample) as agent:
        reach = await agent.ask("impact", target="shop.money.allocate")
        assert reach["targets"] == [{"file_path": "shop/money.py", "line": 39, "name": "allocate"}]
        assert paths(reach["dependents"]) == ["shop/payments/instalments.py", "tests/test_money.py"]
        assert reach["tests"][0]["name"] == "test_allocate_loses_no_cent"
        assert reach["is_core_module"]
        assert [card["id"] for card in reach["cards"]] == ["shop.money", "shop.money.allocate"]

        assert paths((await agent.ask("impact", target="sales_tax"))["docs"]) == ["docs/pricing.md"]

        local = await agent.ask("impact", target="RATES")
        assert (local["dependents"], local["own_uses"][0]["name"]) == ([], "sales_tax")

        every = await agent.ask("impact", target="shop/money.py", limit=200)
        cut = await agent.ask("impact", target="shop/money.py", limit=2)
        assert cut["dependents"] == every["dependents"][:2]
        assert cut["omitted"]["dependents"] == len(every["dependents"]) - 2

        assert (await agent.ask("impact"))["notes"] == ["Nothing has changed."]
        write_files(sample, {"shop/tax.py": "RATES = {}\n"})
        diff = await agent.ask("impact")
        assert "shop/checkout.py" in paths(diff["broken"])
        assert "tests/test_checkout.py" in paths(diff["tests"])
        commit_all(sample)
        assert (await agent.ask("impact", revision="HEAD~1"))["broken"] == diff["broken"]


async def test_references_and_calls(sample):
    async with agent_on(sample) as agent:
        uses = (await agent.ask("references", target="allocate", under="shop"))["references"]
        assert [(use["kind"], use["line"]) for use in uses] == [("import", 5), ("call", 10)]
        assert "allocate(" in uses[1]["text"]
        assert (await agent.ask("references", target="Money", limit=1))["omitted"]["references"] > 9

        calls = await agent.ask("calls", target="shop/checkout.py:22")
        assert calls["target"]["name"] == "order_total"
        assert calls["callers"][0]["name"] == "place_order"
        assert {"file_path": "shop/tax.py", "line": 8, "name": "sales_tax"} in calls["callees"]
        assert "does not follow" in (await agent.ask("calls", target="README.md"))["notes"][0]


async def test_card_tools_need_no_index(sample, home):
    async with agent_on(sample) as agent:
        card = await agent.ask("show_card", id="shop.money.allocate")
        assert card["fields"]["role"] == "Divide an amount into near-equal shares."
        assert card["place"] == {"file_path": "shop/money.py", "line": 39, "name": "allocate"}
        assert "not the ID of any card" in await agent.failure("show_card", id="shop.nothing")

        report = await agent.ask("check_cards")
        first = report["diagnostics"][0]
        assert (report["ok"], first["file"], first["line"]) == (False, "shop/shipping.py", 5)
        assert (await agent.ask("check_cards", paths=["shop/money.py"]))["ok"]
    assert not (home / "indexes").exists()


@pytest.mark.parametrize("is_linked", [False, True])
async def test_a_path_outside_the_root_is_refused(sample, tmp_path, is_linked):
    outside = write_files(tmp_path / "other", {"vault.py": "def open_vault(): ...\n"})
    paths = ["../other/vault.py", str(outside / "vault.py")]
    if is_linked:
        link(sample / "link", outside)
        paths = ["link/vault.py"]
    async with agent_on(sample) as agent:
        for path in paths:
            for tool, arguments in [
                ("similar", {"path": path}),
                ("check_cards", {"paths": [path]}),
                ("references", {"target": "Money", "under": path}),
                ("impact", {"target": path}),
                ("calls", {"target": f"{path}:1"}),
            ]:
                refusal = await agent.failure(tool, **arguments)
                assert re.search("outside the root|inside a linked folder", refusal), refusal
        assert "open_vault" not in await agent.names("open_vault")


async def test_a_failure_names_its_remedy(sample):
    async with agent_on(sample) as agent:
        for tool, arguments, remedy in [
            ("search", {}, "search takes query, limit"),
            ("search", {"query": "tax", "root": "/"}, "`root`"),
            ("search", {"query": "tax", "limit": 51}, "less than or equal to 50"),
            ("search", {"query": " "}, "Describe the code"),
            ("context", {"task": "tax", "budget": 20_001}, "20000"),
            ("similar", {"path": "a\0b"}, "is not a path"),
            ("similar", {"path": "shop/tax.py", "line": 99}, "99"),
            ("references", {"target": "Money", "under": "shpo"}, "shpo does not exist"),
            ("calls", {"target": "sales_tx"}, "sales_tax"),
            ("calls", {"target": "__init__"}, "shop/cart.py:10"),
            ("impact", {"target": "Money", "revision": "HEAD"}, "not both"),
            ("impact", {}, "git"),
        ]:
            assert remedy in await agent.failure(tool, **arguments), (tool, arguments)


async def test_routes_chains_unused_code_and_cycles(tmp_path):
    files = {
        "app.py": "import rates\nfrom flask import Flask\napp = Flask(__name__)\n"
        "@app.get('/rates/<code>')\ndef show_rate(code):\n    return rates.look_up()\n",
        "rates.py": "import app\ndef look_up(): ...\ndef old_rate(): ...\n",
    }
    async with agent_on(write_files(tmp_path / "app", files)) as agent:
        (route,) = (await agent.ask("routes", url="GET /rates/eur"))["routes"]
        assert (route["name"], route["handler"]["name"]) == ("GET /rates/{code}", "show_rate")
        assert (await agent.ask("impact", target="show_rate"))["entry_points"] == [
            "route GET /rates/{code}"
        ]
        chain = await agent.ask("call_chain", start="/rates/eur", end="look_up")
        assert [(call["name"], call["line"]) for call in chain["calls"]] == [("show_rate", 6)]
        assert [each["name"] for each in (await agent.ask("unused"))["unused"]] == ["old_rate"]
        cycles = (await agent.ask("cycles"))["cycles"]
        assert cycles == [{"size": 2, "example": ["app.py", "rates.py"]}]


async def test_grep_says_how_many_lines_it_left_out(sample):
    async with agent_on(sample) as agent:
        found = await agent.ask("grep", pattern="RAT.S", regex=True, filters="lang:py", limit=1)
        assert found["omitted"] == {"matches": 1}
        assert [(each["line"], each["name"]) for each in found["matches"]] == [(5, "RATES")]
