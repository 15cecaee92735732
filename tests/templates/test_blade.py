from tests.graph.support import check_uses
from tests.templates.support import check_users


def test_blade_uses_php_at_its_exact_place(tmp_path):
    files = {
        "app/Money.php": "<?php namespace App;\nclass Money { function $0cents() {} }",
        "resources/views/a.blade.php": r"""
            @use('App\Money') @inject('money', 'App\Money')
            é {{ Money::«cents»() }} {!! $money->«cents»() !!} @{{ Money::cents() }}
            {{-- Money::cents() --}} a@if(Money::cents())
            @if (f(')', Money::«cents»())) @foreach (Money::«cents»() as $a) @endforeach @endif
            @php $b = new Money; @endphp {{ $b->«cents»() }} <?= Money::«cents»() ?>
            <x-a :b="$money->«cents»()" c="{{ f("c", Money::«cents»()) }}" />
            @verbatim {{ Money::cents() }} @endverbatim
            """,
    }
    check_uses(tmp_path, files)


def test_views_components_and_directives_are_followed(tmp_path):
    names = ("layouts/app", "parts/row", "components/forms/input", "components/card/index", "about")
    files = {f"resources/views/{name}.blade.php": "<p>" for name in names}
    files["app/View/Components/AlertBox.php"] = (
        "<?php namespace App\\View\\Components;\nclass AlertBox {}"
    )
    files["app/Provider.php"] = """
        <?php class Provider {
            function boot() { Blade::directive('money', fn ($a) => $a); }
            function show() { return view('cart.show', []); }
            function routes() { Route::view('/about', 'about'); }
        }
        """
    show = "resources/views/cart/show.blade.php"
    files[show] = """
        @extends('layouts.app')
        @includeWhen($a, 'parts.row', ['b' => 'about'])
        <x-forms.input />
        <x-card></x-card>
        <x-alert-box />
        @money(1)
        """
    expected = {f"resources/views/{n}.blade.php": f"{show}:{at}" for at, n in enumerate(names, 1)}
    expected |= {
        "resources/views/about.blade.php": "app/Provider.php:4",
        show: "app/Provider.php:3",
        "app/View/Components/AlertBox.php AlertBox": f"{show}:5",
        "app/Provider.php Provider.boot": f"{show}:6",
    }
    check_users(tmp_path, files, expected)
