import pytest

from tests.graph.support import check_imports, check_uses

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
