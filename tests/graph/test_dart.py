import pytest

from tests.graph.support import Index, check_imports, check_uses

PACKAGE = {"pubspec.yaml": "name: shop\ndependencies:\n  http: any\n"}


def test_directives_name_files_by_package_or_by_path(tmp_path):
    files = {
        **PACKAGE,
        "packages/tax/pubspec.yaml": "name: 'tax'",
        "packages/tax/lib/tax.dart": "export 'src/rate.dart';",
        "packages/tax/lib/src/rate.dart": "",
        "lib/cart.dart": """
            import 'dart:io';
            import 'package:http/http.dart';
            import 'package:tax/tax.dart' deferred as tax;
            import 'package:shop/gone.dart';
            import '/web.dart' if (dart.library.io) 'native.dart';
            part 'line.dart';
            part 'cart.g.dart';
        """,
        "lib/line.dart": "part of 'cart.dart';",
        "lib/web.dart": "",
        "lib/native.dart": "",
    }
    expected = {
        "lib/cart.dart": "packages/tax/lib/tax.dart lib/web.dart lib/native.dart lib/line.dart",
        "lib/line.dart": "lib/cart.dart",
        "packages/tax/lib/tax.dart": "packages/tax/lib/src/rate.dart",
    }
    check_imports(tmp_path, files, expected, unresolved=1)


def test_a_function_is_used_through_exports_prefixes_and_parts(tmp_path):
    files = {
        **PACKAGE,
        "lib/src/rate.dart": "int ra$0te() => 1;",
        "lib/shop.dart": "export 'src/rate.dart' show «rate»;\nexport 'shop.dart';",
        "lib/a.dart": "library a;\nimport 'package:shop/shop.dart';\npart 'a_part.dart';",
        "lib/a_part.dart": "part of a;\nfinal a = '${«rate»()}';",
        "lib/b.dart": "import 'shop.dart' as shop;\nfinal b = [...shop.«rate»()];",
        "lib/c.dart": "import 'shop.dart';\nint rate() => 2;\nfinal c = rate();",
        "lib/d.dart": "import 'shop.dart';\nint d(int rate) => f(rate: rate);",
    }
    check_uses(tmp_path, files)


@pytest.mark.parametrize(
    "body",
    [
        "void f(Cart? cart) { cart?.«total»(); }",
        "void f() { final cart = Cart.empty(); cart..«total»()..«total»(); }",
        "void f() async { (await load()).«total»(); }",
        "void f(List<Cart> carts) { for (final c in carts) { c.«total»(); } }",
        "void f(List<Cart> carts) { carts.first.«total»(); carts.map((c) => c.«total»()); }",
        "void f(Map<String, Cart> carts) { carts['a']!.«total»(); }",
        "void f(Object o) { (o as Cart).«total»(); }",
        "void f(Object o) { switch (o) { case Cart c: c.«total»(); } }",
        "class Big extends Cart { int f() => «total»() + super.«total»(); }",
        "mixin Logged on Cart { int f() => «total»(); }",
        "extension on Cart { int f() => «total»(); }",
        "class Till { late Cart cart; Till(this.cart); int get f => cart.«total»(); }",
        "class _S extends State<Page> { int f() => widget.cart.«total»(); }",
        "void f(Snapshot<Cart> s, x) { s.data.‹total›(); x.‹total›(); }",
        "class Bill { int total() => total(); }",
    ],
)
def test_a_method_is_found_through_its_receiver(tmp_path, body):
    cart = """
        class Cart {
          Cart.empty();
          int to$0tal() => 1;
        }
        class Page { final Cart cart; }
        Future<Cart> load() async => Cart.empty();
    """
    check_uses(tmp_path, {"lib/cart.dart": cart, "lib/use.dart": f"import 'cart.dart';\n{body}"})


def test_an_extension_applies_to_its_type_where_it_is_imported(tmp_path):
    files = {
        "lib/a.dart": "extension Loud on String { String sh$0out() => this; }",
        "lib/b.dart": "extension Louder on String { String shout() => this; }",
        "lib/use_a.dart": "import 'a.dart';\nf(String s, x) => [s.«shout»(), x.‹shout›()];",
        "lib/use_b.dart": "import 'b.dart';\nf() => 'a'.shout();",
    }
    check_uses(tmp_path, files)


def test_a_field_is_used_by_parameters_arguments_and_patterns(tmp_path):
    files = {
        "lib/cart.dart": "class Cart {\n final int si$0ze;\n Cart({required this.«size»});\n}",
        "lib/use.dart": """
            import 'cart.dart';
            final a = Cart(«size»: 1).«size»;
            f(o) => switch (o) { Cart(«size»: 0) => 0, Cart(:final «size») => size };
        """,
    }
    check_uses(tmp_path, files)


def test_only_files_of_tests_are_listed_as_tests(tmp_path):
    files = {
        **PACKAGE,
        "lib/rate.dart": "int rate() => 1;",
        "test/pump.dart": "import 'package:shop/rate.dart';\nint pump() => rate();",
        "test/cart_test.dart": "import 'pump.dart';\nvoid main() { test('a', () { pump(); }); }",
    }
    graph = Index(tmp_path, files).graph()
    found = graph.tests([graph.target("lib/rate.dart", "rate")])
    assert [test.path for test in found.tests] == ["test/cart_test.dart"]
