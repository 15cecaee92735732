import io

import pytest

from tests.support import run, write_files


def first(outcome):
    best = outcome.json["results"][0]
    return best["file_path"], best["symbol_name"]


def test_descriptions_land_on_their_functions(model, sample, open_engine):
    open_engine(root=sample)
    for query, place in {
        "make photos smaller": ("shop/thumbnails.py", "thumbnail_size"),
        "try again when a request fails": ("shop/retry.py", "retry_with_backoff"),
    }.items():
        found = run(sample, "search", query, "--json")
        assert first(found) == place
        assert (found.json["metadata"]["semantic"], found.json["metadata"]["weak"]) == (True, False)

    stray = run(sample, "search", "orbital period of a neutron star")
    assert "matches are weak" in stray.err
    story = "Our trip to the mountains\nWe walked along the river until we reached the old village."
    assert run(sample, "search", story, "--json").json["metadata"]["weak"]

    names = [
        row["symbol_name"] for row in run(sample, "search", "coupon", "--json").json["results"]
    ]
    assert {"COUPONS", "apply_coupon"} <= {*names[:3]}

    every = run(sample, "search", "make photos smaller", "--json").json["results"]
    least = sorted(row["similarity_score"] for row in every)[-2]
    kept = run(sample, "search", "make photos smaller", "--threshold", least, "--json").json
    assert 1 <= len(kept["results"]) < len(every)
    assert all(row["similarity_score"] >= least - 1e-4 for row in kept["results"])

    def row_types(query):
        rows = run(sample, "search", query, "--top", 40, "--json").json["results"]
        return [row["type"] for row in rows if row["file_path"] == "shop/thumbnails.py"]

    # A file's row shows only where the file is clearly closer than its definitions.
    assert row_types("scale an image down") == ["symbol"]
    assert row_types("product photographs") == ["file", "symbol"]


def test_a_hit_shows_its_place_purpose_standing_and_lines(sample):
    heading, purpose, line = run(sample, "search", "aspect ratio").out.split("\n")[:3]
    assert heading == "shop/thumbnails.py:4  function thumbnail_size  [leaf]"
    assert purpose == "  Scale an image down to fit a square, keeping its aspect ratio."
    assert line.startswith("      4 | def thumbnail_size(")
    assert "[core, " in run(sample, "search", "Money", "--top", 1).out


def test_explain_gives_the_plan_and_the_shares(sample):
    text = run(sample, "search", "aspect ratio", "--explain", "--top", 1).out
    assert text.startswith("Plan      behaviour query")
    assert "Model     none" in text
    assert "%" in text.strip().split("\n")[-1]


def test_a_file_is_found_by_its_name(sample):
    assert first(run(sample, "search", "payments/refunds.py", "--json")) == (
        "shop/payments/refunds.py",
        None,
    )


def test_tests_and_docs_come_with_a_hit(sample):
    found = run(sample, "search", "Money", "--with-tests", "--with-docs", "--json")
    best = found.json["results"][0]
    assert (best["tests"][0], best["docs"][0]) == ("tests/test_money.py", "docs/pricing.md")


@pytest.mark.parametrize("target", ["a.py:2", "mean_price", "a.py:mean_price"])
def test_similar_takes_any_target(tmp_path, target):
    mean = "def mean_{0}(rows):\n    total = sum(row.{0} for row in rows)\n    return total / len(rows)\n"  # noqa: E501
    other = "def greet(name):\n    print(name)\n"
    root = write_files(tmp_path, {"a.py": mean.format("price"), "b.py": other + mean.format("age")})
    found = run(root, "similar", target, "--json")
    assert first(found) == ("b.py", "mean_age")
    assert not found.json["metadata"]["weak"]


def test_similar_compares_a_section_of_a_document(tmp_path):
    page = "# Guide\n\nHello.\n\n## Proxy\n\nSet the proxy address and port.\n"
    root = write_files(tmp_path, {"a.md": page, "b.md": page.replace("Proxy", "Network")})
    assert first(run(root, "similar", "a.md:7", "--json")) == ("b.md", "Network")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["similar", "shop/tax.py:999"], "has no line 999"),
        (["sym", "Money", "--path", "nope"], "There is no nope"),
        (["search", " "], "The query is empty"),
        (["search", "tax", "--tpo", "3"], "unknown option --tpo"),
        (["serach", "tax"], "Did you mean `search`?"),
    ],
)
def test_wrong_usage_names_its_cause(sample, arguments, cause):
    refused = run(sample, *arguments)
    assert refused.status == 2
    assert cause in refused.err


def test_a_text_from_standard_input(sample, monkeypatch):
    trace = '\x1b[31mFile "/srv/shop/tax.py", line 90, in sales_tax\x1b[0m\nKeyError\n'
    for command in ("search", "ctx"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(trace.encode())))
        assert "shop/tax.py:8" in run(sample, command, "-", "lang:python").out.splitlines()[0]


def test_a_url_puts_its_handler_first(tmp_path):
    app = """
        from flask import Flask
        app = Flask(__name__)

        @app.post("/boats/<int:id>/crew")
        def hire(id): ...

        @app.get("/boats/<int:id>/crew")
        def roster(id): ...

        @app.get("/")
        def home(): ...

        def post_boats_crew(): ...

        def strip_tracking(link): ...
        """
    root = write_files(tmp_path / "app", {"app.py": app})
    best = run(root, "search", "what handles POST /boats/42/crew?", "--json").json["results"][0]
    assert (best["symbol_name"], best["reason"]) == ("hire", "handles POST /boats/{id:int}/crew")
    address = "https://shop.example.org/boats/42/crew?page=2#top"
    for query, name in [
        (address, "roster"),
        ("shop.example.org/boats/42/crew", "roster"),
        ('"POST /boats/42/crew"', "hire"),
        ('Started POST "/boats/42/crew" for 127.0.0.1\nCompleted 500 in 12ms', "hire"),
        (f"The page {address} is blank\nIt worked before.", "roster"),
        ("https://shop.example.org/", "home"),
        ("strip tracking from https://example.com/", "strip_tracking"),
    ]:
        assert first(run(root, "search", query, "--json")) == ("app.py", name), query
    linked = run(root, "search", f"see {address} for it", "--json").json["results"][0]
    assert linked["reason"] == "may handle GET /boats/{id:int}/crew"


def test_a_row_counts_the_dependents_of_its_definition(sample):
    with (sample / "shop/money.py").open("a") as file:
        file.write("\n\ndef brand_new(): ...\n")
    row = run(sample, "search", "brand_new", "--json").json["results"][0]
    assert (row["own_dependents_count"], row["dependents_count"] > 5) == (0, True)


def test_grep_lists_lines_under_their_definitions(sample):
    assert run(sample, "grep", "RATES", "path:shop", "-is:test").out.splitlines() == [
        "shop/tax.py:5  constant RATES",
        '      5 | RATES = {"DE": 0.19, "FR": 0.20, "NL": 0.21}',
        "shop/tax.py:10  function sales_tax",
        "     10 | return amount.times(RATES.get(country, 0))",
    ]
    cut = run(sample, "grep", "--regex", r"RATES\b", "--top", 1, "--json").json
    assert (cut["total"], cut["matches"][0]["spans"]) == (2, [[0, 5]])
    assert run(sample, "grep", "--regex", "(").status == 2


def test_grep_names_the_text_files_that_it_did_not_read(sample):
    write_files(sample, {"web/app.min.js": "RATES"})
    assert "were not searched: web/app.min.js" in run(sample, "grep", "RATES").err
