import pytest

from cardinal.cards.drafts import draft_id
from cardinal.cards.editing.actions import (
    add_symbol_cards,
    cards_for_coverage,
    draft_role,
    redirects_to_follow,
)
from cardinal.cards.editing.completion import complete, templates
from cardinal.cards.editing.hover import hover_in_card
from cardinal.cards.editing.occurrences import cards_of_counterpart, occurrences_of
from cardinal.cards.editing.rename import rename
from cardinal.cards.editing.unchecked import unchecked_card
from cardinal.cards.rules.repository import findings_of
from cardinal.cards.vocabulary import KEYS
from cardinal.errors import UsageError
from cardinal.workers.pool import Pool
from tests.cards.support import applied, card, covered, deck_of

CONFIG, IDS = ".llmnav/config.json", ".llmnav/ids.jsonl"
OTHER = card("tide.table", "effect=db.read(tides)", "rel=cross-repo>ledger/book.post")


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as workers:
        yield workers


def choices(root, marked):
    """Complete at `$0`. Return what each choice would make of that line, by label."""
    before = marked.partition("$0")[0].split("\n")
    text = marked.replace("$0", "")
    found = complete(
        deck_of(root, {"a.ts": text, "b.ts": OTHER}), "a.ts", len(before), len(before[-1])
    )
    return {c.label: applied(text, [(c.span, c.text)]).split("\n")[len(before) - 1] for c in found}


@pytest.mark.parametrize(
    ("marked", "label", "line"),
    [
        (card(stability="$0"), "contract", "stability=contract"),
        (card(stability="con$0trat", opener="//"), "contract", "// stability=contract"),
        (card("a.b", "risk=auth|mo$0"), "money", "risk=auth|money"),
        (card("a.b", "effect=$0"), "db.read(tides)", "effect=db.read(tides)"),
        (card("a.b", "effect=db.r$0(a)"), "db.write", "effect=db.write(a)"),
        (card("a.b", "rel=$0"), "policy", "rel=policy>"),
        (card("a.b", "rel=te$0>tide.table"), "mirror", "rel=mirror>tide.table"),
        (card("a.b", "rel=test>tide.$0x"), "tide.table", "rel=test>tide.table"),
        (card("a.b", "rel=cross-repo>$0"), "ledger/book.post", "rel=cross-repo>ledger/book.post"),
        (card("a.b", "inv$0", opener="#"), "invariant", "# invariant="),
        (card("a.b", "ow$0=a"), "owns", "owns=a"),
        (card("$0", scope="symbol") + "function berthFee() {}", "a.berth-fee", "id=a.berth-fee"),
        ("/* llmnav/1 file\nid=a.b\nro$0\nlet a = 1\n", "role", "role="),
        ("// llmnav/1 sy$0\n", "symbol", "// llmnav/1 symbol"),
    ],
)
def test_completion(tmp_path, marked, label, line):
    assert choices(tmp_path, marked)[label] == line


def test_completion_leaves_out_what_is_there(tmp_path):
    assert list(choices(tmp_path, card("a.b", "$0"))) == list(KEYS)[2:-1]
    assert "auth" not in choices(tmp_path, card("a.b", "risk=auth|$0"))
    assert list(choices(tmp_path, card("a.b", "rel=test>$0"))) == ["tide.table"]


@pytest.mark.parametrize(
    "marked",
    ["$0", card() + "risk=$0", card(role="risk=$0"), card(opener="//") + "$0", "$0" + card()],
)
def test_nothing_is_completed_elsewhere(tmp_path, marked):
    assert choices(tmp_path, marked) == {}


RENAMED = {
    "a.ts": card("harbor.fee"),
    "b.py": card(
        "b.user", "rel=policy>harbor.fee", "rel=cross-repo>change-me/harbor.fee", opener="#"
    ),
    "c.ts": card("harbor.fee.tax", "rel=policy>older.fee", role="Tax the harbor.fee of a visit."),
    ".llmnav/lexicon.json": '{"aliases": {"dues": ["harbor.fee"]}}',
    ".llmnav/eval/queries.jsonl": '{"query": "harbor.fee", "expected": ["harbor.fee"]}',
    IDS: '{"id":"harbor.fee","state":"active"}\n'
    '{"id":"older.fee","state":"redirect","to":"harbor.fee"}',
}


def renamed(root, files, old, new):
    edits = rename(deck_of(root, files), old, new)
    return files | {path: applied(files.get(path, ""), edits[path]) for path in edits}


def test_renaming_rewrites_every_mention_and_records_the_redirect(tmp_path):
    files = renamed(tmp_path, RENAMED, "harbor.fee", "berth.dues")
    deck = deck_of(tmp_path, files)
    assert findings_of(deck) == []
    assert deck.resolve("older.fee").via == ("older.fee", "harbor.fee")
    assert {occurrence.path for occurrence in occurrences_of(deck, "harbor.fee")} == {IDS}
    assert files["c.ts"] == RENAMED["c.ts"]
    assert '"query": "harbor.fee"' in files[".llmnav/eval/queries.jsonl"]
    found = occurrences_of(deck, "berth.dues")
    assert [covered(files[each.path], each.span) for each in found] == ["berth.dues"] * 7

    back = deck_of(tmp_path, renamed(tmp_path, files, "berth.dues", "harbor.fee"))
    assert findings_of(back) == []
    assert back.resolve("berth.dues").id == "harbor.fee"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("harbor.fee", "Fee", "not a valid ID"),
        ("harbor.fee", "b.user", "taken"),
        ("b.user", "older.fee", "used before"),
        ("older.fee", "a.b", "none to rename"),
    ],
)
def test_renaming_refuses(tmp_path, old, new, reason):
    with pytest.raises(UsageError, match=reason):
        rename(deck_of(tmp_path, RENAMED), old, new)


def test_a_redirect_can_be_followed(tmp_path):
    (fix,) = redirects_to_follow(deck_of(tmp_path, RENAMED), "c.ts", 4, 4)
    assert "rel=policy>harbor.fee\n" in applied(RENAMED["c.ts"], fix.edits)


@pytest.mark.parametrize(
    ("path", "text", "line", "id"),
    [
        (
            "src/shop/cart.py",
            'class Cart:\n    @a\n    def totalDue(s):\n        """Sum it all."""\n',
            3,
            "shop.cart.total-due",
        ),
        (
            "tide.ts",
            card() + "/** Read the table. Slowly. */\nexport const f = () => 1\n",
            7,
            "tide.f",
        ),
        ("run.sh", "#!/bin/sh\n# Start the tugs.\nstart_all() { :; }\n", 3, "run.start-all"),
        (
            "long.rs",
            "/// Moor it.\n///\n" + "/// More.\n" * 400 + "fn moor() {}\n",
            403,
            "long.moor",
        ),
    ],
)
def test_a_drafted_card_is_valid_and_attached(tmp_path, pool, path, text, line, id):
    def draft(text, line):
        deck = deck_of(tmp_path, {path: text})
        return next(iter(add_symbol_cards(deck, path, text, line, pool)), None)

    drafted = applied(text, draft(text, line).edits)
    deck = deck_of(tmp_path, {path: drafted})
    assert findings_of(deck) == []
    assert deck.by_id[id].declaration.line == line + 5
    assert draft(drafted, line + 5) is None
    assert draft(text, line + 1) is None


@pytest.mark.parametrize(
    ("path", "first", "rest", "opener"),
    [
        ("a.py", "#!/bin/python\n# coding: utf-8\n", "import a\n", "# "),
        ("a.php", "<?php\n", "namespace A;\n", "/* "),
        ("a.vue", "", "<template/>\n", "<!-- "),
        ("a.astro", "---\n", "---\n", "/* "),
        ("a.rs", "", "#![no_std]\n", "// "),
    ],
)
def test_a_coverage_rule_is_met_by_its_draft(tmp_path, path, first, rest, opener):
    config = {".llmnav/config.json": '{"coverageRules": [{"match": ["*"], "scope": "module"}]}'}
    (fix,) = cards_for_coverage(
        deck_of(tmp_path, {**config, path: first + rest}), path, first + rest
    )
    drafted = applied(first + rest, fix.edits).replace("role=", "role=Moor each ship.")
    assert drafted.startswith(f"{first}{opener}llmnav/1 module")
    deck = deck_of(tmp_path, {path: drafted})
    assert (findings_of(deck), list(cards_for_coverage(deck, path, drafted))) == ([], [])


def test_a_prototypes_card_serves_its_definition(tmp_path):
    files = {"include/fee.h": card(scope="symbol") + "int fee(void);\n"}
    deck = deck_of(tmp_path, files)
    assert [each.id for each in cards_of_counterpart(deck, "src/fee.c", "fee")] == ["harbor.fee"]
    assert cards_of_counterpart(deck, "src/fee.py", "fee") == []


def test_drafted_ids_are_valid_and_free():
    assert draft_id("my-app/[2fa]/index.ts", "HTTPServer") == "myapp.fa.http-server"
    assert draft_id("src/索引.py") == "app.main"
    assert draft_id("a/b.py", "", {"a.b", "a.b-2"}) == "a.b-3"


@pytest.mark.parametrize(
    ("doc", "role"),
    [
        ("Moor the ship. Slowly.", "Moor the ship."),
        ("Moor the ship\n@param ship the ship", "Moor the ship"),
        ("https://example.com/mooring", ""),
        ("Adapted from Ann Other's gist.", ""),
        ("This code is copied from\nthe old harbour.", ""),
        ("See https://example.com/a\n\nMoor the ship.", "Moor the ship."),
        ("Author: Ann Other\nMoor the ship.", "Moor the ship."),
        ("@author Ann Other", ""),
        ("Moor it as www.example.com says.", ""),
        ("Mirrors src/old/moor.py exactly.", ""),
        ("Moor it --> quay.", ""),
    ],
)
def test_a_drafted_role_says_what_the_code_does(doc, role):
    assert draft_role(doc, 180) == role


@pytest.mark.parametrize(
    ("path", "text", "line", "column"),
    [
        ("a.py", "class A:\n    # llmnav\n    def go(self): ...\n", 2, 12),
        ("a.ts", "/* llm */\nfunction go() {}\n", 1, 6),
        ("a.rs", "/// llmnav/1\nfn go() {}\n", 1, 12),
    ],
)
def test_a_template_needs_only_its_role(tmp_path, path, text, line, column):
    offered = templates(deck_of(tmp_path, {path: text}), path, text, line, column)
    assert [each.label for each in offered] == [
        f"llmnav/1 {s}" for s in ("symbol", "file", "module")
    ]
    for each in offered:
        filled = f"{each.text[: each.blank]}Moor each ship.{each.text[each.blank :]}"
        deck = deck_of(tmp_path, {path: applied(text, [(each.span, filled)])})
        assert findings_of(deck) == []
        assert [c.id for c in deck.cards] == ["a.go" if "symbol" in each.label else "app.a"]


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("llmnav", "whole file"),
        ("risk", "endangers"),
        ("auth", "needs an invariant"),
        ("db.write", "Changes the named table"),
        ("mirror", "in step"),
        ("berth", "What this code is for"),
    ],
)
def test_hover_explains_keys_and_values(tmp_path, word, said):
    text = card("a.b", "effect=db.write(a)", "risk=auth", "rel=mirror>a.b")
    before = text[: text.index(word) + 1].split("\n")
    deck = deck_of(tmp_path, {"a.ts": text})
    assert said in hover_in_card(deck, "a.ts", len(before), len(before[-1])).note


@pytest.mark.parametrize(
    ("path", "config"),
    [
        ("bin/run.ts", None),
        ("src/a.mts", None),
        ("tools/bin/x/a.cts", '{\n  "sourceRoots": ["src"]\n}\n'),
        ("setup.py", '{"sourceRoots": ["src"]}'),
    ],
)
def test_an_unchecked_card_gets_one_hint_whose_fix_has_it_checked(tmp_path, path, config):
    text = card() + card("a.b")
    deck = deck_of(tmp_path, {path: text} | ({CONFIG: config} if config else {}))
    (fix,) = unchecked_card(deck, path, text).fixes
    deck = deck_of(
        tmp_path, {"src/old.ts": card("a.c"), fix.path: applied(config or "", fix.edits)}
    )
    assert sorted(deck.by_id) == ["a.b", "a.c", "harbor.fee"]
    assert unchecked_card(deck, path, text) is None


def test_a_quoted_card_gets_no_hint(tmp_path):
    text = f"```\n{card(opener='<!--')}```\n\n{card(opener='#')}"
    assert unchecked_card(deck_of(tmp_path, {}), "notes.md", text) is None
