"""The card commands: their flags, output shapes and exit statuses."""

import json

import pytest

from tests.cards.support import card, write
from tests.support import run

FAULTY = {"a,b 1.ts": card("a.b", "search=🚢|util"), "B.ts": card("b.c", role="Handle it")}


def test_check_in_every_format(tmp_path):
    write(tmp_path, FAULTY)
    text = run(tmp_path, "check")
    assert text.status == 1
    assert text.out.startswith("a,b 1.ts:4:10 error LNV007 ")
    assert text.out.endswith("\n1 error(s), 1 warning(s), 2 card(s)\n")
    github = run(tmp_path, "check", "--format=github").out.splitlines()
    assert github[0].startswith("::error file=a%2Cb 1.ts,line=4,col=10,title=LNV007::")
    assert len(github) == 2

    report = run(tmp_path, "check", "--format", "sarif", "--json").json
    assert (report["ok"], report["counts"]) == (False, {"error": 1, "warning": 1, "info": 0})
    assert [*report["diagnostics"][0]] == ["severity", "code", "message", "file", "line", "column"]
    first, second = run(tmp_path, "check", "--format", "editor").json["documents"]
    assert first["path"] == "B.ts"
    assert second["diagnostics"][0]["range"] == {
        "start": {"line": 3, "character": 10},
        "end": {"line": 3, "character": 14},
    }
    (sarif,) = run(tmp_path, "check", "--format", "sarif").json["runs"]
    assert [rule["id"] for rule in sarif["tool"]["driver"]["rules"]] == ["LNV006", "LNV007"]
    place = sarif["results"][1]["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("a%2Cb%201.ts", 4)
    assert run(tmp_path, "check", "B.ts").status == 0


def test_check_adds_documentation_faults_when_asked(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_LINGER", "30")
    source = (
        'def fee(days):\n    """Price it.\n\n    :param hours: How long.\n    """\ndef tax(): ...\n'
    )
    write(tmp_path, {"port/fee.py": source, "README.md": "See `port/dues.py`.\n"})

    def codes(*flags):
        done = run(tmp_path, "check", "--json", *flags)
        return done.status, [each["code"] for each in done.json["diagnostics"]]

    assert codes() == (0, [])
    assert codes("--docs") == (0, ["CRD104", "CRD105", "CRD102"])
    write(tmp_path, {"cardinal.toml": '[diagnostics]\ndisable = ["CRD105"]\n'})
    assert codes("--docs", "--strict", "port") == (1, ["CRD104"])


def test_a_refused_config_is_a_diagnostic_in_check_and_a_message_elsewhere(tmp_path):
    write(tmp_path, {".llmnav/config.json": '{\n  "sourceRoot": []\n}'})
    checked = run(tmp_path, "check", "--json")
    assert (checked.status, checked.json["diagnostics"][0]["line"]) == (1, 2)
    formatted = run(tmp_path, "format")
    assert (formatted.status, formatted.out) == (1, "")
    assert '.llmnav/config.json:2:3 "sourceRoot" is not a known key.' in formatted.err


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "--format", "xml"),
        ("check", "absent.ts"),
        ("query",),
        ("query", " "),
        ("query", "fee", "--top", "many"),
        ("init", "--agents", "robot"),
        ("audit", "--output", "../report.json"),
        ("eval", "--file", "absent.jsonl"),
    ],
)
def test_wrong_usage(tmp_path, arguments):
    done = run(tmp_path, *arguments)
    assert (done.status, done.out) == (2, "")
    assert list(tmp_path.iterdir()) == []


def test_format_and_generate_gate_on_drift(tmp_path):
    write(tmp_path, {"a.ts": card("a.b", "owns=a | b")})
    assert run(tmp_path, "generate").status == 1
    checked = run(tmp_path, "format", "--check", "--json")
    assert (checked.status, checked.json) == (
        1,
        {"ok": False, "changedFiles": ["a.ts"], "errors": []},
    )
    assert run(tmp_path, "format") == (0, "formatted a.ts\n", "")
    assert [
        run(tmp_path, "generate", *flags).status for flags in (["--check"], [], ["--verify"])
    ] == [1, 0, 0]


def test_a_cards_text_is_no_link_in_sarif_and_no_command_in_an_annotation(tmp_path):
    write(tmp_path, {"a,b::c.ts": card(stability="[x](y)%0A::stop-commands::")})
    (result,) = run(tmp_path, "check", "--format", "sarif").json["runs"][0]["results"]
    assert r"\[x\](y)" in result["message"]["text"]
    (line,) = run(tmp_path, "check", "--format", "github").out.splitlines()
    assert line.startswith("::error file=a%2Cb%3A%3Ac.ts,")
    assert (line.count("::"), "%250A" in line) == (2, True)


def test_a_cards_text_cannot_drive_the_terminal(tmp_path):
    write(tmp_path, {"a.ts": card(role="Clear \x1b[2J the screen.", stability="\x1b[2J")})
    for arguments in (
        ["check"],
        ["show", "harbor.fee"],
        ["query", "screen"],
        ["context", "harbor.fee"],
    ):
        assert "[2J" in (out := run(tmp_path, *arguments).out)
        assert "\x1b" not in out


def test_navigation_needs_no_generation(sample, monkeypatch):
    monkeypatch.setenv("CARDINAL_LINGER", "30")
    before = sorted(sample.rglob("*"))
    (best,) = run(sample, "query", "shop.money.allocate", "--top", "0", "--json").json
    assert (best["id"], best["location"]["symbol"]) == ("shop.money.allocate", "allocate")
    assert run(sample, "show", best["id"], "--json").json["card"]["role"] == best["role"]
    missing = run(sample, "show", "shop.mony")
    assert (missing.status, "Did you mean shop.money?" in missing.err) == (1, True)
    context = run(sample, "context", "shop.checkout", "--json").json
    assert "shop.money" in context["included"]
    assert "provenance=local-import" in context["text"]
    assert sorted(sample.rglob("*")) == before


def test_audit_and_eval_serve_a_repository_without_cards(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_LINGER", "30")
    users = {f"user{n}.py": "from tariff import berth_price\nberth_price()\n" for n in range(10)}
    queries = [{"query": "berth_price", "expected": ["tariff.py"]}]
    write(tmp_path, {**users, "tariff.py": "def berth_price(): ...\n", "main.py": "print()\n"})
    audit = run(tmp_path, "audit", "--fail-on", "high", "--json")
    ranked = [(each["path"], each["priority"]) for each in audit.json["candidates"]]
    assert (audit.status, ranked) == (1, [("tariff.py", "high"), ("main.py", "medium")])

    for expected_status in (0, 1):
        write(tmp_path, {".llmnav/eval/queries.jsonl": "\n".join(map(json.dumps, queries))})
        done = run(tmp_path, "eval", "--json")
        assert (done.status, done.json["cases"][0]["rank"]) == (expected_status, 1)
        queries.append({"query": "berth_price", "expected": ["main.py"]})


def test_show_and_impact_agree_on_which_cards_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_LINGER", "30")
    files = {
        "fee.ts": card("a.fee"),
        "bin/run.ts": card("a.unscanned"),
        "local/secret.ts": card("a.ignored"),
        ".gitignore": "local/\n",
        ".llmnav/ids.jsonl": '{"id":"a.former","state":"redirect","to":"a.fee"}\n',
    }
    write(tmp_path, files)
    for id, status in (("a.former", 0), ("a.unscanned", 1)):
        assert [run(tmp_path, command, id).status for command in ("show", "impact")] == [status] * 2
    assert run(tmp_path, "impact", "bin/run.ts", "--json").json["cards"] == []
    assert run(tmp_path, "show", "a.ignored").status == 0
    assert "The card a.ignored is in local/secret.ts" in run(tmp_path, "impact", "a.ignored").err
