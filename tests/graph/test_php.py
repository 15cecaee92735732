import pytest

from tests.graph.support import check_imports, check_uses


def test_use_and_require_name_files(tmp_path):
    files = {
        "composer.json": r'{"autoload": {"psr-4": {"Shop\\": "src/"}}}',
        "src/Tax.php": "<?php namespace Shop; class Tax {}",
        "src/Pay/Card.php": r"<?php namespace Shop\Pay; class Card {}",
        "src/helpers.php": "<?php namespace Shop; function pay() {}",
        "boot.php": "<?php",
        "app.php": r"""
            <?php
            use Shop\{Tax, Pay\Card as Plastic};
            use function Shop\pay;
            use Shop\Gone;
            use Vendor\Tax as Theirs;
            require __DIR__ . '/boot.php';
        """,
    }
    expected = {"app.php": "src/Tax.php src/Pay/Card.php src/helpers.php boot.php"}
    check_imports(tmp_path, files, expected, unresolved=1)


def test_a_class_is_found_by_its_full_name(tmp_path):
    files = {
        "Cart.php": "<?php namespace Shop; class Ca$0rt {}",
        "Big.php": "<?php namespace Shop; class Big extends «Cart» {} // Cart",
        "a.php": r"<?php use Shop\«Cart» as Bag; new «Bag»(); echo «Bag»::class, 'Cart';",
        "b.php": r"<?php namespace Other; new Cart(); $a instanceof \Shop\«Cart»;",
        "c.php": r"<?php use Shop\«Cart»; try {} catch («Cart» $e) {}",
    }
    check_uses(tmp_path, files)


@pytest.mark.parametrize(
    "code",
    [
        "function f(?Cart $c) { $c?->«total»(); }",
        "$c = new Cart(); $c->«total»();",
        "class A { function __construct(public Cart $c) { $this->c->«total»(); } }",
        "class A extends Cart { function f() { parent::«total»(); static::«total»(); } }",
        "class A { function total() { $this->total(); } }",
        "function f($thing) { $thing->‹total›(); }",
    ],
)
def test_a_trait_s_method_is_found_through_its_receiver(tmp_path, code):
    files = {
        "Sums.php": "<?php trait Sums { function to$0tal() {} }",
        "Cart.php": "<?php class Cart { use Sums; }",
        "user.php": f"<?php {code}",
    }
    check_uses(tmp_path, files)
