import json
import subprocess

import pytest

from cardinal.cards.lexicon import alias_targets
from cardinal.cards.navigation import records
from cardinal.cards.navigation.audit import AuditFacts, audit
from cardinal.cards.navigation.context import build_context
from cardinal.cards.navigation.evaluation import EvalQuery, evaluate, parse_queries
from cardinal.cards.navigation.graph import CardGraph
from cardinal.cards.navigation.query import CardRanker
from cardinal.cards.navigation.stakes import count_fixes
from cardinal.errors import CardinalError, UsageError
from tests.cards.support import card, deck_of, write
from tests.support import commit_all

LEDGER = {
    "schemaVersion": 1,
    "repositoryId": "ledger",
    "definitions": [
        {"id": id, "symbol": "post", "path": "post.ts", "line": 3}
        for id in ("book.post", "other/book.post", "book.close")
    ],
    "references": [{"from": "book.post", "to": "port/old.fee", "kind": "calls"}],
}
FILES = {
    ".llmnav/config.json": '{"repositoryId": "port", "graph": {"indexFiles": ["ledger.json"]}}',
    ".llmnav/ids.jsonl": (
        '{"id": "old.fee", "state": "redirect", "to": "harbor.fee"}\n'
        '{"id": "old.split", "state": "replaced", "by": ["harbor.fee", "tide.table"]}\n'
        '{"id": "old.gone", "state": "retired"}\n'
    ),
    ".llmnav/lexicon.json": '{"aliases": {"Art": "old.fee", "潮": ["tide.table"]}}',
    "ledger.json": json.dumps(LEDGER),
    "fee.ts": card(
        "harbor.fee", "search=mooring cost|dock price", "rel=policy>tide.table", scope="symbol"
    )
    + "export function berthFee(days: number) {}\n",
    "tide.ts": card("tide.table", "rel=test>tide.tests", role="Predict the water's height."),
    "tests.ts": card("tide.tests", role="Prove each prediction."),
    "crane.ts": card("crane.lift", role="Raise one container."),
}


@pytest.fixture
def graph(tmp_path):
    return CardGraph(deck_of(tmp_path, FILES), {"crane.ts": ["fee.ts"]})


def ranked(graph, query, top=5):
    return [match.card.id for match in CardRanker(graph).rank(query, top)]


def test_a_query_is_stemmed_and_passes_a_share_one_hop(graph):
    first, *neighbours = CardRanker(graph).rank("moorings prices")
    assert first.card.id == "harbor.fee"
    assert [(each.card.id, each.reasons) for each in neighbours] == [
        ("tide.table", ("graph-out:policy@1.00",)),
        ("crane.lift", ("graph-in:imports@0.85",)),
    ]
    assert neighbours[0].score == pytest.approx(0.08 * first.score, abs=0.001)


def test_ids_and_aliases_come_first(graph):
    assert ranked(graph, "tide.tests")[0] == "tide.tests"
    assert ranked(graph, "old.fee", top=0) == ["harbor.fee"]
    assert ranked(graph, "raise the ART")[0] == "harbor.fee"
    assert ranked(graph, "满潮时")[0] == "tide.table"
    assert ranked(graph, "start") == []
    with pytest.raises(UsageError, match="empty"):
        ranked(graph, " ")


def test_the_exact_word_outranks_another_form_of_it(tmp_path):
    files = {"a.ts": card("a.mooring", role="Tie up."), "b.ts": card("b.x", role="List moorings.")}
    assert ranked(CardGraph(deck_of(tmp_path, files)), "moorings fees") == ["b.x", "a.mooring"]


def test_two_aliases_lift_a_card_once_and_two_letters_match_no_id(tmp_path):
    lexicon = '{"aliases": {"zig": "harbor.fee", "zag": "harbor.fee"}}'
    ranker = CardRanker(
        CardGraph(deck_of(tmp_path, {"a.ts": card(), ".llmnav/lexicon.json": lexicon}))
    )
    assert [match.score for match in ranker.rank("zig zag")] == [500]
    assert ranker.rank("rb") == []


def test_alias_targets_follow_the_file(tmp_path):
    assert alias_targets(tmp_path, "art") == []
    write(tmp_path, {".llmnav/lexicon.json": '{"aliases": {"art": ["a.b", 1], "x": null}}'})
    assert alias_targets(tmp_path, "modern art") == ["a.b"]
    write(tmp_path, {".llmnav/lexicon.json": "{"})
    assert alias_targets(tmp_path, "modern art") == []


@pytest.mark.parametrize(
    ("id", "name", "state"),
    [
        ("harbor.fee", "harbor.fee", None),
        ("old.fee", "harbor.fee", "active"),
        ("port/harbor.fee", "harbor.fee", "resolved"),
        ("book.close", "ledger/book.close", "resolved"),
        ("other/book.post", "other/book.post", "resolved"),
        ("book.post", None, "ambiguous"),
        ("old.split", None, "ambiguous"),
        ("old.gone", None, "missing"),
        ("harbor.fe", None, "missing"),
    ],
)
def test_lookups(graph, id, name, state):
    lookup = graph.find(id)
    resolved = records.lookup_json(lookup, graph)["resolvedFrom"]
    assert (lookup.node and lookup.node.name, resolved and resolved["state"]) == (name, state)
    assert bool(lookup.failure) == (name is None)


def test_context_walks_both_ways_within_its_limits(graph):
    near = ("harbor.fee", "tide.table", "crane.lift", "ledger/book.post")
    context = build_context(graph, "old.fee")
    assert context.included == near
    assert "loc fee.ts#berthFee:8\nsig export function berthFee(days: number)" in context.text
    assert context.text.endswith(
        "-[calls confidence=0.80 provenance=generated-index]-> port/harbor.fee"
    )
    assert build_context(graph, "harbor.fee", depth=99).included == (*near, "tide.tests")
    assert build_context(graph, "harbor.fee", max_edges=1).included == near[:2]
    assert build_context(graph, "harbor.fee", depth=-1).included == near[:1]
    small = build_context(graph, "harbor.fee", depth=2, budget=1)
    assert small.budget == 128 >= records.estimate_tokens(small.text) > 100
    with pytest.raises(CardinalError, match=r"harbor\.fee and tide\.table"):
        build_context(graph, "old.split")


def test_a_root_card_over_the_budget_is_cut(tmp_path):
    graph = CardGraph(deck_of(tmp_path, {"a.ts": card(role="潮" * 400)}))
    text = build_context(graph, "harbor.fee", budget=128).text
    assert "@harbor.fee" in text
    assert records.estimate_tokens(text) <= 128


def test_evaluation_ranks_ids_and_paths(graph):
    queries = [
        EvalQuery("dock price", ("old.fee",)),
        EvalQuery("dock price", ("tide.table",)),
        EvalQuery("lifting", ("crane.ts",)),
        EvalQuery("nothing", ("crane.lift", "sub/")),
    ]
    found = {"lifting": ["crane.ts"], "nothing": ["subway.ts"]}
    result = evaluate(graph, queries, found)
    assert [case.rank for case in result.cases] == [1, 2, 1, None]
    assert (result.recall_at_1, result.recall_at_5, result.ok) == (0.5, 0.75, False)
    assert result.mean_reciprocal_rank == 0.625
    assert evaluate(graph, queries[:1], {}).ok
    assert evaluate(graph, [], {}).ok


def test_faulty_queries_are_named_by_line():
    text = '# note\n{"query": "a", "expected": ["a.b"]}\n{"query": "a", "expected": []}\n[1]\nno'
    queries, errors = parse_queries("q", text)
    assert queries == [EvalQuery("a", ("a.b",))]
    assert [error[:4] for error in errors] == ["q:3:", "q:4:", "q:5:"]


def test_audit_ranks_what_a_mistake_would_endanger(tmp_path):
    facts = {
        "logger.py": AuditFacts(300, True, 4, 4, ("info", "warn", "author_of", "next_token")),
        "api.py": AuditFacts(200, True, 90, 90, role="generated"),
        "gate.py": AuditFacts(1, False, 3, 3, ("logIn", "LockOut", "check_password"), routes=2),
        "orders.py": AuditFacts(1, False, 2, 2, ("refund",), writes=3, fixes=4),
        "leaf.py": AuditFacts(1, False, 1, 1),
        "barrel.ts": AuditFacts(500, True),
        "tests/helper.py": AuditFacts(20, False, 3, 3),
        "carded.py": AuditFacts(30, True, 3, 3),
        "waived.py": AuditFacts(30, True, 3, 3),
        "pkg/a.go": AuditFacts(1, False, 1, 1),
        "pkg/b.go": AuditFacts(4, False, 1, 1),
    }
    waivers = [
        {"path": p, "reason": "Reviewed by us."} for p in ("waived.py", "carded.py", "no.py")
    ]
    config = json.dumps({"audit": {"dispositions": waivers}})
    files = {**dict.fromkeys(facts, ""), "carded.py": card(), ".llmnav/config.json": config}
    result = audit(deck_of(tmp_path, files), facts)
    assert [(each.path, each.priority) for each in result.candidates] == [
        ("gate.py", "high"),
        ("orders.py", "high"),
        ("logger.py", "medium"),
        ("pkg/b.go", "low"),
        ("leaf.py", "low"),
    ]
    assert [each.stale_because for each in result.dispositions] == [
        "already-carded",
        "file-not-scanned",
        None,
    ]
    assert result.reaches("high")
    assert not result.reaches("none")


def test_fixes_are_counted_from_the_history(tmp_path):
    root = tmp_path / "sub"
    assert count_fixes(tmp_path) == {}
    write(root, {"a b.py": "", "c.py": ""})
    commit_all(tmp_path)
    for path, subject in (("a b.py", "Fix it"), ("a b.py", "bug: again"), ("c.py", "Add a prefix")):
        write(root, {path: subject})
        identity = ("-c", "user.name=A", "-c", "user.email=a@example.com")
        subprocess.run(["git", *identity, "commit", "-qam", subject], cwd=root, check=True)
    assert count_fixes(root) == {"a b.py": 2}
