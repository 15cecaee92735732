"""What a repository's cards and their config must not bring about."""

import random

import pytest

from cardinal.cards import globs
from cardinal.cards.loader import load_deck
from cardinal.engine import SavedCards
from cardinal.errors import CardinalError
from tests.support import link, write_files

MADE_UP = "q7ZrT2mWx9LpK4vBn8YcD3hJf6GsA1eUo5Ri"
SOURCE = f"""\
# llmnav/1 symbol
# id=db.connect
# role=Open the database with ghp_{MADE_UP} for reports.
# search=database link|report store
# stability=contract
# /llmnav
def connect(password="{MADE_UP}"): ...
"""


def test_no_answer_about_a_card_holds_a_credential(tmp_path):
    cards = SavedCards(write_files(tmp_path, {"db.py": SOURCE}))
    shown, (ranked,) = cards.show("db.connect"), cards.query("database", 5, {})
    answers = [shown.text, shown.json, shown.fields, shown.card.declaration]
    answers += [ranked.json, ranked.card.role, cards.context("db.connect", 1, 2500, 24, {})]
    assert all("****" in str(each) and MADE_UP not in str(each) for each in answers)


@pytest.mark.parametrize("linked", [".llmnav", ".llmnav/config.json"])
def test_a_config_outside_the_root_is_not_read(tmp_path, linked):
    write_files(tmp_path, {"elsewhere/.llmnav/config.json": '{"outside": 1}', "root/a.py": ""})
    (tmp_path / "root" / linked).parent.mkdir(exist_ok=True)
    link(tmp_path / "root" / linked, tmp_path / "elsewhere" / linked)
    with pytest.raises(CardinalError, match="links to a file outside"):
        load_deck(tmp_path / "root")


def test_a_glob_of_many_stars_matches_as_a_regular_expression_would(monkeypatch):
    monkeypatch.setattr(globs, "_MOST_STARS", 99)
    chance, outcomes = random.Random(0), set()
    for _ in range(1000):
        glob = "".join(
            chance.choices(["**/", "**", "*", "?", "a", "b", "/"], k=chance.randint(1, 5))
        )
        path = "".join(chance.choices("ab/", k=chance.randint(1, 6)))
        outcomes.add(expected := globs.matches_glob(path, (glob,)))
        assert globs._matches(path, globs._PART.findall(glob)) == expected, (glob, path)
    assert outcomes == {True, False}
