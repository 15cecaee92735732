import os

import pytest

from cardinal.engine.targets import AmbiguousTarget, UnknownTarget, find_target
from cardinal.errors import CardinalError, UsageError
from tests.engine.projects import SHOP, Project

FILES = {
    **SHOP,
    "web/cart.ts": "export class Basket {\n  total() {}\n}\n",
    "tests/fakes.py": "def pay():\n    pass\n",
    "my shop/app/[sku]/page.tsx": "export function Page() {}\n",
}
needs_colon = pytest.mark.skipif(os.name == "nt", reason="Windows allows no colon in a name")
if os.name != "nt":
    FILES["a:1.py"] = "def odd():\n    pass\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("targets").resolve(), FILES)


@pytest.mark.parametrize(
    ("typed", "path", "name"),
    [
        ("shop/cart.py", "shop/cart.py", ""),
        ("./shop/cart.py", "shop/cart.py", ""),
        ("cart.py", "shop/cart.py", ""),
        ("shop.cart", "shop/cart.py", ""),
        ("shop/cart.py:6", "shop/cart.py", "Cart.total"),
        ("cart.py:4", "shop/cart.py", "Cart"),
        ("shop/cart.py:1", "shop/cart.py", ""),
        ("shop/cart.py:6:17", "shop/tax.py", "rate"),
        ("shop/cart.py:total", "shop/cart.py", "Cart.total"),
        ("shop/cart.py::Cart::total", "shop/cart.py", "Cart.total"),
        ("Cart.total", "shop/cart.py", "Cart.total"),
        ("rate()", "shop/tax.py", "rate"),
        ("pay", "shop/checkout.py", "pay"),
        ("shop.tax", "shop/tax.py", ""),
        ("shop.tax.rate", "shop/tax.py", "rate"),
        ("my shop/app/[sku]/page.tsx:1", "my shop/app/[sku]/page.tsx", "Page"),
        pytest.param("a:1.py", "a:1.py", "", marks=needs_colon),
        pytest.param("a:1.py:2", "a:1.py", "odd", marks=needs_colon),
    ],
)
def test_forms(project, typed, path, name):
    target = find_target(project.snapshot(), typed)
    assert (target.path, target.name) == (path, name)


def test_an_ambiguous_name_lists_targets_that_work(project):
    snapshot = project.snapshot()
    with pytest.raises(AmbiguousTarget) as raised:
        find_target(snapshot, "total")
    offered = [line.split()[0] for line in str(raised.value).splitlines()[1:]]
    assert [find_target(snapshot, each).name for each in offered] == ["Cart.total", "Basket.total"]


def test_a_path_filter_settles_an_ambiguous_name(project):
    assert find_target(project.snapshot(), "total", "web").name == "Basket.total"


def test_a_buffer_hides_its_saved_cards_and_definitions(project):
    text = project.texts["shop/tax.py"].replace("rate", "levy").replace("RATE", "LEVY")
    snapshot = project.snapshot({"shop/tax.py": text})
    assert find_target(snapshot, "shop.tax.levy").name == "levy"
    with pytest.raises(UnknownTarget):
        find_target(snapshot, "shop.tax.rate")


@pytest.mark.parametrize(
    ("typed", "kind", "message"),
    [
        ("exmept", UnknownTarget, "Did you mean exempt?"),
        ("shop/chekout.py:3", UnknownTarget, "Did you mean shop/checkout.py"),
        ("docs", UnknownTarget, "is a folder"),
        (".env", UnknownTarget, "not in the index: secret"),
        ("shop/cart.py:99", UsageError, "from 1 to 9"),
        ("shop/cart.py:0", UsageError, "from 1 to 9"),
        ("../elsewhere.py", UsageError, "outside the root"),
        (" ", UsageError, "Name a target"),
    ],
)
def test_a_bad_target_names_its_cause(project, typed, kind, message):
    (project.root / ".env").write_text("KEY=1\n")
    with pytest.raises(kind) as raised:
        find_target(project.snapshot(), typed)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "typed", ["%", "' OR 1 --", "x" * 5000, "\0", "\udcff", ":", "::", "(", "."]
)
def test_odd_text_is_only_an_unknown_name(project, typed):
    with pytest.raises(CardinalError):
        find_target(project.snapshot(), typed)
