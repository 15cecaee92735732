import pytest

from tests.graph.support import Index, check_imports, check_uses

MODULE = {"go.mod": "module example.com/shop/v2\n"}


def test_an_import_names_every_file_of_the_package_but_its_tests(tmp_path):
    files = {
        **MODULE,
        "shop.go": "package shop",
        "tax/rate.go": "package tax",
        "tax/table.go": "package tax",
        "tax/rate_test.go": "package tax",
        "tax/generate.go": "//go:build ignore\n\npackage main",
        "cmd/main.go": """
            package main
            import (
                "fmt"
                "example.com/shop/v2"
                _ "example.com/shop/v2/tax"
                "example.com/other/tax"
                "example.com/shop/v2/gone"
            )
        """,
    }
    check_imports(tmp_path, files, {"cmd/main.go": "shop.go tax/rate.go tax/table.go"}, 1)


def test_modules_of_a_workspace_and_replacements_find_each_other(tmp_path):
    files = {
        "go.work": "use (\n./app\n./lib\n)",
        "app/go.mod": "module example.com/app\nreplace example.com/theirs => ../fork",
        "app/main.go": 'package main\nimport "example.com/lib/tax"\nimport "example.com/theirs"',
        "lib/go.mod": "module example.com/lib",
        "lib/tax/tax.go": "package tax",
        "fork/fork.go": "package theirs",
    }
    check_imports(tmp_path, files, {"app/main.go": "lib/tax/tax.go fork/fork.go"})


def test_a_function_is_used_in_its_package_and_through_any_import(tmp_path):
    files = {
        **MODULE,
        "tax/rate.go": "package levy\nfunc Ra$0te() int { return 1 }",
        "tax/table.go": "package levy\nvar top = «Rate»()",
        "tax/rate_test.go": 'package levy_test\nimport . "example.com/shop/v2/tax"\nvar a = «Rate»',
        "cart/a.go": 'package cart\nimport "example.com/shop/v2/tax"\nvar a = levy.«Rate»()',
        "cart/b.go": 'package cart\nimport t "example.com/shop/v2/tax"\nvar b = t.«Rate»()',
        "cart/c.go": "package cart\nfunc Rate() {}\nfunc c() { Rate() }",
        "tax/quiet.go": """
            package levy
            // Rate() is elsewhere.
            func quiet(Rate func()) string { Rate(); _ = Row{Rate: 1}; return "Rate()" }
        """,
    }
    check_uses(tmp_path, files)


@pytest.mark.parametrize(
    "code",
    [
        "func f(c *Cart) { c.«Total»() }",
        "func f() { c, _ := New(); c.«Total»() }",
        "func f() { c := &Cart{}; c.«Total»() }",
        "func f(all []Cart) { for _, c := range all { c.«Total»() } }",
        "func f(v any) { v.(*Cart).«Total»() }",
        "type Big struct{ *Cart }\nfunc f(b Big) { b.«Total»() }",
        "type Order struct{ cart Cart }\nfunc (o Order) f() { o.cart.«Total»() }",
        "type Bill struct{}\nfunc (Bill) Total() {}\nfunc f(b Bill) { b.Total() }",
        "func f() { each(func(v Unknown) { find(v).‹Total›() }) }",
    ],
)
def test_a_method_is_found_through_its_receiver(tmp_path, code):
    files = {
        **MODULE,
        "cart.go": "package shop\ntype Cart struct{}\nfunc New() (*Cart, error) {}",
        "total.go": "package shop\nfunc (c *Cart) To$0tal() int { return 0 }",
        "user.go": f"package shop\n{code}",
    }
    check_uses(tmp_path, files)


@pytest.mark.parametrize(("folder", "is_core"), [("user{}", True), ("user", False)])
def test_core_counts_packages(tmp_path, folder, is_core):
    user = 'package user\nimport "example.com/shop/v2/tax"\nvar _ = tax.Rate'
    files = {f"{folder.format(n)}/f{n}.go": user for n in range(10)}
    files |= {"tax/rate.go": "package tax\nvar Rate = 1", "tax/idle.go": "package tax"}
    graph = Index(tmp_path, MODULE | files).graph()
    assert graph.core_modules() == ["tax/rate.go"] * is_core
