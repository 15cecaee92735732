"""C and C++."""

import pytest

from tests.graph.support import check_imports, check_uses


def test_includes_are_sought_beside_the_file_and_then_in_include_folders(tmp_path):
    files = {
        "include/shop/tax.h": "",
        "include/config.h": "",
        "src/config.h": "",
        "src/unix.h": "",
        "src/time.h": "",
        "src/quiet.h": "",
        "src/cart.c": """
            #include "config.h"
            #  include <shop/tax.h>
            #include <time.h>
            #include "gtest/gtest.h"
            #include "gone.h"
            #if 0
            #include "unix.h"
            #endif
            // #include "quiet.h"
            /*
            #include "quiet.h"
            */
        """,
        "tests/a.c": '#include "config.h"\n#include "src/unix.h"',
    }
    expected = {
        "src/cart.c": "src/config.h include/shop/tax.h src/unix.h",
        "tests/a.c": "include/config.h src/unix.h",
    }
    check_imports(tmp_path, files, expected, unresolved=1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("CMakeLists.txt", "target_include_directories(app PRIVATE ${PROJECT_SOURCE_DIR}/b)"),
        ("CMakeLists.txt", "target_include_directories(app PUBLIC $<BUILD_INTERFACE:b>)"),
        ("compile_flags.txt", "-Wall\n-Ib"),
        ("compile_commands.json", '[{"arguments": ["cc", "-I", "b", "main.c"]}]'),
        ("Makefile", "CFLAGS += -Wall -I./b"),
        ("Makefile.am", "AM_CPPFLAGS = -I$(top_srcdir)/b"),
        ("meson.build", "headers = include_directories('b')"),
    ],
)
def test_a_manifest_settles_which_header_is_meant(tmp_path, name, text):
    files = {"a/tax.h": "", "b/tax.h": "", "main.c": "#include <tax.h>", name: text}
    check_imports(tmp_path, files, {"main.c": "b/tax.h"})


@pytest.mark.parametrize("cursor", ["tax.h", "tax.c"])
def test_a_function_is_used_where_its_header_is_included(tmp_path, cursor):
    files = {
        "tax.h": "int rate(void);",
        "tax.c": '#include "tax.h"\nint rate(void) { return 1; }',
        "all.h": '#include "tax.h"\n#define DOUBLE(n) (2 * «rate»())\n#define CALL(rate) rate()',
        "cart.c": '#include "all.h"\nint total(void) { return «rate»(); } // rate()',
        "local.c": '#include "tax.h"\nint f(int (*rate)(void)) { puts("rate"); return rate(); }',
        "own.c": "static int rate(void) { return 2; }\nint g(void) { return rate(); }",
        "blind.c": "int h(void) { return ‹rate›(); }",
    }
    files[cursor] = files[cursor].replace("int rate", "int ra$0te")
    check_uses(tmp_path, files)


def test_a_macro_is_used_in_directives_and_declarations(tmp_path):
    files = {
        "api.h": "#define SHOP_$0API extern",
        "cart.h": """
            #include "api.h"
            /* é SHOP_API */
            #if defined(«SHOP_API») // SHOP_API
            «SHOP_API» int total(void);
            #endif
            #define PUBLIC «SHOP_API» "SHOP_API"
        """,
    }
    check_uses(tmp_path, files)


def test_namespaces_keep_names_apart(tmp_path):
    files = {
        "a.hpp": "namespace shop { class Ca$0rt {}; }",
        "b.hpp": "namespace other { class Cart {}; }",
        "user.cpp": """
            #include "a.hpp"
            #include "b.hpp"
            shop::«Cart» a;
            other::Cart b;
            namespace shop { class Big : public «Cart» {}; }
            namespace other { Cart c; }
            using namespace shop;
            std::vector<«Cart»> d;
        """,
    }
    check_uses(tmp_path, files)


@pytest.mark.parametrize(
    "code",
    [
        "void f(const Cart& c) { c.«total»(); }",
        "void f(std::unique_ptr<Cart> c) { c->«total»(); }",
        "void f() { auto c = new Cart(); c->«total»(); }",
        "struct Big : Cart { int f() { return «total»(); } };",
        "struct Bill { int total(); int f() { return total(); } };",
        "template <class T> void f(T t) { t.‹total›(); }",
    ],
)
def test_a_method_is_found_through_its_receiver(tmp_path, code):
    files = {
        "cart.hpp": "class Cart { public: int total() const; };",
        "cart.cpp": '#include "cart.hpp"\nint Cart::to$0tal() const { return 0; }',
        "user.cpp": f'#include "cart.hpp"\n{code}',
    }
    check_uses(tmp_path, files)
