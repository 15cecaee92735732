import pytest

from tests.graph.support import Index, check_imports, check_uses

CARGO = {"Cargo.toml": '[package]\nname = "my-shop"'}


def test_mod_and_use_follow_the_module_tree(tmp_path):
    files = {
        **CARGO,
        "src/lib.rs": 'mod cart;\npub mod tax;\n#[path = "os/unix.rs"]\nmod sys;\nmod gone;',
        "src/cart.rs": "mod line;\nuse crate::tax::{self, table::Row};\nuse std::fmt;",
        "src/cart/line.rs": "use super::super::sys::open;",
        "src/tax/mod.rs": "pub mod table;",
        "src/tax/table.rs": "pub struct Row;",
        "src/os/unix.rs": "pub fn open() {}",
        "tests/tax.rs": "use my_shop::tax::table::*;",
    }
    expected = {
        "src/lib.rs": "src/cart.rs src/tax/mod.rs src/os/unix.rs",
        "src/cart.rs": "src/cart/line.rs src/tax/mod.rs src/tax/table.rs",
        "src/cart/line.rs": "src/os/unix.rs",
        "src/tax/mod.rs": "src/tax/table.rs",
        "tests/tax.rs": "src/tax/table.rs",
    }
    check_imports(tmp_path, files, expected, unresolved=1)


def test_a_function_is_reached_through_re_exports_and_other_crates(tmp_path):
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["tax", "app"]',
        "tax/Cargo.toml": '[package]\nname = "shop-tax"',
        "tax/src/lib.rs": "mod table;\npub use table::«rate» as levy;\npub use table::*;",
        "tax/src/table.rs": """
            pub fn ra$0te() -> u8 { 1 }
            mod tests { use super::*; fn t() { assert_eq!(«rate»(), 1); } }
        """,
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\ntax = {package = "shop-tax"}',
        "app/src/main.rs": """
            use tax::«levy»;
            // rate()
            fn main() { «levy»(); tax::«rate»(); }
            fn quiet(levy: fn()) -> &str { levy(); "rate()" }
        """,
    }
    check_uses(tmp_path, files)


@pytest.mark.parametrize(
    "code",
    [
        "fn f(c: &Cart) { c.«total»(); }",
        "fn f() { let c = Cart::new(); c.«total»(); }",
        "fn f(c: Arc<Cart>) { c.«total»(); }",
        "fn f(all: Vec<Cart>) { for c in all { c.«total»(); } }",
        "struct Order { cart: Cart }\nimpl Order { fn f(&self) { self.cart.«total»(); } }",
        "fn f() { let g = Cart::«total»; }",
        "struct Bill;\nimpl Bill { fn total(&self) {} fn f(&self) { self.total(); } }",
        "fn f() { each(|c| c.‹total›()); }",
    ],
)
def test_a_method_is_found_in_another_file_s_impl(tmp_path, code):
    files = {
        **CARGO,
        "src/lib.rs": "mod sums; mod user;\npub struct Cart;\nimpl Cart { fn new() -> Self {} }",
        "src/sums.rs": "use crate::Cart;\nimpl Cart { pub fn to$0tal(&self) {} }",
        "src/user.rs": f"use crate::Cart;\n{code}",
    }
    check_uses(tmp_path, files)


def test_a_macro_is_used_around_items_too(tmp_path):
    files = {
        **CARGO,
        "src/macros.rs": "macro_rules! cfg_$0net { () => {} }",
        "src/lib.rs": """
            mod macros;
            «cfg_net»! {
                pub fn open() { «cfg_net»!(); }
            }
            crate::«cfg_net»! { mod tcp; }
            extern "C" { fn close(); }
        """,
    }
    check_uses(tmp_path, files)


CRATE = {
    "Cargo.toml": '[package]\nname = "dock"',
    "src/depth.rs": "pub fn fits(draft: u32) -> bool { draft < 9 }",
}


@pytest.mark.parametrize(
    "test",
    [
        "#[cfg(test)]\nmod t {\n use crate::depth::*;\n #[test]\n fn t() { assert!(fits(2)); }\n}",
        "#[cfg(all(unix, test))]\nmod checks {\n use crate::depth::fits;\n fn t() { fits(2); }\n}",
        "#[tokio::test]\nasync fn t() { assert_eq!(vec![crate::depth::fits(2)], [true]); }",
        "struct A;\n#[cfg(test)]\nimpl A {\n fn t() { crate::depth::fits(2); }\n}",
    ],
)
def test_inline_tests_are_tests_and_no_dependents(tmp_path, test):
    files = {**CRATE, "src/lib.rs": "mod depth;\nmod quay;", "src/quay.rs": test}
    graph = Index(tmp_path, files).graph()
    target = graph.target("src/depth.rs", "fits")
    assert (graph.dependents(target).files, graph.dependents(target).tests) == (
        (),
        ("src/quay.rs",),
    )
    assert [each.path for each in graph.tests([target]).tests] == ["src/quay.rs"]
    assert graph.dependents(graph.target("src/depth.rs")).files == ("src/lib.rs",)


def test_a_module_that_is_declared_for_tests_is_a_test_until_it_is_not(tmp_path):
    files = {
        **CRATE,
        "src/lib.rs": "mod depth;\n#[cfg(test)]\nmod checks;\nmod checks_too;",
        "src/checks/mod.rs": "mod deep;",
        "src/checks/deep.rs": "#[test]\nfn t() { crate::depth::fits(2); }",
        "src/checks_too.rs": "",
    }
    index = Index(tmp_path, files)
    graph = index.graph()
    assert [path for path in files if graph.role(path) == "test"] == list(files)[3:5]
    found = graph.tests([graph.target("src/depth.rs", "fits")])
    assert [(each.path, each.name) for each in found.tests] == [("src/checks/deep.rs", "t")]
    graph = index.change({"src/lib.rs": "mod depth;\nmod checks;\nmod checks_too;"})
    assert graph.role("src/checks/mod.rs") == "source"


def test_a_function_that_becomes_a_macro_gains_its_users(tmp_path):
    files = {**CARGO, "src/lib.rs": "mod help;\nfn run() { shout!(); }"}
    index = Index(tmp_path, {**files, "src/help.rs": "fn shout() {}"})
    graph = index.change({"src/help.rs": "macro_rules! shout { () => {} }"})
    uses = graph.uses(graph.target("src/help.rs", "shout"), possible=False)
    assert [use.path for use in uses] == ["src/lib.rs"]
