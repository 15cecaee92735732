import json

import pytest

from cardinal.search.long_text.frames import frames_in
from cardinal.search.syntax import parse_query

# In each language, `checkout` calls `total`, which fails.
TRACES = {
    "python": (
        "shop/cart.py",
        "def total():\n    fail()\n\ndef checkout():\n    total()\n",
        """Traceback (most recent call last):
  File "C:\\Users\\Ann Lee\\app\\shop\\cart.py", line 95, in checkout
  File "C:\\Users\\Ann Lee\\app\\shop\\cart.py", line 92, in total
  File "/usr/lib/python3/site-packages/other/cart.py", line 5, in checkout
KeyError: 3""",
    ),
    "pytest": (
        "shop/cart.py",
        "def total():\n    fail()\n\ndef checkout():\n    total()\n",
        "shop/cart.py:5: in checkout\n    total()\nshop/cart.py:2: in total\nE   KeyError: 3",
    ),
    "node": (
        "src/cart.ts",
        "function total() {\n  fail();\n}\nfunction checkout() {\n  total();\n}\n",
        """TypeError: x is undefined
    at Object.total (/srv/app/dist/cart.js:40:3)
    at async checkout (/srv/app/dist/cart.js:71:9)
    at run (/srv/app/node_modules/lib/cart.js:1:1)""",
    ),
    "firefox": (
        "src/cart.js",
        "function total() {\n  fail();\n}\nfunction checkout() {\n  total();\n}\n",
        "total@http://localhost:5173/src/cart.js?t=17:2:3\ncheckout@webpack:///./src/cart.js:5:3",
    ),
    "java": (
        "src/main/java/com/shop/Cart.java",
        "class Cart {\n  void total() {\n    fail();\n  }\n  void checkout() {\n  }\n}\n",
        """java.lang.IllegalStateException: empty
\tat com.shop.Cart.total(Cart.java:30)
\tat com.shop.Cart.lambda$checkout$0(Cart.java:50)
\tat java.base/java.lang.Thread.run(Thread.java:833)""",
    ),
    "csharp": (
        "Shop/Cart.cs",
        "class Cart {\n  void total() {\n    Fail();\n  }\n  void checkout() {\n  }\n}\n",
        """System.InvalidOperationException: empty
   at Shop.Cart.total(Int32 id) in D:\\a\\1\\s\\Shop\\Cart.cs:line 31
   at Shop.Cart.checkout()""",
    ),
    "go": (
        "shop/cart.go",
        "package shop\nfunc (c *Cart) total() {\n}\nfunc checkout() {\n}\n",
        """panic: runtime error
goroutine 1 [running]:
example.com/app/shop.(*Cart).total(0xc0000)
\t/home/ci/app/shop/cart.go:44 +0x1d
example.com/app/shop.checkout(...)
\t/home/ci/app/shop/cart.go:60 +0x2a""",
    ),
    "ruby": (
        "app/models/cart.rb",
        "class Cart\n  def total\n  end\n  def checkout\n  end\nend\n",
        "/var/www/app/models/cart.rb:20:in 'Cart#total'\n"
        "/var/www/app/models/cart.rb:33:in `block in checkout'",
    ),
    "php": (
        "src/Cart.php",
        "<?php\nclass Cart {\n  function total() {\n  }\n  function checkout() {\n  }\n}\n",
        """#0 /var/www/src/Cart.php(30): fail()
#1 /var/www/src/Cart.php(50): Cart->total()
#2 /var/www/index.php(3): Cart->checkout()""",
    ),
    "rust": (
        "src/cart.rs",
        "fn total() {\n}\nfn checkout() {\n}\n",
        "   2: shop::cart::total\n      at ./src/cart.rs:12:5\n"
        "   3: shop::cart::checkout\n      at ./src/cart.rs:19:5",
    ),
    "c": (
        "src/cart.c",
        "int total(void) {\n}\nint checkout(void) {\n}\n",
        "#0  0x4005 in total (n=3) at /build/src/cart.c:12\n"
        "#1 0x4f in checkout /build/src/cart.c:20:3",
    ),
}

SHOP = {
    "shop/coupons.py": """
        class Coupon:
            def is_expired(self, today):
                return self.last_day < today

            def describe(self):
                return self.code
        """,
    "shop/settings.py": "DEBUG = False\n",
    "shop/cart.py": 'def total(item):\n    raise ValueError(f"no price for {item} in the list")\n',
    "tests/test_coupons.py": "def test_coupon_expired_on_last_day():\n    Coupon().is_expired()\n",
}
ISSUE = """Coupons expire a day early
I looked at is:open issues and the settings, and ran all of the unit tests.
On its last day, `Coupon.is_expired()` already says that it is -expired "for good".
"""


@pytest.mark.parametrize("runtime", TRACES)
def test_a_trace_from_another_machine_leads_to_its_frames(project, runtime):
    path, source, trace = TRACES[runtime]
    shop = project({path: source, "notes/total.py": "def total_checkout_error(): ...\n"})
    hits = shop.search(trace).hits
    assert [(hit.path, hit.name) for hit in hits[:2]] == [(path, "total"), (path, "checkout")]
    assert hits[0].reason == "is in the stack trace"


@pytest.mark.parametrize(
    ("place", "is_own"),
    [
        ("/usr/lib/python3/site-packages/orm/models.py", False),
        ("/usr/lib/python3/site-packages/allauth/accounts/models.py", False),
        ("/usr/lib/python3.12/models.py", False),
        ("C:\\Python312\\Lib\\accounts\\base\\models.py", False),
        ("/app/vendor/bundle/gems/auth-1.2/accounts/models.py", False),
        ("/usr/lib/python3/site-packages/shop/accounts/models.py", True),
        ("/app/vendor/bundle/gems/shop-1.2/accounts/models.py", True),
        ("/srv/mod/accounts/models.py", True),
    ],
)
def test_a_library_file_of_the_same_name_is_no_frame(project, place, is_own):
    shop = project({"shop/accounts/models.py": "def save(): ...\n"})
    assert len(frames_in(shop.corpus, f'File "{place}", line 1, in save')) == is_own


def test_a_frame_whose_function_is_gone_says_that_only_its_line_fits(project):
    trace = 'File "/a/shop/cart.py", line 2, in total\nFile "/a/shop/coupons.py", line 6, in gone'
    assert [(hit.name, hit.reason) for hit in project(SHOP).search(trace).hits[:2]] == [
        ("describe", "is at a line in the stack trace"),
        ("total", "is in the stack trace"),
    ]


def test_a_trace_in_a_json_log_is_read(project):
    path, source, trace = TRACES["python"]
    hits = project({path: source}).search(json.dumps({"level": "error", "exc": trace})).hits
    assert [(hit.name, hit.reason) for hit in hits[:1]] == [("total", "is in the stack trace")]


@pytest.mark.parametrize("query", ["shop/coupons.py", "shop/coupons.py:999"])
def test_a_named_file_is_a_sure_answer(project, query):
    answer = project(SHOP).search(query)
    assert (answer.hits[0].path, answer.weak) == ("shop/coupons.py", False)


@pytest.mark.parametrize(
    ("query", "remark", "has_hits"),
    [
        (f"kind:Deployment {ISSUE}", "`kind:Deployment` is no filter", True),
        (f"{ISSUE} path:/etc/cron.d", "`path:/etc/cron.d` was read as a filter", False),
        (ISSUE, "`is:open` was read as text", True),
    ],
)
def test_a_long_text_says_what_became_of_its_filters(project, query, remark, has_hits):
    answer = project(SHOP).search(query)
    assert any(each.startswith(remark) for each in answer.remarks)
    assert bool(answer.hits) == has_hits


def test_a_few_words_on_several_lines_keep_their_syntax(project):
    shop = project(SHOP)
    assert shop.paths("coupon\nis:test\nexpired") == ["tests/test_coupons.py"]
    assert "Coupon.is_expired" not in shop.names("coupon code\n-today")


def test_a_single_place_leads_to_its_definition(project):
    assert project(SHOP).names("/srv/app/shop/coupons.py:6")[0] == "Coupon.describe"


def test_no_word_of_an_issue_is_syntax_or_chooses_its_kind(project):
    answer = project(SHOP).search(ISSUE)
    assert (answer.plan.kind, answer.hits[0].qualified_name) == ("long text", "Coupon.is_expired")


def test_filters_around_a_long_text_apply(project):
    shop = project(SHOP)
    assert shop.paths(f"is:test {ISSUE}") == shop.paths(f"{ISSUE} path:tests/")
    assert shop.paths(f"is:test {ISSUE}") == ["tests/test_coupons.py"]


def test_the_error_at_the_end_of_a_huge_log_is_found(project):
    log = "2024-01-01 coupon worker ready\n" * 20_000 + "ValueError: no price for 7 in the list"
    answer = project(SHOP).search(log)
    assert answer.hits[0].name == "total"
    assert "first and last" in answer.remarks[0]


@pytest.mark.parametrize("piece", ["a", "é", "a(", "\n ", '"a ', "a.", "<!--", "at a", "path:"])
@pytest.mark.parametrize("start", ["", "coupon\n"])
def test_a_huge_query_is_read_in_linear_time(project, start, piece):
    """In quadratic time, this would take many minutes."""
    query = "total " + start + piece * (200_000 // len(piece))
    assert project(SHOP).search(query).plan.terms


@pytest.mark.parametrize(
    ("query", "is_long"),
    [("-import os\n+import sys", True), (r'retry -tests split("\n\tat ")', False)],
)
def test_a_short_diff_is_pasted_and_a_typed_escape_is_not(query, is_long):
    assert parse_query(query).is_long == is_long
