"""What a change says about cards, in `impact` and in the summary for a pull request."""

import pytest
from markdown_it import MarkdownIt

from tests.cards.support import card, write
from tests.lsp.editor import editor_on
from tests.mcp.agent import agent_on
from tests.support import commit_all, legal, run

HOSTILE = "<img src=x> [a](b) *c* `d` @team #12 https://example.com | e"
GUARD = "    if is_locked(user):\n        raise ValueError\n"
LOCKED = "invariant=A locked user never gets a token."


def on(id, *fields, scope="symbol"):
    return card(id, *fields, scope=scope, opener="#")


FILES = {
    "auth.py": "def is_locked(user):\n    return user.locked\n\n\n"
    + on("auth.issue", LOCKED, "risk=auth", "rel=test>auth.former", "rel=policy>auth.rules")
    + f"def issue(user):\n{GUARD}    return 1\n\n\n"
    + on("auth.other", "invariant=Far away.")
    + "def other():\n    return 2\n",
    "web.py": "from flask import Flask\nfrom auth import issue, other\n\n"
    + "app = Flask(__name__)\n\n\n"
    + on("web.login", f"invariant={HOSTILE}", "rel=test>web.tests")
    + '@app.post("/login")\ndef login():\n    return issue(0)\n\n\n'
    + '@app.get("/other")\ndef elsewhere():\n    return other()\n',
    "rules.py": on("auth.rules", scope="module"),
    "mobile.py": on("mobile.login", "rel=mirror>auth.issue", scope="file"),
    "tests/test_black_box.py": on("auth.tests", scope="file") + "def test_it(): ...\n",
    "tests/test_browser.py": on("web.tests", scope="file") + "def test_it(): ...\n",
    ".llmnav/ids.jsonl": '{"id":"auth.former","state":"redirect","to":"auth.tests"}\n',
}


@pytest.fixture
def changed(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_LINGER", "30")
    write(tmp_path, FILES)
    commit_all(tmp_path)

    def impact(edits, *flags):
        text = FILES["auth.py"]
        for old, new in edits.items():
            text = text.replace(old, new)
        write(tmp_path, {"auth.py": text})
        return run(tmp_path, "impact", "--diff", *flags)

    return impact


def related(found):
    return [(each["id"], each["why"]) for each in found["related_cards"]]


def test_a_change_brings_up_its_cards_those_around_it_and_their_tests(changed):
    found = changed({GUARD: ""}, "--json").json
    assert [(c["id"], c["invariants"], c["risks"]) for c in found["cards"]] == [
        ("auth.issue", ["A locked user never gets a token."], ["auth"])
    ]
    assert related(found) == [
        ("auth.rules", "named by auth.issue as policy"),
        ("mobile.login", "names auth.issue as mirror"),
        ("web.login", "depends on issue"),
    ]
    assert [(t["file_path"], t["reason"], t["likely"]) for t in found["tests"]] == [
        ("tests/test_black_box.py", "card", True),
        ("tests/test_browser.py", "card", False),
    ]
    assert [each["name"] for each in found["reached_routes"]] == ["POST /login"]
    assert "    Invariant: A locked user never gets a token.\n" in changed({GUARD: ""}).out

    found = changed({"user.locked": "False"}, "--json").json
    assert found["cards"] == []
    assert related(found) == [
        ("auth.issue", "depends on is_locked"),
        ("web.login", "depends on is_locked, 2 steps away"),
    ]

    found = changed({GUARD: "", f"# {LOCKED}\n": ""}, "--json").json
    gone = found["related_cards"][0]
    assert (gone["reason"], gone["invariants"]) == ("removed", [LOCKED.partition("=")[2]])


async def test_editors_and_agents_hear_of_the_same_cards(changed, tmp_path):
    def brief(cards):
        return [(c["id"], c.get("invariants", []), c.get("risks", []), c.get("why")) for c in cards]

    found = changed({GUARD: ""}, "--json").json
    wanted = brief(found["cards"] + found["related_cards"])
    assert len(wanted) == 4
    async with agent_on(tmp_path) as agent:
        told = await agent.ask("impact")
        assert brief(told["cards"] + told["related_cards"]) == wanted
    async with editor_on(tmp_path) as editor:
        await editor.until_ready()
        shown = await editor.request("cardinal/diffImpact")
        assert brief(shown["cards"] + shown["relatedCards"]) == wanted


def test_the_review_summary_has_its_sections_and_keeps_text_as_text(changed, tmp_path):
    write(tmp_path, {legal("_odd `name`<b>.dat"): "1"})
    summary = changed({GUARD: "", "def other": "def another"}, "--format", "markdown").out
    sections = dict(part.split("\n", 1) for part in summary.split("\n### ")[1:])
    for title, said in {
        "Changed": "modified `issue`",
        "Broken uses": "still names `other`",
        "Routes and other entry points": "`route POST /login`: through `login`",
        "Invariants to re-read": "  - A locked user never gets a token.",
        "Tests to run": "`tests/test_black_box.py`: named by a card",
        "Gaps": "odd",
    }.items():
        assert said in sections[title]
    inline = [c for token in MarkdownIt().parse(summary) for c in token.children or ()]
    assert {each.type for each in inline} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert HOSTILE in "".join(each.content for each in inline)
    prose = "".join(each.content for each in inline if each.type == "text")
    assert not any(live in prose for live in ("@team", "#12", "://"))
    assert run(tmp_path, "impact", "auth.py", "--format", "markdown").status == 2


def test_the_summary_counts_test_blocks(tmp_path):
    text = "describe('a long title', () => {\n  it('adds', () => {\n    one();\n  });\n});\n"
    write(tmp_path, {"a.test.js": text})
    commit_all(tmp_path)
    write(tmp_path, {"a.test.js": text.replace("one", "two")})
    summary = run(tmp_path, "impact", "--diff", "--format", "markdown").out
    assert "- `a.test.js`: modified 1 test block\n" in summary


def test_a_deleted_risk_is_reported(changed):
    gone = changed({"# risk=auth\n": ""}, "--json").json["related_cards"][0]
    assert (gone["reason"], gone["invariants"], gone["risks"]) == ("removed", [], ["auth"])


def test_the_summary_does_not_claim_that_untouched_code_changed(changed, tmp_path):
    (tmp_path / "web.py").rename(tmp_path / "site.py")
    summary = changed({"berth fee": "mooring fee"}, "--format", "markdown").out
    assert "`auth.py:5` (its code or comments changed)" in summary
    assert "`site.py:7` (its file was renamed, with or without edits)" in summary
    assert "its code changed" not in summary


@pytest.mark.parametrize("folder", ["", "pk/"])
def test_a_go_module_card_covers_its_folder(tmp_path, folder):
    def go(id, scope):
        return card(id, LOCKED, scope=scope, opener="//") + "\npackage pk\n"

    code = "package pk\n\nfunc F() int { return 1 }\n"
    files = {
        "doc.go": go("pk.all", "module"),
        "other.go": go("pk.other", "file"),
        "below/doc.go": go("pk.below", "module"),
        "tool.py": on("pk.tool", LOCKED, scope="module"),
        "f.go": code,
    }
    write(tmp_path, {folder + path: text for path, text in files.items()})
    commit_all(tmp_path)
    write(tmp_path, {f"{folder}f.go": code.replace("1", "2")})
    for subject in ("--diff", f"{folder}f.go"):
        found = run(tmp_path, "impact", subject, "--json").json
        assert [each["id"] for each in found["cards"]] == ["pk.all"]
    summary = run(tmp_path, "impact", "--diff", "--format", "markdown").out
    assert "(another file of its module changed)" in summary
