import pytest

from tests.graph.support import check_uses

CART = """
    class Cart:
        def tot$0al(self): ...

    class Invoice:
        def total(self): ...
"""


def test_a_comment_a_string_or_a_shadowing_local_is_not_a_use(tmp_path):
    check_uses(
        tmp_path,
        {
            "tax.py": "def ra$0te(): ...",
            "cart.py": """
                from tax import «rate»
                # rate()
                def real(): return f"rate {«rate»()}", "rate"
                def parameter(rate): return rate()
                def local():
                    rate = 1
                    return lambda: rate
                def keyword(): return dict(rate=1), [rate for rate in ()], (lambda rate: rate)
                def pattern(x):
                    match x:
                        case [rate]: return rate
                def caught():
                    try: ...
                    except Exception as rate: print(rate)
                class Holder:
                    rate = 2
                    double = rate * 2
                    def method(self): return «rate»()
            """,
            "other.py": "def rate(): ...\nrate()",
        },
    )


def test_aliases_and_re_exports_lead_to_the_definition(tmp_path):
    check_uses(
        tmp_path,
        {
            "shop/__init__.py": "from . import tax\nfrom .tax import «rate» as vat",
            "shop/tax.py": "def ra$0te(): ...",
            "a.py": "import shop\nshop.«vat»()\nshop.tax.«rate»()",
            "b.py": "from shop import «vat» as v\n«v»()",
            "c.py": "def f():\n    import shop.tax as t\n    t.«rate»()\ndef g(t): t.rate()",
        },
    )


def test_star_imports_obey_all(tmp_path):
    check_uses(
        tmp_path,
        {
            "tax.py": "def ra$0te(): ...",
            "open.py": "from tax import *\n__all__ = []\n__all__ += ['«rate»']",
            "closed.py": "from tax import *\n__all__ = ['other']",
            "a.py": "from open import *\n«rate»()",
            "b.py": "from closed import *\nrate()",
        },
    )


def test_modules_that_import_each_other_in_a_circle_still_resolve(tmp_path):
    check_uses(
        tmp_path,
        {
            "a.py": "from b import *\nfrom c import *",
            "b.py": "from a import *\n«rate»()\nmissing()",
            "c.py": "def ra$0te(): ...",
        },
    )


def test_columns_count_code_points_and_reach_into_quoted_annotations(tmp_path):
    check_uses(
        tmp_path,
        {
            "cart.py": "class Ca$0rt: ...",
            "a.py": """
                from cart import «Cart»
                def f(é: "list[«Cart»]", kind: Literal["Cart"], blank: " "): return "🛒", «Cart»
            """,
        },
    )


@pytest.mark.parametrize(
    "code",
    [
        "Cart().«total»()\nInvoice().total()",
        "def f(c: Cart, i: Invoice): c.«total»(), i.total()",
        "def f(c: 'Optional[Cart]', d: Cart | None): c.«total»(), d.«total»()",
        "def f(cs: list[Cart]):\n  for i, c in enumerate(cs): c.«total»()\n  cs[0].«total»()",
        "def f(d: dict[str, Cart]): return [c.«total»() for k, c in d.items()]",
        "def f(d: Mapping[str, Cart]): d.get('a').«total»()",
        "def make(): return Cart()\nmake().«total»()",
        "async def make() -> Cart: ...\nasync def f(): (await make()).«total»()",
        "def pair(): return Invoice(), Cart()\ndef f():\n  i, c = pair()\n  i.total(), c.«total»()",
        "def f():\n  x = Invoice()\n  x.total()\n  x = Cart()\n  x.«total»()",
        "def f(a):\n  x = Invoice()\n  if a: x = Cart()\n  else: x.total()\n  x.«total»()",
        "def f(x):\n  if isinstance(x, Cart): x.«total»()",
        "def f(x): cast('Cart', x).«total»()",
        "class A:\n  def run(self): self.c.«total»()\n  def __init__(self): self.c = Cart()",
        "class A:\n  @property\n  def c(self) -> Cart: ...\nA().c.«total»()",
        "class Big(Cart):\n  def f(self): self.«total»()\nBig().«total»()",
        "class Big(Cart):\n  def ‹total›(self): super().«total»()\nBig().total()",
        "class A:\n  def me(self) -> Self: ...\nclass B(A, Cart): ...\nB().me().«total»()",
        "class L(Cart): 1\nclass R(Cart):\n  def ‹total›(s): 1\nclass D(L, R): 1\nD().total()",
        "@contextmanager\ndef opened(): yield Cart()\nwith opened() as c: c.«total»()",
        "T = TypeVar('T')\nclass Box(Generic[T]):\n  it: T\ndef f(b: Box[Cart]): b.it.«total»()",
        "Either = Union[Cart, None]\ndef f(c: Either): c.«total»()",
        "def wrap(f) -> Cart: ...\n@wrap\ndef made(): ...\nmade.«total»()",
        "def f(x, s: str): x.‹total›(), s.total()",
        "def f(x, end): getattr(x, ‹'to' + end›)",
        "class A(B): ...\nclass B(A):\n  def f(self): self.x = self.x\nA().x.‹total›()",
    ],
)
def test_a_method_is_found_through_its_receiver(tmp_path, code):
    check_uses(tmp_path, {"cart.py": CART, "use.py": "from cart import Cart, Invoice\n" + code})


def test_a_call_of_the_overridden_method_is_a_possible_use(tmp_path):
    check_uses(
        tmp_path,
        {
            "a.py": """
                class Base:
                    def run(self): ...
                class Child(Base):
                    def r$0un(self): ...
                def f(b: Base, c: Child): b.‹run›(), c.«run»()
            """
        },
    )


def test_calling_a_class_uses_its_constructor(tmp_path):
    check_uses(
        tmp_path,
        {
            "a.py": "class Cart:\n  def __in$0it__(self): ...",
            "b.py": "from a import Cart\nx: Cart = «Cart»()",
        },
    )


def test_assigning_to_an_inherited_property_uses_it(tmp_path):
    check_uses(
        tmp_path,
        {
            "a.py": "class Base:\n  @property\n  def si$0ze(self): ...",
            "b.py": "import a\nclass B(a.Base):\n  def f(self): self.«size» = 1\nB().«size»",
        },
    )


def test_a_fixture_is_the_nearest_of_its_name(tmp_path):
    check_uses(
        tmp_path,
        {
            "tests/conftest.py": "@pytest.fixture(name='cart')\ndef ma$0ke(): ...",
            "tests/test_a.py": """
                def test_plain(«cart»): ...
                @pytest.mark.usefixtures("«cart»")
                def test_marked(): ...
                @pytest.mark.parametrize("n, cart", [])
                def test_given(n, cart): ...
                def helper(cart): ...
            """,
            "tests/deep/conftest.py": "@pytest.fixture\ndef cart(): ...",
            "tests/deep/test_b.py": "def test_other(cart): ...",
        },
    )


def test_a_fixture_gives_its_parameter_a_type(tmp_path):
    check_uses(
        tmp_path,
        {
            "cart.py": CART,
            "tests/conftest.py": "pytest_plugins = ['tests.plugin']",
            "tests/plugin.py": "from cart import Cart\n@fixture\ndef full(): yield Cart()",
            "tests/test_a.py": "def test_it(full): full.«total»()",
        },
    )


def test_a_starred_name_is_used_until_the_file_assigns_its_own(tmp_path):
    files = {"base.py": "$0APPS = [1]", "dev.py": "from base import *\nAPPS = «APPS» + [2]\nAPPS"}
    check_uses(tmp_path, files)
