"""What the editor shows: one finding for one mistake, on the offending text, with a fix."""

import json
import re
from pathlib import Path

import pytest

from cardinal.cards.config import ConfigError, config_schema, parse_config
from cardinal.cards.explanations import explanation_uri
from cardinal.cards.findings import CODES
from cardinal.cards.rules.repository import findings_of
from tests.cards.support import applied, card, covered, deck_of

PACKAGE = Path(__file__).parents[2] / "server/cardinal"
TARGET = card("harbor.tests")
CODE = "export function fee() {\n  let a = 1;\n  return a;\n}\n"
IDS = ".llmnav/ids.jsonl"


def dispositions(*paths):
    listed = [{"path": path, "reason": "It only holds data."} for path in paths]
    return json.dumps({"audit": {"dispositions": listed}})


def shown(root, files):
    return findings_of(deck_of(root, files), for_editor=True)


@pytest.mark.parametrize(
    ("text", "code", "marked", "is_fixable"),
    [
        (card(stability="contrat"), "LNV005", "contrat", True),
        (card(stability="solid"), "LNV005", "solid", True),
        (card("Harbor.Berth_Fee"), "LNV002", "Harbor.Berth_Fee", True),
        (card().replace("role=", "rol="), "LNV005", "rol", True),
        (card().replace("role=", "Role = "), "LNV011", "Role = Compute the berth fee", True),
        (card().replace("stability=contract\n", ""), "LNV001", "/* llmnav/1 file", True),
        (card().replace("id=harbor.fee\n", ""), "LNV001", "/* llmnav/1 file", True),
        (card("a.b", "updated_at=today"), "LNV003", "updated_at", True),
        (card("a.b", "colour="), "LNV005", "colour", True),
        (card("a.b", "owns="), "LNV005", "owns=", True),
        (card("a.b", "rel="), "LNV005", "rel=", True),
        (card("a.b", "owns=a||b"), "LNV005", "a||b", True),
        (card("a.b", "owns=a", "owns=b"), "LNV005", "owns", True),
        (card("a.b", "owns=a | b"), "LNV010", "owns=a | b", True),
        (card("a.b", "effect=fs.read", "owns=a"), "LNV010", "owns", True),
        (card("a.b", "owns=🚢|Tug|tug"), "LNV005", "tug", True),
        (card("a.b", "effect=fs.read|db.wirte(a)"), "LNV005", "db.wirte", True),
        (card("a.b", "effect=fs.read(a)"), "LNV005", "fs.read(a)", True),
        (card("a.b", "risk=migration|concurency"), "LNV005", "concurency", True),
        (card("a.b", "invariant=A.", "risk=auth"), "LNV001", "auth", False),
        (card("a.b", "invariant=A.", "invariant=See line 12."), "LNV003", "line 12", False),
        (card("a.b", "search=dock fee|util"), "LNV007", "util", False),
        (card("a.b", "rel=test>a.b", "rel=policy>harbor.test"), "LNV008", "harbor.test", True),
        (card("a.b", "rel=polcy>harbor.tests"), "LNV005", "polcy", True),
        (card("a.b", "rel=test > harbor.tests"), "LNV005", "test > harbor.tests", True),
        (card("a.b", "rel=test>Harbor.Tests"), "LNV005", "Harbor.Tests", True),
        (card("a.b", "rel=test>other/a.b"), "LNV005", "other/a.b", True),
        (card("a.b", "rel=calls>no.where"), "LNV004", "calls", True),
        (card(scope="symbol") + "start();\n", "LNV011", "symbol", True),
        (card().replace("/*", "/**"), "CRD001", "/**", True),
        (card(scope="modul"), "CRD001", "modul", True),
        (card().replace("/1", "/2"), "CRD001", "llmnav/2", True),
        (card(opener="//").replace("1 f", "1\xa0f"), "CRD001", "llmnav/1\xa0file", True),
        # Half-typed cards, above code, other comments, another card and a glob.
        (card(scope="symbol").replace("*/\n", "") + CODE, "LNV011", "/* llmnav/1 symbol", True),
        (card().replace("*/\n", "") + CODE + "/** Doc. */\n", "LNV011", "/* llmnav/1 file", True),
        (card().replace("*/\n", "") + card("a.b"), "LNV011", "/* llmnav/1 file", True),
        (card().replace("*/\n", "") + "glob('**/a')\n", "LNV011", "/* llmnav/1 file", True),
        (card().replace("*/\n", "") + "every('*/5 * * * *')\n", "LNV011", "/* llmnav/1 file", True),
        (card().replace("*/\n", "") + "a = <b\n  id='c'\n/>\n", "LNV011", "/* llmnav/1 file", True),
        (card(opener="//").replace("// /llmnav\n", "") + CODE, "LNV011", "// llmnav/1 file", True),
        ("// llmnav/1 file\n// id=a.b\n// Prose.\n" + CODE, "LNV011", "// llmnav/1 file", False),
        ("/* llmnav/1 symbol\nid=a.b\nro\n" + CODE, "LNV011", "/* llmnav/1 symbol", False),
    ],
)  # fmt: skip
def test_one_mistake_gives_one_finding(tmp_path, text, code, marked, is_fixable):
    (finding,) = shown(tmp_path, {"a.ts": text, "b.ts": TARGET})
    assert finding.code == code
    assert covered(text, finding.span).removesuffix(" owed for one finished visit.") == marked
    if is_fixable:
        assert shown(tmp_path, {"a.ts": applied(text, finding.fixes[0].edits)}) == []


def test_check_keeps_llmnavs_line_and_echoes(tmp_path):
    text = card("a.b", "rel=test>a.b", "rel=polcy>a.b", "colour=teal")
    found = findings_of(deck_of(tmp_path, {"a.ts": text}))
    assert sorted((f.reported_span.line, f.span.line, f.code) for f in found) == [
        (1, 6, "LNV010"),
        (4, 5, "LNV005"),
        (6, 6, "LNV005"),
    ]


def test_an_unclosed_card_spares_the_code_in_check_too(tmp_path):
    text = card().replace("*/\n", "") + CODE * 20
    assert sorted(f.code for f in findings_of(deck_of(tmp_path, {"a.ts": text}))) == [
        "LNV010",
        "LNV011",
    ]


def test_a_card_that_opens_inside_another_is_reported(tmp_path):
    text = card(opener="#", role="Explain what /* llmnav/1 file */ means.")
    deck = deck_of(tmp_path, {"a.ts": text, "b.py": text.replace("harbor", "port")})
    assert [len(deck.cards_in(path)) for path in ("a.ts", "b.py")] == [2, 1]
    assert [(f.path, f.span.line) for f in findings_of(deck) if f.code == "LNV011"] == [("a.ts", 3)]


def test_files_that_llmnav_accepts_are_accepted(tmp_path):
    reference = {"from": " a.b", "to": "a.c", "kind": "calls", "path": ".", "confidence": None}
    graph = {"schemaVersion": 1, "repositoryId": "r", "definitions": [], "references": [reference]}
    config = {"excludeFiles": ["old\\*"], "graph": {"indexFiles": ["g.json"]}}
    files = {".llmnav/config.json": json.dumps(config), "g.json": json.dumps(graph)}
    deck = deck_of(tmp_path, {**files, "old/a.ts": card("X")})
    assert findings_of(deck) == []
    (read,) = deck.graph_inputs[0].references
    assert (read.source, read.confidence) == ("r/a.b", 0.8)


def test_the_editor_marks_both_cards_with_one_id(tmp_path):
    found = shown(tmp_path, {"a.ts": card(), "b.ts": card()})
    assert {(f.path, f.related[0][0]) for f in found} == {("a.ts", "b.ts"), ("b.ts", "a.ts")}


@pytest.mark.parametrize("character", ["🚢", "e\u0301"])
def test_a_role_is_measured_in_characters(tmp_path, character):
    assert shown(tmp_path, {"a.ts": card(scope="module", role=character * 180)}) == []


def test_prose_about_cards_is_no_near_miss(tmp_path):
    text = "// llmnav/1 cards are parsed here.\nconst a = `\n/** llmnav/1 file\n`\n"
    assert shown(tmp_path, {"a.ts": text}) == []


def test_only_crd_codes_can_be_disabled(tmp_path):
    deck = deck_of(tmp_path, {"a.ts": card(scope="modul"), "b.ts": card(stability="x")})
    assert [f.code for f in findings_of(deck, disabled={"CRD001", "LNV005"})] == ["LNV005"]


@pytest.mark.parametrize(
    ("path", "text", "code", "marked"),
    [
        (IDS, '# note\n\n{"id": "a.b", "state": "retird"}', "LNV002", '"retird"'),
        (IDS, '\n{"id": "a.b", "state": "redirect", "to": "no.pe"}', "LNV002", '"no.pe"'),
        (IDS, '\n{"id": "a.b", "state": "redirect", "to": "Bad"}', "LNV002", '"Bad"'),
        (IDS, '\n{"id": "a.b", "state": "active"}', "LNV012", '"a.b"'),
        (".llmnav/lexicon.json", '{"aliases": {"a": ["harbor.fee",\n"n.o"]}}', "CRD003", '"n.o"'),
        (".llmnav/lexicon.json", '{"alias": {}}', "CRD002", '"alias"'),
        (".llmnav/lexicon.json", '{"aliases": {},}', "CRD002", "}"),
    ],
)
def test_hand_kept_files_get_exact_places(tmp_path, path, text, code, marked):
    (finding,) = shown(tmp_path, {"a.ts": card(), path: text})
    assert (finding.path, finding.code, covered(text, finding.span)) == (path, code, marked)
    assert str(tmp_path) not in finding.message


def test_a_long_trail_of_redirects_resolves(tmp_path):
    ids = [*(f"old.n{n}" for n in range(3000)), "harbor.fee"]
    lines = (
        json.dumps({"id": a, "state": "redirect", "to": ids[n + 1]}) for n, a in enumerate(ids[:-1])
    )
    files = {IDS: "\n".join(lines), "a.ts": card() + card("a.b", "rel=policy>old.n0")}
    assert shown(tmp_path, files) == []


@pytest.mark.parametrize(
    ("text", "marked", "said"),
    [
        ('{"lint": {\n"maxRoleLenght": 50}}', '"maxRoleLenght"', 'Did you mean "maxRoleLength"?'),
        ('{"includeExtensions": [".ts", 1]}', "1", '"includeExtensions[1]" must be an extension'),
        ('{"excludeFiles": ["a", "A"]}', '"A"', "repeats"),
        ('{"coverageRules": [{"name": "a"}]}', '{"name": "a"}', 'needs the key "match"'),
        ('{"lint": {"strictRisks": ["mony"]}}', '"mony"', 'Did you mean "money"?'),
        ('{"lint": {"maxSearchTerms": 1}}', "1", "at least minSearchTerms"),
        ('{"lint": {"maxEffects": true}}', "true", "a whole number"),
        ('{"lint": {"additionalRisks": ["auth"]}}', '"auth"', "not built in"),
        ('{"graph": {"indexFiles": ["C:/g.json"]}}', '"C:/g.json"', "inside the repository"),
        ('{"generation": {"cacheDirectory": ".llmnav/ids.jsonl"}}', '".llmnav/ids.jsonl"', "own"),
        ('{\n// why\n"version": 1}', "/", "no comments"),
        (dispositions("a.ts", "A.ts"), '"A.ts"', "listed twice"),
        ('{"version": NaN}', "NaN", "not a JSON value"),
    ],
)  # fmt: skip
def test_config_faults_have_a_place_and_a_remedy(text, marked, said):
    with pytest.raises(ConfigError) as raised:
        parse_config(text)
    (finding,) = raised.value.findings
    assert covered(text, finding.span) == marked
    assert said in finding.message


def test_the_committed_schema_is_current():
    committed = json.loads((PACKAGE / "cards/config.schema.json").read_text("utf-8"))
    assert committed == config_schema(), "Write config_schema() to cards/config.schema.json."


def test_every_code_in_the_source_is_explained():
    source = "".join(file.read_text("utf-8") for file in PACKAGE.rglob("*.py"))
    used = set(re.findall(r'"((?:LNV|CRD)\d{3})"', source)) | {"CONFIG"}
    page = (PACKAGE.parents[1] / "docs/rules.md").read_text("utf-8")
    assert set(re.findall(r"(?m)^### (\w+)$", page)) == used
    for code, title in CODES.items():
        assert f"### {code}\n\n{title}." in page
        assert explanation_uri(code).endswith(f"rules.md#{code.lower()}")
