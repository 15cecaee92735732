import random

import pytest

from cardinal.errors import UsageError
from cardinal.search.syntax import Condition, Filter, ParsedQuery, parse_query

SOURCES = {
    "net/client.py": '''
        def send_request(url):
            """Retry the request after a timeout."""

        def open_socket(host):
            """A request to retry is queued."""

        class Configuration:
            """Timeout and proxy."""
        ''',
    "net/server.go": "package net\n\n// Serve answers a request.\nfunc Serve() {}\n",
    "app/[sku]/page.tsx": "/** Shows a request form. */\nexport function Page() {}\n",
    "my docs/guide.md": "# Flags\n\nPass --dry-run to the C++ build. Use NEAR or NOT on request.\n",
    "tests/test_client.py": "def test_request_retry(): ...\n",
    "i18n.py": '''
        def login():
            """验证用户的密码是否正确"""

        def total():
            """Считает общую сумму заказа, crème brûlée, उपयोगकर्ता लॉगिन, ユーザーを削除する"""
        ''',
}


@pytest.fixture
def shop(project):
    return project(SOURCES)


def test_every_piece_of_syntax_is_told_from_text():
    assert parse_query('retry "a b" +must -not -"c d" pre* -path:"my dir/" is:test') == ParsedQuery(
        text="retry a b must",
        prefixes=("pre",),
        conditions=(
            Condition("a b"),
            Condition("must"),
            Condition("not", True),
            Condition("c d", True),
        ),
        filters=(Filter("path", "my dir/", True), Filter("is", "test")),
    )


@pytest.mark.parametrize(
    "text",
    [
        "--flag",
        "C++",
        'an "unbalanced quote',
        "a - b",
        "x * y",
        "*args",
        "ls -l",
        "offset -1",
        "kind: string",
        "path::join",
        "http://example.com/a",
        'raise Error("no such thing") -x',
        'KeyError: "user id" is missing',
        "total = price -discount",
        "char* name = argv[0];",
    ],
)
def test_what_only_resembles_syntax_is_text(text):
    query = parse_query(text)
    assert (query.text, query.prefixes, query.conditions, query.filters) == (text, (), (), ())


def test_a_phrase_is_in_order_and_adjacent(shop):
    assert shop.names('"retry the request"') == ["send_request"]
    assert shop.names('"request to retry"') == ["open_socket"]
    assert shop.names('"retry timeout"') == []
    assert shop.names('"send request"') == ["send_request"]


def test_a_phrase_that_nothing_holds_is_given_up_in_a_sentence(shop):
    answer = shop.search('where do we "retry timeout"?')
    assert answer.hits[0].name == "send_request"
    assert answer.remarks == ('Nothing holds "retry timeout", so it was searched without quotes.',)
    assert shop.search('where is a "request to retry"').remarks == ()


def test_syntax_beside_a_call_counts(shop):
    assert "send_request" not in shop.names("send_request() -timeout")
    assert "send_request" not in shop.names("retry(url, -n ) -send_request()")
    assert parse_query('log( "a b" , -rate )').conditions == ()


def test_syntax_that_is_read_as_pasted_code_is_pointed_out(shop):
    (remark,) = shop.search("url = retry -timeout").remarks
    assert remark.startswith("`-timeout` was read as text")


def test_a_number_after_a_minus_is_pointed_out(shop):
    (remark,) = shop.search("cookie -404").remarks
    assert 'Write -"404"' in remark


def test_repeated_filters_count_once_and_too_many_are_refused(shop):
    assert shop.paths("is:test " * 20_000) == shop.paths("is:test")
    with pytest.raises(UsageError, match="up to 100 filters"):
        shop.search(" ".join(f"path:a{number}" for number in range(101)))


def test_required_and_excluded_words(shop):
    assert shop.names("request +timeout +retry") == ["send_request"]
    assert shop.names("retry -timeout -is:test") == ["open_socket"]
    assert shop.names("request +absent") == []


@pytest.mark.parametrize("query", ["-timeout", '-"a request" -is:test', "-lang:go", "-time*"])
def test_exclusions_alone_match_nothing(shop, query):
    assert shop.names(query) == []


@pytest.mark.parametrize("prefix", ["conf*", "configurat*", "Configuration*", "+configurati*"])
def test_a_prefix_may_run_past_the_stem(shop, prefix):
    assert shop.names(prefix) == ["Configuration"]


def test_a_prefix_may_end_a_compound(shop):
    assert shop.names("+send_req*") == ["send_request"]


def test_a_prefix_of_too_many_words_is_refused(project):
    words = " ".join(f"q{a}{b}z" for a in "bcdfghjklmnpqrstvw" for b in "bcdfghjklmnpqrstvw")
    many = project({"words.txt": words})
    with pytest.raises(UsageError, match=r"`q\*` stands for more than 200 words"):
        many.search("q*")
    assert many.paths("qb*") == ["words.txt"]


@pytest.mark.parametrize(
    ("filters", "paths"),
    [
        ("lang:go", {"net/server.go"}),
        ("lang:go lang:ts", {"net/server.go", "app/[sku]/page.tsx"}),
        ("path:net/ -lang:py", {"net/server.go"}),
        ("path:client", {"net/client.py", "tests/test_client.py"}),
        ("path:server,app/", {"net/server.go", "app/[sku]/page.tsx"}),
        ("path:*.{go,md} -path:x,guide", {"net/server.go"}),
        ('path:"server,app/"', set()),
        ("is:core,test", {"tests/test_client.py"}),
        ("path:*.go", {"net/server.go"}),
        ("path:app/[sku]/*", {"app/[sku]/page.tsx"}),
        ('path:"my docs/"', {"my docs/guide.md"}),
        ("path:/client", set()),
        ("path:%", set()),
        ("is:test", {"tests/test_client.py"}),
        ("-is:test lang:python", {"net/client.py"}),
        ("kind:section", {"my docs/guide.md"}),
        ("-kind:function -kind:file", {"my docs/guide.md"}),
    ],
)
def test_filters(shop, filters, paths):
    assert set(shop.paths(f"request {filters}")) == paths


def test_a_filter_alone_lists_what_passes_it(shop):
    assert shop.names("kind:class") == ["Configuration"]


def test_a_filter_applies_before_the_cut(project):
    crowd = {f"a/m{n}.py": f"def retry_{n}():\n    return retry(retry)\n" for n in range(150)}
    padded = "def other():\n    " + "filler; " * 200 + "retry\n"
    assert project({**crowd, "z/far.py": padded}).names("retry path:z/", 1) == ["other"]


@pytest.mark.parametrize("query", ["is:nonsense", "kind:gadget x", "lang:klingon x"])
def test_an_unknown_filter_value_lists_the_known_ones(shop, query):
    with pytest.raises(UsageError, match=r"takes .*, "):
        shop.search(query)


@pytest.mark.parametrize(
    "query", ["--dry-run", "C++ build", "NEAR OR NOT", 'NEAR("build', "flags:*"]
)
def test_operators_are_searched_as_text(shop, query):
    assert shop.paths(query)[0] == "my docs/guide.md"


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("密码", "login"),
        ("密", "login"),
        ('"用户的密码"', "login"),
        ("СУММУ", "total"),
        ("creme brulee", "total"),
        ("cre\u0300me", "total"),
        ("लॉगिन", "total"),
        ("削除", "total"),
    ],
)
def test_words_of_any_script(shop, query, name):
    assert shop.names(query) == [name]


def test_no_query_fails(shop):
    pieces = [
        *"\"'+-*:()^{}[]\\%_.\0\n ",
        "\ud800",
        "😀",
        "AND",
        "NEAR",
        "path:",
        "request",
        "密",
        "__",
    ]
    chance = random.Random(3)
    answered = 0
    for _ in range(400):
        query = "".join(chance.choices(pieces, k=chance.randint(1, 9)))
        if query.strip():
            answered += bool(shop.search(query).hits)
    assert answered > 20


def test_a_query_out_of_bounds_is_refused(shop):
    with pytest.raises(UsageError, match="empty"):
        shop.search(" \n")
    with pytest.raises(UsageError, match="over the limit"):
        shop.search("x" * 1_000_001)
