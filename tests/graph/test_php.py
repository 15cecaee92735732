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


MODELS = r"""<?php
    use Illuminate\Database\Eloquent\Model;
    class Book extends Model {
        function pages(): HasMany { return $this->hasMany(Page::class)->orderBy('n'); }
    }
    class Page extends Model {
        function scopeVisible($query) {}
        function getFullNameAttribute() {}
        function url() {}
    }
"""


@pytest.mark.parametrize(
    "code",
    [
        "/** @param Page[] $all */ function f(array $all) { foreach ($all as $p) $p->«url»(); }",
        "/** @return list<Page> */ function all(): array {} all()[0]->«url»();",
        "/** @var Page $page */ $page = any(); $page->«url»();",
        "class A { /** @var ?Page */ public $page; function f() { $this->page->«url»(); } }",
        "/** @property Page $page */ class A {} (new A)->page->«url»();",
        "function one() { return $cached ?? new Page; } one()->«url»();",
        "function f($any) { if ($any instanceof Page) $any->«url»(); }",
        "app(Page::class)->«url»(); $this->app->make(Page::class)->«url»();",
        "Page::query()->visible()->whereNull('a')->firstOrFail()->«url»();",
        "Book::find(1)->pages()->first()->«url»();",
        "Book::find(1)->pages->each(fn ($page) => $page->«url»());",
        "function f($any) { $any->‹url›(); }",
    ],
)
def test_a_receivers_class_is_inferred(tmp_path, code):
    check_uses(tmp_path, {"models.php": MODELS.replace("url", "$0url"), "a.php": f"<?php {code}"})


@pytest.mark.parametrize(
    ("method", "code"),
    [
        ("scopeVisible", "Page::«visible»(); Book::first()->pages()->«visible»();"),
        ("getFullNameAttribute", "Page::first()->«full_name»;"),
        ("pages", "Book::first()->«pages»;"),
    ],
)
def test_eloquent_calls_a_method_by_another_name(tmp_path, method, code):
    models = MODELS.replace(method, "$0" + method)
    check_uses(tmp_path, {"models.php": models, "a.php": f"<?php {code}"})
