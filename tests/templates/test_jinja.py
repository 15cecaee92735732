"""Django's templates, Jinja and Twig."""

from tests.graph.support import Index, check_uses
from tests.templates.support import check_users, users

_LIBRARY = """
    from django import template
    register = template.Library()
    @register.filter
    def $0money(value): ...
    """


def test_a_filter_is_certain_only_where_its_library_is_loaded(tmp_path):
    files = {
        "shop/templatetags/prices.py": _LIBRARY,
        "blog/templatetags/other.py": _LIBRARY.replace("$0", ""),
        "shop/templates/a.html": """
            {% load i18n prices %}größe {{ a|«money»:"|money" }} {% if a|«money» %}
            {# a|money #}{% comment %}{{ a|money }}{% endcomment %}{% filter «money» %}
            """,
        "shop/templates/b.html": "{% load other %}{{ a|money }}",
        "shop/templates/c.html": "{% load «money» from prices %}",
    }
    check_uses(tmp_path, files)


def test_every_way_to_register_a_tag_is_read(tmp_path):
    files = {
        "templatetags/shop.py": """
            register = Library()
            @register.simple_tag(takes_context=True, name="total")
            def one(): ...
            @register.inclusion_tag("row.html")
            def two(): ...
            def three(): ...
            register.tag("basket", three)
            @register.filter("cents")
            def four(): ...
            """,
        "templatetags/always.py": "register = Library()\n@register.simple_tag\ndef five(): ...",
        "settings.py": 'TEMPLATES = [{"OPTIONS": {"builtins": ["templatetags.always"]}}]',
        "templates/row.html": "<p>",
        "templates/a.html": """
            {% load shop %}
            {% total %}
            {% two a %}
            {% basket %}{% endbasket %}
            {{ a | cents }}
            {% five %}
            """,
    }
    names = ("one", "two", "three", "four")
    expected = {
        f"templatetags/shop.py {n}": f"templates/a.html:{at}" for at, n in enumerate(names, 2)
    }
    expected["templatetags/always.py five"] = "templates/a.html:6"
    expected["templatetags/shop.py"] = "templates/a.html:1"
    expected["templates/row.html"] = "templatetags/shop.py:4"
    graph = Index(tmp_path, files).graph()
    for target, user in expected.items():
        assert user in users(graph, *target.split()), target


def test_an_attribute_is_a_possible_use(tmp_path):
    files = {
        "models.py": "class Ticket:\n    def $0get_url(self): ...",
        "templates/a.html": '<a href="{{ ticket.‹get_url› }}">{% if a.b.‹get_url› %}',
    }
    check_uses(tmp_path, files)


def test_views_reach_their_templates(tmp_path):
    files = {
        "shop/views.py": """
            def cart(request):
                return render(request, "shop/cart.html")
            class Pay(TemplateView):
                template_name = "pay.html"
            class Orders(LoginRequired, generic.ListView):
                model = models.Order
            def export():
                open("base.html")
                send(render_to_string("shop/mail.txt"))
            """,
        "shop/templates/shop/cart.html": '{% extends "base.html" %}\n{% include "./row.html" %}',
        "shop/templates/shop/row.html": '{% include "shop/"|add:name %}',
        "shop/templates/shop/order_list.html": "<p>",
        "shop/templates/shop/mail.txt": "Dear {{ name }}",
        "templates/pay.html": "<p>",
        "templates/base.html": "<p>",
    }
    expected = {
        "shop/templates/shop/cart.html": "shop/views.py:2",
        "templates/pay.html": "shop/views.py:4",
        "shop/templates/shop/order_list.html": "shop/views.py:5",
        "shop/templates/shop/mail.txt": "shop/views.py:9",
        "templates/base.html": "shop/templates/shop/cart.html:1",
        "shop/templates/shop/row.html": "shop/templates/shop/cart.html:2",
    }
    check_users(tmp_path, files, expected)


def test_a_computed_name_is_a_possible_use_of_what_fits(tmp_path):
    files = {
        "views.py": """
            get_template(f"rows/{kind}.html")
            get_template("rows/%s.html" % kind)
            get_template(os.path.join("rows", kind + ".html"))
            get_template(f"{kind}.html")
            """,
        "templates/a.html": '{% include "rows/"|add:kind %}\n{% include "rows/" ~ a ~ ".html" %}',
        "templates/rows/big.html": "<p>",
        "templates/other/big.html": "<p>",
    }
    graph = Index(tmp_path, files).graph()
    assert users(graph, "templates/rows/big.html") == []
    assert users(graph, "templates/rows/big.html", grade="possible") == [
        *("templates/a.html:1", "templates/a.html:2", "views.py:1", "views.py:2", "views.py:3")
    ]
    assert users(graph, "templates/other/big.html", grade="possible") == []


def test_macros_are_definitions(tmp_path):
    files = {
        "templates/forms.html": "é {% macro $0field(a) -%}\n<p>{%- endmacro %}{{ «field»(1) }}",
        "templates/a.html": '{% import "forms.html" as forms %}{{ forms.«field»(1) }}',
        "templates/b.html": '{% from "forms.html" import «field» as f %}{% call «f»() %}',
        "templates/c.html": "{% macro field() %}{% endmacro %}{{ field() }}",
    }
    check_uses(tmp_path, files)


def test_what_flask_gives_jinja_is_certain(tmp_path):
    files = {
        "app.py": """
            @app.template_filter("ago")
            def one(): ...
            @blueprint.app_template_global()
            def two(): ...
            def three(): ...
            app.jinja_env.filters["slug"] = three
            def four(): ...
            app.jinja_env.globals.update(price=four)
            def five(): ...
            @app.context_processor
            def extras():
                return dict(menu=five)
            """,
        "templates/a.html": "{{ a|ago }}\n{{ two() }}\n{{ a|slug }}\n{{ price(1) }}\n{{ menu() }}",
    }
    names = ("one", "two", "three", "four", "five")
    expected = {f"app.py {name}": f"templates/a.html:{at}" for at, name in enumerate(names, 1)}
    check_users(tmp_path, files, expected)


def test_twig_reaches_extensions_getters_and_constants(tmp_path):
    files = {
        "src/Extension.php": """
            <?php namespace App;
            class Extension {
                const LIMIT = 1;
                function getFilters() { return [new TwigFilter('price', [$this, 'one'])]; }
                function getFunctions() { return [new TwigFunction('menu', $this->two(...))]; }
                function one() {}
                function two() {}
                #[AsTwigFilter('ago')]
                function three() {}
                function getTitle() { return $this->render('blog/show.html.twig'); }
            }
            """,
        "templates/blog/row.html.twig": "<p>",
        "templates/blog/show.html.twig": r"""
            {{ a|price }}
            {{ menu() }}
            {{ a|ago }}
            {{ constant('App\\Extension::LIMIT') }}
            {{ include('blog/row.html.twig', {a: post.title}) }}
            """,
    }
    show = "templates/blog/show.html.twig"
    names = ("one", "two", "three", "LIMIT")
    expected = {f"src/Extension.php Extension.{n}": f"{show}:{at}" for at, n in enumerate(names, 1)}
    expected |= {show: "src/Extension.php:10", "templates/blog/row.html.twig": f"{show}:5"}
    check_users(tmp_path, files, expected)
    graph = Index(tmp_path, files).graph()
    assert users(graph, "src/Extension.php", "Extension.getTitle", "possible") == [f"{show}:5"]
