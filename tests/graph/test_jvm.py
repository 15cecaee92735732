"""Java and Kotlin."""

import pytest

from tests.graph.support import check_imports, check_uses

TAX = {
    "shop/tax/Tax.java": """
        package shop.tax;
        public class Tax { public static int RATE; public static class Row {} }
        class Hidden {}
    """,
    "shop/tax/Idle.java": "package shop.tax;\npublic class Idle {}",
    "other/Tax.java": "package other;\npublic class Tax {}",
}


@pytest.mark.parametrize(
    "code",
    [
        "package app; import shop.tax.Tax; class A {}",
        "package app; import shop.tax.*; class A { Tax tax; }",
        "package app; import shop.tax.Tax.Row; class A {}",
        "package app; import static shop.tax.Tax.RATE; class A {}",
        "package app; import static shop.tax.Tax.*; class A {}",
        "package app; class A { int a = shop.tax.Tax.RATE; }",
        "package shop.tax; class A { Object a = Tax.class; }",
        "package shop.tax; class A { void f() throws Hidden {} }",
        "package other; import shop.tax.Tax; class A extends Tax {}",
        "@Tax package shop.tax;",
    ],
)
def test_naming_a_type_imports_its_file(tmp_path, code):
    check_imports(tmp_path, {**TAX, "A.java": code}, {"A.java": "shop/tax/Tax.java"})


@pytest.mark.parametrize(
    "code",
    [
        "import shop.tax.*; class A {}",
        '/** {@link Tax} */ class A { String a = "Tax"; }',
        "import java.util.Tax; class A { Tax tax; }",
        "class A<Tax> { Tax tax; }",
        "class A { class Tax {} Tax tax; }",
        "class A { int f(int Tax) { return Tax; } }",
    ],
)
def test_a_namesake_imports_nothing(tmp_path, code):
    check_imports(tmp_path, {**TAX, "A.java": f"package shop.tax; {code}"}, {})


def test_a_missing_type_of_the_project_is_unresolved(tmp_path):
    files = {**TAX, "A.java": "import shop.tax.Gone; import java.util.List; class A {}"}
    check_imports(tmp_path, files, {}, unresolved=1)


@pytest.mark.parametrize(
    "code",
    [
        "class A { void f(Cart c) { c.«total»(); } }",
        "class A { Cart c; void f() { this.c.«total»(); c.self().«total»(); } }",
        "class A { void f() { var c = new Cart(); c.«total»(); } }",
        "class A { void f(Object o) { if (o instanceof Cart c) c.«total»(); } }",
        "class A { Object f = Cart::«total»; }",
        "class A extends Cart { void f() { «total»(); } }",
        "class A extends Cart { int ‹total›() { return super.«total»(); } }",
        "class A { int total() { return total(); } }",
        "class A { void f() { each(c -> c.‹total›()); } }",
    ],
)
def test_a_java_method_is_found_through_its_receiver(tmp_path, code):
    cart = "package shop; class Cart { int to$0tal() { return 0; } Cart self() { return this; } }"
    check_uses(tmp_path, {"Cart.java": cart, "A.java": f"package shop; {code}"})


def test_kotlin_and_java_share_their_packages(tmp_path):
    files = {
        "Cart.kt": "package shop\n\nopen class Ca$0rt\n",
        "Same.kt": 'package shop\n\nclass Big : «Cart»()\nval name = "Cart" // Cart\n',
        "Alias.kt": "package app\n\nimport shop.«Cart» as Bag\n\nval bag = «Bag»()\n",
        "Star.kt": "package app\n\nimport shop.*\n\nfun f(cart: «Cart»?) {}\n",
        "Other.kt": "package other\n\nclass Cart\nval cart = Cart()\n",
        "User.java": "package shop; class User { «Cart» cart; }",
    }
    check_uses(tmp_path, files)


def test_a_kotlin_extension_is_found_through_its_receiver(tmp_path):
    files = {
        "Cart.kt": "package shop\n\nclass Cart\nclass Bill {\n    fun total() = 1\n}\n",
        "Sums.kt": "package shop\n\nfun Cart.to$0tal(): Int = 0\n",
        "User.kt": """
            package shop

            fun f(cart: Cart, bill: Bill) {
                cart.«total»()
                bill.total()
                each { it.‹total›() }
            }
        """,
    }
    check_uses(tmp_path, files)


def test_a_kotlin_constructor_may_stand_on_its_own_line(tmp_path):
    files = {
        "Tags.kt": "package shop\n\ninterface Ta$0gs\n",
        "Cart.kt": """
            package shop

            public class Cart
            private constructor(builder: Builder, private val tags: «Tags» = builder.build()) :
              «Tags» by tags, Priced, Counted {
              public class Builder
              internal constructor(internal val name: String, internal val tags: «Tags») :
                Named.Builder<Builder>, Priced.Builder<Builder>, Counted.Builder<Builder> {
              }
            }
        """,
    }
    check_uses(tmp_path, files)
