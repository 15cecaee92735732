import pytest

from cardinal.errors import Cancelled, UsageError
from cardinal.search.exact import find_lines
from cardinal.search.results import Pattern

SOURCES = {
    "shop/cart.py": """
        RATE = 0.2

        class Cart:
            # The rate is fixed.
            def total(self):
                return "é" + self.rate * self.rate  # prorated (a.b)

        print(RATE)
        """,
    "shop/view.html": "<p>{{ cart.rate }}</p>",
    "tests/test_cart.py": "def test_rate():\n    assert rate\n",
}


@pytest.fixture
def find(project):
    corpus = project(SOURCES).corpus
    return lambda text, filters="", limit=None, cancelled=None, **options: find_lines(
        corpus, Pattern(text, **options), filters, limit, cancelled
    )


def places(found):
    return [(each.path, each.line, each.definition) for each in found.matches]


def test_every_line_comes_with_its_definition(find):
    assert places(find("rate")) == [
        ("shop/cart.py", 4, "Cart.total"),
        ("shop/cart.py", 6, "Cart.total"),
        ("shop/view.html", 1, None),
        ("tests/test_cart.py", 1, "test_rate"),
        ("tests/test_cart.py", 2, "test_rate"),
    ]


def test_columns_count_code_points(find):
    (line,) = find("self.rate").matches
    assert [line.text[start:end] for start, end in line.spans] == ["self.rate"] * 2


def test_a_literal_has_no_operators(find):
    assert find("(a.b)").total == 1
    assert find("r.te").total == 0
    assert find("r.te", is_regex=True).total == 5


def test_case_and_whole_words(find):
    assert find("RATE").total == 2
    assert find("rate", ignore_case=True).total == 7
    whole = find("rate", whole_word=True)
    assert [len(each.spans) for each in whole.matches] == [1, 2, 1, 1]


def test_a_pattern_stays_on_its_line(find):
    assert find(r"0\.2\s+class", is_regex=True).total == 0
    assert [each.line for each in find("^$", "path:shop/cart", is_regex=True).matches] == [2, 7]
    assert find("x*", "path:tests", is_regex=True).total == 2


@pytest.mark.parametrize(
    ("filters", "total"),
    [("-is:test", 3), ("lang:python path:shop", 2), ("kind:method", 2), ("path:view,tests", 3)],
)
def test_filters(find, filters, total):
    assert find("rate", filters).total == total


def test_lines_past_the_limit_are_counted(find):
    found = find("rate", limit=1)
    assert (len(found.matches), found.total) == (1, 5)


def test_a_pattern_that_backtracks_elsewhere_ends(project):
    corpus = project({"a.txt": "a" * 400 + "!\n"}).corpus
    assert find_lines(corpus, Pattern("^(a+)+$", is_regex=True)).total == 0


@pytest.mark.parametrize(
    ("text", "filters", "cause"),
    [
        ("", "", "empty"),
        ("a\nb", "", "line break"),
        ("a)(b", "", "not valid"),
        ("(?<=a)b", "", "look-around"),
        ("(a{1000}){1000}", "", "not valid"),
        ("a" * 10_001, "", "over the limit"),
        ("a", "word", "more than the filters"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(find, text, filters, cause):
    with pytest.raises(UsageError, match=cause):
        find(text, filters, is_regex=True)


def test_it_can_be_cancelled(find):
    with pytest.raises(Cancelled):
        find("rate", cancelled=lambda: True)


@pytest.mark.parametrize(
    ("pattern", "lines"),
    [(r"\Aclass", [3]), (r"\(RATE\)\z", [8]), (r"(?-m)^print", [8]), (r"\Q(a.b", [6])],
)
def test_each_line_is_a_text_of_its_own(find, pattern, lines):
    assert [each.line for each in find(pattern, is_regex=True).matches] == lines


def test_only_unsearched_files_that_pass_the_filters_are_named(project):
    corpus = project(SOURCES).corpus
    for path in ("shop/all.min.js", "web/all.min.js"):
        corpus.db.execute("INSERT INTO skipped VALUES (?, 'minified', '')", (path,))
    for filters in ("path:shop", "-path:web/*"):
        assert find_lines(corpus, Pattern("rate"), filters).skipped == ("shop/all.min.js",)
