"""Links from documents to code, and `check --docs`."""

import pytest

from cardinal.graph.answers import Target
from cardinal.graph.doc_check import check_docs
from tests.graph.support import Index
from tests.support import commit_all

CODE = {
    "shop/__init__.py": "from shop.cart import Cart",
    "shop/cart.py": '''
        class Cart:
            """A cart."""

            def total(self):
                """The sum."""
                self.memo = 1

        def _run(): ...
        def sales_tax():
            """The tax."""
    ''',
    "shop/bill.py": "class _Bill:\n    def total(self): ...\ndef _run(): ...",
}


def mentioned(root, name, text):
    graph = Index(root, {**CODE, name: text}).graph()
    return [(use.target_path, use.target_name) for use in graph.outgoing(Target(name))]


def problems(index):
    return [(p.path, p.line, p.fault, p.message) for p in check_docs(index.db, index.root)]


@pytest.mark.parametrize(
    ("name", "text", "definition"),
    [
        ("docs/a.md", "Call `sales_tax()`.", "sales_tax"),
        ("docs/a.md", "A `Cart` holds things.", "Cart"),
        ("docs/a.md", "See `Cart.total`.", "Cart.total"),
        ("docs/a.md", "See `shop.Cart#total`.", "Cart.total"),
        ("docs/a.md", "See [the cart](../shop/cart.py#L1).", ""),
        ("docs/a.md", "It is in shop/cart.py.", ""),
        ("docs/a.md", "It is in `cart.py`.", ""),
        ("docs/a.rst", "See :meth:`the sum <shop.cart.Cart.total>`.", "Cart.total"),
        ("docs/a.rst", ".. currentmodule:: shop\n\n.. autoclass:: Cart", "Cart"),
        ("docs/a.rst", ".. literalinclude:: ../shop/cart.py", ""),
    ],
)
def test_a_mention_links_to_one_thing(tmp_path, name, text, definition):
    assert mentioned(tmp_path, name, text) == [("shop/cart.py", definition)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "The Cart has a sales_tax."),
        ("a.md", "Call `total()` or `_run()`, of which there are two each."),
        ("a.md", "```\nx = `sales_tax()`\n```"),
        ("a.md", "See `other.Cart` and [it](https://example.com/shop/cart.py)."),
        ("a.rst", "Like so::\n\n    ``sales_tax``"),
    ],
)
def test_prose_examples_and_ambiguous_names_link_to_nothing(tmp_path, name, text):
    assert mentioned(tmp_path, name, text) == []


def test_a_document_is_no_dependent_and_follows_the_code(tmp_path):
    index = Index(tmp_path, {"a.md": "# Guide\n\n## Tax\n\nCall `sales_tax()`."})
    graph = index.change(CODE)
    target = graph.target("shop/cart.py", "sales_tax")
    assert [(use.path, use.line, use.column) for use in graph.docs(target)] == [("a.md", 5, 6)]
    assert graph.dependents(target).files == ()
    assert graph.dependents(Target("shop/cart.py")).files == ("shop/__init__.py",)


@pytest.mark.parametrize(
    ("text", "fault", "message"),
    [
        ("See [it](gone.md).", "missing-path", "The link's target gone.md does not exist"),
        ("It is in `shop/gone.py`.", "missing-path", "shop/gone.py does not exist"),
        ("Call `Cart.empty()`.", "missing-definition", "Cart has no empty"),
        ("Call `shop.cart.discount`.", "missing-definition", "shop.cart has no discount"),
        ("Call `use_tax()`.", "missing-definition", "No code in the project has the name use_tax"),
    ],
)
def test_a_mention_of_something_gone_is_reported(tmp_path, text, fault, message):
    index = Index(tmp_path, {**CODE, "docs/a.md": f"# Guide\n\n{text}"})
    assert problems(index) == [("docs/a.md", 3, fault, message)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docs/a.md", "See `Cart.total()`, `Cart.memo`, `shop/cart.py` and [it](../shop/bill.py)."),
        ("docs/a.md", "Use `os.path.join`, `print()` and `elsewhere/gone.py`."),
        ("docs/a.md", "`Cart.empty()` was removed."),
        ("docs/a.md", "Create `shop/local.py`, and call `my_hook()`."),
        ("docs/a.md", "Set `max_items` in the settings."),
        ("CHANGELOG.md", "Added `Cart.empty()` in `shop/gone.py`."),
    ],
)
def test_other_mentions_are_left_alone(tmp_path, name, text):
    assert problems(Index(tmp_path, {**CODE, name: text})) == []


def test_git_tells_a_removed_name_from_one_that_never_was(tmp_path):
    files = {"a.py": "MAX_ITEMS = 1", "README.md": "Set `MAX_ITEMS` and `HTTP_PROXY`."}
    index = Index(tmp_path, files)
    commit_all(tmp_path)
    index.change({"a.py": "LIMIT = 1"})
    message = "No code in the project has the name MAX_ITEMS"
    assert problems(index) == [("README.md", 1, "missing-definition", message)]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", 'def pay(amount):\n    """Pay.\n\n    :param int {}: The sum.\n    """'),
        ("a.py", 'def pay(amount):\n    """Pay.\n\n    Args:\n        {} (int): The sum.\n    """'),
        ("a.py", 'def pay(amount):\n    """Pay.\n\n    Parameters\n    ---\n    {} : int\n    """'),
        ("a.ts", "/**\n * Pay.\n * @param {} The sum.\n */\nexport function pay(amount: 1) {{}}"),
        ("a.js", "/** Pay.\n * @param {{number}} [{}] */\nexport function pay(amount) {{}}"),
        ("a.php", "<?php\n/** Pay.\n * @param int ${} */\nfunction pay($amount) {{}}"),
        ("a.h", "/** Pay.\n * @param[in] {} The sum. */\nvoid pay(int amount);"),
    ],
)
def test_a_doc_comment_must_name_real_parameters(tmp_path, name, code):
    index = Index(tmp_path, {name: code.format("amount")})
    assert problems(index) == []
    index.change({name: code.format("price")})
    assert [each[2:] for each in problems(index)] == [
        ("wrong-parameter", "The doc comment of pay describes price, which is not a parameter")
    ]


def test_only_public_source_definitions_need_a_doc_comment(tmp_path):
    files = {
        "a.py": '''
            class Base:
                """A base."""
                def __init__(self): ...
                def run(self, **options):
                    """Run.

                    :param fast: One of the options.
                    """
            class Child(Base):
                """A child."""
                def run(self): ...
                def stop(self): ...
            def _helper(): ...
        ''',
        "a.ts": "function inner() {}\nexport const outer = 1",
        "tests/test_a.py": "def helper(): ...",
    }
    message = "The public method Child.stop has no doc comment"
    assert problems(Index(tmp_path, files)) == [("a.py", 12, "undocumented", message)]
