"""What cards say when their code differs from HEAD."""

import pytest

from cardinal.cards.editing.changes import CommittedCards
from cardinal.cards.editing.layout import is_same_code
from cardinal.languages import language_for
from cardinal.workers.pool import Pool
from tests.cards.support import card, deck_of, write
from tests.support import commit_all, git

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


@pytest.mark.parametrize(
    ("path", "old", "new", "is_same"),
    [
        ("a.py", 'u.startswith("Bearer ")', 'u.startswith("Bearer")', False),
        ("a.ts", "s.split(' ')", "s.split('')", False),
        ("a.py", 'x = "(a,)"', 'x = "(a)"', False),
        ("a.py", "return (a,)", "return (a)", False),
        ("a.rs", "let x = (f(a, b),);", "let x = (f(a, b));", False),
        ("a.py", "if x:\n    a(1, 2)\n    b()", "if x:\n    a(1,2)\nb()", False),
        ("a.py", "if x:\n    a(1, 2)\n    b()", "if x:\n    a(\n        1, 2\n    )\nb()", False),
        ("a.py", "if x:\n    a(1)\n    b()", "if x:\n  a(\n    1,\n  )\n  b()", True),
        ("a.py", "x = (a, b)", "x = (\n    a,\n    b,\n)", True),
        ("a.py", 'if x:\n  """A\n  b"""', 'if x:\n    """A\n    b"""', True),
        ("a.ts", "f = (a) => 'b c'", 'f = (\n  a,\n) => "b c"', True),
    ],
)
def test_layout_is_told_from_meaning(path, old, new, is_same):
    assert is_same_code(old, new, language_for(path)) is is_same


@pytest.mark.parametrize("is_staged", [True, False])
def test_a_moved_file_is_compared_with_what_it_was(tmp_path, pool, is_staged):
    root = tmp_path / "sub"
    write(root, {"old.py": TEXT})
    commit_all(tmp_path)
    (root / "old.py").rename(root / "new.py")
    if is_staged:
        git(root, "add", "-A")
    committed = CommittedCards(root, pool)
    assert committed.changes(deck_of(root, {})) == []
    unguarded = TEXT.replace("        raise Locked\n", "")
    deck = deck_of(root, {"new.py": unguarded, "other.py": unguarded.replace("auth.", "other.")})
    assert [each.card.path for each in committed.changes(deck)] == ["new.py"]
