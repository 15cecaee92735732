"""For any single slip in a valid card, the offered fix removes the fault and adds none."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import Phase, assume, given, seed, settings
from hypothesis import strategies as st

from cardinal.cards.config import parse_config
from cardinal.cards.deck import CardFile, Deck
from cardinal.cards.editing.actions import add_file_card
from cardinal.cards.lexicon import Lexicon
from cardinal.cards.locate import locate
from cardinal.cards.registry import Registry
from cardinal.cards.rules.repository import findings_of
from cardinal.lsp.markdown import escape, to_plain
from tests.cards.support import applied, card

CONFIG = parse_config("")
# `a.fee` is the ID that would be drafted for the card under test.
OTHERS = {"z.ts": "".join(map(card, ("harbor.fee.tests", "tide.table", "a.fee", "a.pier.fee")))}
STYLES = [
    ("a.py", "#", "", "def fee(): ...\n"),
    ("a.py", "#", "class Pier:\n", "    def fee(self): ...\n"),
    ("a.ts", "/*", "", "function fee() {}\n"),
    ("a.ts", "/*", "class Pier {\n", "    fee() {}\n}\n"),
    ("a.rs", "//", "", "fn fee() {}\n"),
    ("a.sql", "--", "", "CREATE TABLE fee (a int);\n"),
    ("a.vue", "<!--", "", "<template/>\n"),
]
OPTIONAL = [
    ["owns=fees|rebates"],
    ["search=dock dues|mooring cost"],
    ["invariant=A fee is never negative.", "risk=money|concurrency", "rel=test>harbor.fee.tests"],
    ["effect=db.read(tides)|clock.read"],
    ["rel=policy>tide.table"],
]
ORDER = ["owns", "search", "invariant", "effect", "risk", "rel"]


def deck_of(files):
    read = {p: CardFile.of(p, 0, text, locate(p, text), CONFIG) for p, text in files.items()}
    return Deck(Path(), CONFIG, read, {}, Registry(), Lexicon(""), ())


def faults(path, text, others=OTHERS, for_editor=True):
    found = findings_of(deck_of({path: text, **others}), for_editor=for_editor)
    return [finding for finding in found if finding.path == path]


def fixed(path, text, others=OTHERS):
    return applied(text, faults(path, text, others)[0].fixes[0].edits)


def swapped(found):
    return found[0][:-2] + found[0][-1] + found[0][-2]


# What to find in a card, and what a slip makes of it. One of the places is chosen.
SLIPS = {
    "Enter after a line": (r"(?<!\*/)(?<!-->)(?<!/llmnav)\n", "\n\n"),
    "Enter, with indentation": (r"(?m)(?<=visit\.)$", "\n    "),
    "Enter inside the role": (r"(?<=berth) ", "\n"),
    "a misspelt copy of a value": (r"\|(concurrency|clock\.read)", lambda m: m[0] + swapped(m)),
    "the role goes on": (r"(?m)^(.*)(role=Compute the) ", r"\1\2\n\1"),
    "a line without its prefix": (r"(?m)^( *)(?:#|//|--) (?=\w+=)", r"\1"),
    "no terminator": (r"(?m)^.*(?:/llmnav|\*/|-->)\n", ""),
    "a misspelt terminator": (r"/llmnav", "/llmnva"),
    "a terminator without its slash": (r"/llmnav", "llmnav"),
    "a versioned terminator": (r"/llmnav", "/llmnav/1"),
    "half a closer": (r"(?m)(?<=\*)/$|(?<=-)->$", ""),
    "a doubled opener": (r"(?m)^( *)(/\*|//|#|--)(?= llmnav)", lambda m: m[0] + m[0][-1]),
    "no version": (r"llmnav/1", "llmnav"),
    "another version": (r"llmnav/1", "llmnav/2"),
    "a misspelt scope": (r"(?<=/1 )\w+", swapped),
    "a misspelt key": (r"\w{4,}(?==)", swapped),
    "a capital key": (r"\w+(?==)", lambda m: m[0].title()),
    "a colon": (r"=", ": "),
    "spaces round the sign": (r"=", " = "),
    "a missing ID or stability": (r"(?m)^.*(?:id|stability)=.*\n", ""),
    "a line twice": (r"(?m)^.*=.*\n", r"\g<0>\g<0>"),
    "two lines swapped": (r"(?m)^(.*=.*\n)(.*stability=.*\n)", r"\2\1"),
    "a value twice": (r"(?m)\|(.*)$", r"|\1|\1"),
    "a comma": (r"(?<!fees)\|", ", "),
    "a bare comma": (r"(?<!fees)\|", ","),
    "a spare bar": (r"\|", "||"),
    "spaces round a bar": (r"\|", " | "),
    "a misspelt value": (r"money|concurrency|contract|clock\.read|policy|test(?=>)", swapped),
    "a misspelt target": (r"(?<=>)[\w.]+", swapped),
    "a colon in a relation": (r"(?<=\w)>", ":"),
    "a capital ID": (r"id=harbor", "id=Harbor"),
    "an ID of one segment": (r"id=harbor\.", "id="),
    "a copied ID": (r"id=harbor\.fee", "id=tide.table"),
    "a volatile key": (r"(?m)^(.*)stability", r"\1owner=me\n\1stability"),
}


@pytest.mark.parametrize("slip", SLIPS)
@seed(15)
@settings(max_examples=15, deadline=None, database=None, phases=[Phase.generate])
@given(data=st.data())
def test_a_fix_removes_the_fault_and_adds_none(slip, data):
    pattern, mistake = SLIPS[slip]
    groups = data.draw(st.lists(st.sampled_from(OPTIONAL), min_size=3, unique_by=str))
    fields = sorted(chain(*groups), key=lambda field: ORDER.index(field.partition("=")[0]))

    def written(style):
        _, opener, above, _ = style
        scope = "module" if opener == "<!--" else "symbol"
        text = card("harbor.fee", *fields, scope=scope, opener=opener)
        return re.sub(r"(?m)^(?=.)", "    " if above else "", text)

    styles = [style for style in STYLES if re.search(pattern, written(style))]
    assume(styles)
    path, opener, above, below = style = data.draw(st.sampled_from(styles))
    valid = written(style)
    if opener in ("#", "//", "--") and data.draw(st.booleans()):
        below = f"{'    ' if above else ''}{opener} TODO: round it.\n{below}"
    place = data.draw(st.sampled_from(list(re.finditer(pattern, valid))))
    wrong = mistake(place) if callable(mistake) else place.expand(mistake)
    text = above + valid[: place.start()] + wrong + valid[place.end() :] + below
    assert faults(path, above + valid + below, for_editor=False) == []

    finding, *others = faults(path, text)
    assert others == []
    preferred, *alternatives = (applied(text, fix.edits) for fix in finding.fixes)
    assert faults(path, preferred, for_editor=False) == []
    assert preferred.endswith(below)
    for mended in alternatives:
        assert faults(path, mended, for_editor=False) == []
    # Only an ID or a stability that was lost has to be guessed.
    (was,), (now,) = (deck_of({path: t}).cards for t in (above + valid + below, preferred))
    guessed = {"id", "stability"} if "ID" in slip else set()
    assert all(now.get(key) == was.get(key) for key in was.values.keys() - guessed)


@pytest.mark.parametrize("scope", ["symbol", "module"])
@pytest.mark.parametrize("code", ["def fee():\n    return 1\n", "\nclass Fee:\n" + "    a\n" * 9])
def test_a_terminator_below_the_code_is_moved_up(scope, code):
    valid = card(scope=scope, opener="#")
    assert fixed("a.py", valid.replace("# /llmnav\n", code + "# /llmnav\n")) == valid + code


@pytest.mark.parametrize("code", ["def fee(): ...", "import os", "rate = 3", "pass"])
def test_code_inside_a_card_is_not_joined_to_a_value(code):
    text = card(opener="#").replace("# stability", f"{code}\n# stability")
    assert code in fixed("a.py", text).split("\n")


@pytest.mark.parametrize(("opener", "margin"), [("//", ""), ("//", "// "), ("/*", "")])
@pytest.mark.parametrize("before", ["id=harbor.", "owns=fees|", "db.read(", "stability=con"])
def test_a_value_without_spaces_is_joined_without_one(opener, margin, before):
    valid = card("harbor.fee", "owns=fees|rebates", "effect=db.read(tides)", opener=opener)
    text = valid.replace(before, f"{before}\n{margin}")
    (join,) = (fix for each in faults("a.ts", text) for fix in each.fixes if "Join" in fix.title)
    assert applied(text, join.edits) == valid


def test_a_card_is_closed_above_comments_that_look_like_fields():
    valid = card(opener="#") + "# TODO: x\n# retries=3\n"
    text = valid.replace("# /llmnav\n", "")
    offered = [fix for finding in faults("a.py", text) for fix in finding.fixes]
    assert [applied(text, fix.edits) for fix in offered] == [valid]


@pytest.mark.parametrize("opener", ["//", "/*"])
@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (
            "invariant=Only the admin\nrole may waive it.",
            "invariant=Only the admin role may waive it.",
        ),
        ("invariant=Even at the\nrisk of a loss.", "invariant=Even at the risk of a loss."),
        (
            "invariant=It holds.\ninvariant So does this.",
            "invariant=It holds.\ninvariant=So does this.",
        ),
        ("effect=db.write(users, orders)", "effect=db.write(users)|db.write(orders)"),
        ("effect=db.read(a,b), clock.read", "effect=db.read(a)|db.read(b)|clock.read"),
        ("rel=test>a.fee, policy>tide.table", "rel=test>a.fee\nrel=policy>tide.table"),
        ("rel=test>a.fee|policy>tide.table", "rel=test>a.fee\nrel=policy>tide.table"),
    ],
)
def test_a_fix_keeps_what_was_meant(opener, wrong, right):
    text, valid = (card("harbor.fee", *each.split("\n"), opener=opener) for each in (wrong, right))
    assert fixed("a.ts", text) == valid
    assert faults("a.ts", valid, for_editor=False) == []


@pytest.mark.parametrize(
    ("path", "text", "above", "below"),
    [
        ("a.php", "<?php\necho 1;\n", "<?php\n", "\necho 1;\n"),
        ("a.php", "<?php declare(ticks=1);\n", "<?php declare(ticks=1);\n", "\n"),
        ("a.php", '<?php require "a.php"; ?>\n<p>', "<?php\n", '\n require "a.php"; ?>\n<p>'),
        ("a.inc", "<?php\n", "<?php\n", "\n"),
        ("a.php", "<?php /**\n */\n", "<?php\n", "\n /**\n */\n"),
        ("a.php", "<!doctype html>\n", "<?php\n", "?>\n<!doctype html>\n"),
        ("a.php", "#!/bin/php\n<?php\n", "#!/bin/php\n<?php\n", "\n"),
        ("a.py", "# Fees.\n# coding: latin-1\na\n", "# Fees.\n# coding: latin-1\n", "\na\n"),
        ("a.py", "# Fees.\na\n", "", "\n# Fees.\na\n"),
        ("a.sh", "#!/bin/sh", "#!/bin/sh\n", "\n"),
    ],
)
def test_a_file_card_goes_where_it_is_only_a_comment(path, text, above, below):
    drafted = applied(text, add_file_card(deck_of({path: text}), path, text, "file").edits)
    (found,) = deck_of({path: drafted}).cards
    before, _, after = drafted.partition(found.text.rstrip() + "\n")
    assert (before, after) == (above, below)


@pytest.mark.parametrize("text", ["1. Only once.", "10. Only once.", "10) Only once.", "10."])
def test_a_value_that_begins_with_a_number_is_not_shown_as_a_list(text):
    assert to_plain(escape(text)) == text


@pytest.mark.parametrize("opener", ["///", "//!"])
def test_a_doc_comments_prefix_is_changed_on_every_line(opener):
    valid = card(scope="symbol", opener="//") + "/// Doc.\nfn fee() {}\n"
    assert fixed("a.rs", valid.replace("// ", f"{opener} ", 5)) == valid


def test_a_doc_block_loses_its_margin_too():
    valid = card(scope="symbol") + "function fee() {}\n"
    assert fixed("a.ts", valid.replace("/*", "/**").replace("\n", "\n * ", 3)) == valid


def test_a_card_that_runs_into_the_next_is_closed_above_it():
    valid = card(opener="#") + card("a.b", opener="#")
    assert fixed("a.py", valid.replace("# /llmnav\n", "", 1)) == valid


def test_a_deleted_test_is_not_replaced_by_another_card():
    others = {"z.ts": card("harbor.tax.tests")}
    text = card("harbor.fee", "invariant=A.", "risk=money", "rel=test>harbor.fee.tests")
    (finding,) = faults("a.ts", text, others)
    assert (finding.code, finding.fixes, "mean" in finding.message) == ("LNV008", (), False)
    optional = card("harbor.fee", "rel=test>harbor.fee.tests")
    assert fixed("a.ts", optional, others) == card("harbor.fee")


def test_an_id_that_the_registry_has_ended_is_not_drafted():
    deck = deck_of({"a/b.ts": card().replace("id=harbor.fee\n", "")})
    ended = Registry('{"id":"a.b","state":"retired"}')
    (finding,) = findings_of(replace(deck, registry=ended), for_editor=True)
    assert finding.fixes[0].title == "Add id=a.b-2"
