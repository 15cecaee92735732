"""What a context holds, and what it costs."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardinal import UsageError
from cardinal.context.formats import FORMATS
from cardinal.context.results import Omitted, Place
from cardinal.context.tokens import count_tokens

TASKS = (
    "divide an amount into shares",
    "Money",
    "order total with tax and delivery",
    "audit the ledger during a recount",
    "stack crates on racks",
    "smuggle a fence",
    "debounce the search box",
    "qqqzzz",
)
# Small budgets are where most can go wrong.
BUDGETS = st.one_of(st.integers(1, 400), st.integers(1, 2_500), st.integers(1, 200_000))
seeded = settings(derandomize=True, database=None, deadline=None)


def shown_lines(packed):
    return [
        (part.path, number, text)
        for part in packed.parts
        for excerpt in part.excerpts
        for number, text in enumerate(excerpt.text.split("\n"), excerpt.start_line)
    ]


@settings(seeded, max_examples=150)
@given(st.sampled_from(TASKS), BUDGETS, st.sampled_from(tuple(FORMATS)), st.booleans())
def test_any_budget_is_kept_and_holds_the_top_hit(engine, task, budget, format, explain):
    try:
        packed = engine.context(task, budget, format=format, explain=explain)
    except UsageError as refusal:
        least = int(re.search(r"Allow at least (\d+)", str(refusal))[1])
        assert budget < least < 220
        budget = least
        packed = engine.context(task, budget, format=format, explain=explain)
    assert count_tokens(packed.text) == packed.tokens <= budget
    assert len(packed.text.encode()) <= 4 * budget
    top = [(hit.path, hit.qualified_name) for hit in engine.search(task).hits[:1]]
    assert [(part.path, part.name) for part in packed.parts[:1]] == top

    lines = shown_lines(packed)
    assert max(Counter(lines).values(), default=1) == 1
    for path, number, text in lines:
        on_disk = (engine.root / path).read_bytes().decode().split("\n")[number - 1]
        assert text == on_disk or text == f"{on_disk[:300]}…"
    if format == "json":
        assert json.loads(packed.text)["tokens"] == packed.tokens


@settings(seeded, max_examples=200)
@given(st.lists(st.text(max_size=40), max_size=4))
def test_the_token_counts_of_lines_add_up(lines):
    lines = [f"{line}\n" for line in lines]
    assert count_tokens("".join(lines)) == sum(map(count_tokens, lines))


def test_the_best_definition_comes_with_all_that_surrounds_it(engine):
    part = engine.context("allocate", 2_000).parts[0]
    assert (part.path, part.name, part.is_whole) == ("shop/money.py", "allocate", True)
    assert [card.id for card in part.cards] == ["shop.money", "shop.money.allocate"]
    assert part.cards[1].invariants == ("The shares add up to the original amount.",)
    assert part.warnings == ("core module with 11 dependents",)
    assert {links.relation: links.places for links in part.links} == {
        "callers": (Place("shop/payments/instalments.py", 10, "payment_plan"),),
        "callees": (Place("shop/money.py", 14, "Money"),),
        "tests": (Place("tests/test_money.py", 4, "test_allocate_loses_no_cent"),),
        "docs": (Place("docs/pricing.md", 6, "Pricing > Amounts"),),
    }


def test_a_callee_is_given_although_the_task_does_not_match_it(engine):
    parts = {part.name: part for part in engine.context("+place_order", 2_000).parts}
    assert parts["Gateway.charge"].reason == "is called by place_order"
    assert parts["Gateway.charge"].is_whole


def test_a_long_caller_is_shown_at_its_call(engine):
    (caller,) = (part for part in engine.context("tarpaulin", 600).parts if part.name == "unload")
    assert caller.reason == "calls hoist"
    assert [each.text.split("\n")[0] for each in caller.excerpts] == [
        "def unload(stock):",
        "    hoist()",
    ]


def test_a_card_is_given_once_and_not_as_its_comment(engine):
    text = engine.context("amount money currency", 8_000).text
    assert text.count("Amounts in different currencies are never combined.") == 1
    assert "llmnav/1" not in text


def test_a_long_function_shows_its_signature_and_the_lines_that_match(engine):
    packed = engine.context("recount audit_ledger", 400, format="text")
    assert packed.text.startswith(
        "== depot/recount.py:1-302 recount in part\ndef recount(stock):\n"
    )
    assert "audit_ledger(stock)" in packed.text
    shown = sum(path == "depot/recount.py" for path, *_ in shown_lines(packed))
    assert packed.omitted.lines >= 302 - shown > 250


@pytest.mark.parametrize("task", ["Racks crates", "stack crates on racks", "Racks shelf crates"])
def test_a_method_is_never_split_between_its_own_part_and_its_class(engine, task):
    for budget in range(300, 1_000, 70):
        holders = [
            part.name
            for part in engine.context(task, budget).parts
            if part.path == "depot/racks.py" and any(e.end_line >= 38 for e in part.excerpts)
        ]
        assert len(holders) <= 1, budget


def test_what_is_left_out_is_counted_and_the_next_hits_are_named(engine):
    hits = engine.search("amount", 100).hits
    small = engine.context("amount", 700, format="text")
    assert 0 < small.omitted.hits <= len(hits) - 1
    assert f"Left out: {small.omitted.hits} hits" in small.text
    following = small.omitted.next_hits[0]
    assert (following.path, following.line) in {(hit.path, hit.start_line) for hit in hits}
    assert f"Next: {following.path}:{following.line}" in small.text

    whole = engine.context("debounce", 100_000)
    assert whole.omitted == Omitted()
    assert whole.text.endswith("Left out: nothing.\n")


def test_cautions_that_do_not_fit_are_counted(engine):
    packed = engine.context("allocate", 75, format="text")
    assert (packed.parts[0].name, packed.parts[0].cards) == ("allocate", ())
    assert packed.omitted.cautions == 3
    assert "3 cautions" in packed.text


def test_no_match_is_an_answer(engine):
    packed = engine.context("qqqzzz")
    assert (packed.parts, packed.text.split("\n")[0]) == ((), "Note: Nothing matches the task.")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": " "}, "empty"),
        ({"budget": 0}, "1 to 200,000"),
        ({"budget": "9"}, "1 to 200,000"),
        ({"format": "html"}, "text, markdown, json"),
    ],
)
def test_bad_input_is_refused_with_its_cause(engine, options, cause):
    with pytest.raises(UsageError, match=cause):
        engine.context(**{"task": "tax", **options})


def test_of_the_tests_that_reach_a_hit_the_one_that_suits_the_task_is_listed(open_engine):
    project = open_engine(
        {
            "app.py": "def refresh_cookie(): ...\ndef serve():\n    refresh_cookie()\n",
            "tests/test_app.py": """
                from app import serve
                def test_routes(): serve()
                def test_cookie_lasts(): serve()
            """,
            "tests/other/test_app.py": "def test_nothing(): ...\n",
        }
    )
    links = project.context("refresh_cookie").parts[0].links
    assert [place.name for each in links for place in each.places] == ["serve", "test_cookie_lasts"]


def test_a_file_saved_on_windows_gives_the_same_text(open_engine):
    source = "# Café\n\n\ndef brew(cups):\n    return 'é' * cups\n"
    project = open_engine({"cafe.py": source})
    clean = project.context("brew").text
    assert "return 'é' * cups" in clean
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        (project.root / "cafe.py").write_bytes(source.replace("\n", "\r\n").encode(encoding))
        project.catch_up("links")
        assert project.context("brew").text == clean, encoding
