"""What cards say when their code differs from HEAD."""

import pytest

from cardinal.cards.editing.changes import CommittedCards
from cardinal.workers.pool import Pool
from tests.cards.support import card, deck_of, write
from tests.support import commit_all

CARD = card("auth.login", "invariant=A locked user never gets a token.", scope="symbol", opener="#")
BEFORE = "def first():\n    return 1\n\n\n"
LOGIN = """\
@throttled
def login(user, mode='a'):
    if user.locked:
        log(user)
        raise Locked
    token = issue(user)
    remember(token)
"""
AFTER = "\n\ndef last():\n    return 2\n"
TEXT = BEFORE + CARD + LOGIN + AFTER


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as workers:
        yield workers


@pytest.fixture(scope="module", params=[TEXT, TEXT.replace(CARD, "")], ids=["old card", "new card"])
def changes(request, tmp_path_factory, pool):
    top = tmp_path_factory.mktemp("repository")
    root = top / "sub"
    write(root, {"my login.py": request.param})
    commit_all(top)
    committed = CommittedCards(root, pool)

    def after(old, new):
        text = TEXT.replace(old, new)
        assert text != TEXT
        found = committed.changes(deck_of(root, {"my login.py": text}))
        return [(text.splitlines()[each.line - 1].strip(), each.signature) for each in found]

    return after


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        (
            "    if user.locked:\n        log(user)\n        raise Locked\n",
            "",
            "token = issue(user)",
        ),
        ("user.locked", "not user.locked", "if not user.locked:"),
        ("@throttled\n", "", "def login(user, mode='a'):"),
        ("    remember(token)\n", "", "token = issue(user)"),
        ("    remember(token)\n", "    remember(token)\n    mail()\n", "mail()"),
        ("        raise", "    raise", "raise Locked"),
    ],
)
def test_a_change_is_marked_where_it_is(changes, old, new, line):
    assert changes(old, new) == [(line, None)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return 1", "return 3"),
        ("return 2", "return 3"),
        (BEFORE, ""),
        ("never gets", "gets no"),
        ("raise Locked\n", "raise Locked  # why\n\n    # note\n"),
        ("(user, mode='a')", '(\n    user,\n    mode="a",\n)'),
        ("    ", "  "),
        ("\n", "\r\n"),
    ],
)
def test_other_code_comments_and_layout_are_no_change(changes, old, new):
    assert changes(old, new) == []


def test_a_changed_signature_comes_with_the_committed_one(changes):
    assert changes(", mode='a'", "") == [("def login(user):", "def login(user, mode='a')")]


def test_a_commit_ends_the_change(tmp_path, pool):
    committed = CommittedCards(tmp_path, pool)
    module = card("auth.all", "risk=concurrency", scope="module", opener="#")
    assert committed.changes(deck_of(tmp_path, {"a.py": module + BEFORE})) == []
    commit_all(tmp_path)
    deck = deck_of(tmp_path, {"a.py": module + BEFORE + LOGIN})
    assert [each.card.id for each in committed.changes(deck)] == ["auth.all"]
    commit_all(tmp_path)
    assert committed.changes(deck) == []
