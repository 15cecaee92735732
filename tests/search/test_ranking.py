import pytest

from cardinal.errors import CardinalError
from cardinal.search.similar import similar
from cardinal.search.symbols import look_up

SOURCES = {
    "shop/cart.py": '''
        class Cart:
            def total(self):
                """Add up the prices."""

        def parse_coupon_code(text):
            """Read a voucher."""
        ''',
    "shop/order.py": '''
        class Order:
            def total(self):
                """The cart total: total of the cart, with cart tax on the cart total."""

        def coupon_report(codes):
            """Calls parse_coupon_code for each coupon code, to parse every coupon code."""
            return [parse_coupon_code(code) or parse_coupon_code(code) for code in codes]
        ''',
    "shop/retry.py": 'def backoff(attempt):\n    """Wait longer after each failed attempt."""\n',
    "tests/test_retry.py": '''
        def test_backoff_waits_longer_after_each_failed_attempt():
            """Wait longer after each failed attempt."""

        def parse_coupon_code(): ...
        ''',
    "settings.yaml": "backoff:\n  attempts: 3\n",
}

CARDS = {
    "billing.py": """
        # llmnav/1 symbol
        # id=billing.settle
        # role=Move captured funds to the merchant.
        # search=payout|remittance
        # rel=policy>billing.limits
        # stability=contract
        # /llmnav
        def run_batch(): ...

        def unrelated(): ...
        """,
    "limits.py": """
        # llmnav/1 module
        # id=billing.limits
        # role=Cap what one account may receive in a day.
        # stability=contract
        # /llmnav
        """,
    "notes.py": 'def notes():\n    """Billing notes on how we settle; see the money run."""\n',
    ".llmnav/lexicon.json": '{"version": 1, "aliases": {"money run": "billing.settle"}}',
}


@pytest.fixture
def shop(project):
    return project(SOURCES)


@pytest.mark.parametrize(
    ("query", "path", "name"),
    [
        ("parse_coupon_code", "shop/cart.py", "parse_coupon_code"),
        ("parse_coupon_code()", "shop/cart.py", "parse_coupon_code"),
        ("Cart.total", "shop/cart.py", "Cart.total"),
        ("Cart::total", "shop/cart.py", "Cart.total"),
        ("shop.order.Order.total", "shop/order.py", "Order.total"),
        ("cart.parse_coupon_code", "shop/cart.py", "parse_coupon_code"),
        ("parse_coupon_c", "shop/cart.py", "parse_coupon_code"),
        ("parse_cupon_code", "shop/cart.py", "parse_coupon_code"),
        ("parse_coupon_cdoe", "shop/cart.py", "parse_coupon_code"),
        ("Cart.totl", "shop/cart.py", "Cart.total"),
        ("bakoff", "shop/retry.py", "backoff"),
        ("read a vouch", "shop/cart.py", "parse_coupon_code"),
    ],
)
def test_a_name_puts_its_definition_first(shop, query, path, name):
    best = shop.search(query).hits[0]
    assert (best.path, best.qualified_name) == (path, name)


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ("Cart.total", "symbol"),
        ("wait after a failure", "behaviour"),
        ("test whether a coupon is valid", "behaviour"),
        ("tests for the backoff", "test"),
        ("backoff settings", "configuration"),
        ("the order API", "api"),
        ("how does ordering work", "architecture"),
    ],
)
def test_the_planner_names_the_kind_of_query(shop, query, kind):
    assert shop.search(query).plan.kind == kind


def test_rows_unrelated_to_an_exact_name_are_set_apart(project):
    shop = project({**SOURCES, "coupon_code.py": "def code(): ...\n"})
    hits = shop.search("parse_coupon_code", 20).hits
    assert {hit.name for hit in hits if not hit.is_apart} == {"parse_coupon_code", "coupon_report"}
    assert [hit.is_apart for hit in hits] == sorted(hit.is_apart for hit in hits)
    assert hits[-1].is_apart


def test_tests_sink_unless_the_query_asks_for_them(shop):
    assert shop.paths("wait longer after each failed attempt")[0] == "shop/retry.py"
    assert shop.paths("tests for waiting longer after a failed attempt")[0] == "tests/test_retry.py"
    assert (
        shop.paths("test_backoff_waits_longer_after_each_failed_attempt")[0]
        == "tests/test_retry.py"
    )


def test_configuration_rises_when_the_query_asks_for_it(shop):
    assert shop.paths("backoff attempts")[0] == "shop/retry.py"
    assert shop.paths("backoff attempts settings")[0] == "settings.yaml"


def test_one_file_does_not_fill_the_list(project):
    many = "".join(f"def cache_{word}(): ...\n" for word in "abcdefghijkl")
    found = project({"cache.py": many, "store.py": "def put():\n    cache\n"})
    assert "store.py" in found.paths("cache layer", 4)


def test_equal_scores_order_by_path_and_line_however_the_index_was_built(project):
    paths = [f"{name}/same.py" for name in "dbca"]
    for order in (paths, sorted(paths)):
        found = project(dict.fromkeys(order, "def twin(): ...\n"))
        assert found.paths("twin") == sorted(paths)


def test_each_hit_says_what_lifted_and_sank_it(shop):
    hits = shop.search("wait longer after a failed attempt").hits
    shares = {hit.path: dict(hit.signals) for hit in hits}
    assert shares["tests/test_retry.py"]["file role"] < 0
    assert "file role" not in shares["shop/retry.py"]
    for each in shares.values():
        assert sum(map(abs, each.values())) == pytest.approx(1, abs=0.05)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_matches_are_weak_when_most_of_the_query_is_missing(shop):
    assert shop.search("simulate orbital mechanics of a voucher satellite").weak
    assert not shop.search("read a voucher").weak
    assert not shop.search("parse_cupon_code").weak


def test_a_changed_file_is_stale_and_a_deleted_one_is_dropped(shop):
    (shop.root / "shop/retry.py").write_text("\n\ndef backoff(): ...\n")
    (shop.root / "tests/test_retry.py").unlink()
    hits = shop.search("backoff").hits
    assert {(hit.path, hit.is_stale) for hit in hits} == {
        ("shop/retry.py", True),
        ("settings.yaml", False),
    }


@pytest.mark.parametrize(
    "query", ["billing.settle", "remittance", "move funds to a merchant", "the money run"]
)
def test_a_card_ranks_its_code(project, query):
    best = project(CARDS).search(query).hits[0]
    assert (best.name, best.purpose) == ("run_batch", "Move captured funds to the merchant.")


def test_a_related_card_follows_one_hop_behind(project):
    assert project(CARDS).paths("remittance") == ["billing.py", "limits.py"]


def test_symbols_are_exact_unless_partial(shop):
    def found(name, folder=".", partial=False):
        return [hit.qualified_name for hit in look_up(shop.corpus, name, 9, folder, partial)]

    assert found("total") == ["Cart.total", "Order.total"]
    assert found("total", "shop/order.py") == ["Order.total"]
    assert found("ORDER") == ["Order"]
    assert found("coupon") == []
    assert found("coupon", "shop", partial=True) == ["coupon_report", "parse_coupon_code"]


def test_similar_code_is_found_by_text_without_a_model(project):
    body = "def {}(rows):\n    return sorted(rows, key=price, reverse=True)[:limit]\n"
    found = project(
        {
            "a.py": body.format("dearest"),
            "b.py": body.format("costliest"),
            "c.py": "def f(rows): ...\n",
        }
    )
    assert [hit.name for hit in similar(found.corpus, None, "a.py", 2, 5, None).hits] == [
        "costliest",
        "f",
    ]
    with pytest.raises(CardinalError, match="has 2 lines"):
        similar(found.corpus, None, "a.py", 9, 5, None)
    with pytest.raises(CardinalError, match="not in the index"):
        similar(found.corpus, None, "z.py", 1, 5, None)


def test_a_crowd_of_tests_does_not_keep_the_source_from_being_ranked(project):
    test = "def test_refund_voucher():\n    refund_voucher(voucher)\n"
    sources = {f"tests/test_{number}.py": test for number in range(50)}
    filler = "    step()\n" * 30
    found = project({**sources, "shop.py": f"def pay_back():\n{filler}    refund(voucher)\n"})
    assert found.names("refund a voucher")[0] == "pay_back"
    assert len(found.names("refund a voucher", 45)) == 45


def test_a_long_function_opens_at_the_passage_that_was_asked_for(project):
    filler = "    step()\n" * 90
    found = project({"a.py": f"def run():\n{filler}    refund(voucher)\n{filler}"})
    passage, whole = (found.search(query).hits[0] for query in ("refund a voucher", "run"))
    assert (passage.name, passage.start_line, whole.start_line) == ("run", 92, 1)
