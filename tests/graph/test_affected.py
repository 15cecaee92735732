import pytest

from cardinal.linking.runnable import holds_tests
from cardinal.workspace.roles import role_of
from tests.graph.support import Index, cursor_target


def ranked(root, files, **options):
    graph = Index(root, files).graph()
    tests = graph.tests([cursor_target(graph, files)], **options).tests
    return [(test.path.rpartition("/")[2], test.reason) for test in tests]


@pytest.mark.parametrize("options", [{}, {"quick": True}])
def test_nearer_tests_come_first_and_unrelated_ones_not_at_all(tmp_path, options):
    files = {
        "tax.py": "def ra$0te(): ...\ndef other(): ...",
        "cart.py": "import tax\ndef total(): tax.rate()\ndef empty(): ...",
        "tests/conftest.py": "import cart\n@fixture\ndef paid(): cart.total()",
        "tests/test_a.py": "def test_a(paid): ...",
        "tests/test_b.py": "import cart\ndef test_b(): cart.total()",
        "tests/test_c.py": "import tax\ndef test_c(): tax.rate()",
        "tests/test_d.py": "import cart, tax\ndef test_d(): cart.empty(), tax.other()",
    }
    assert ranked(tmp_path, files, **options) == [
        ("test_c.py", "calls"),
        ("test_b.py", "reaches"),
        ("test_a.py", "fixture"),
    ]


def test_an_override_is_run_by_tests_that_make_its_class(tmp_path):
    files = {
        "stores.py": """
            class Store:
                def put(self): ...
            class Disk(Store):
                def p$0ut(self): ...
            class Memory(Store): ...
            def save(store: Store): store.put()
        """,
        "tests/test_a.py": "from stores import *\ndef test_a(): save(Memory())",
        "tests/test_b.py": "from stores import *\ndef test_b(): save(Disk())",
    }
    assert ranked(tmp_path, files) == [("test_b.py", "reaches")]


def test_a_test_named_after_the_target_leads_among_equals(tmp_path):
    run = "from printer import Printer\ndef {}(): Printer().show(1)"
    files = {
        "printer.py": """
            class Printer:
                def show(self, node): getattr(self, f"visit_{node}")()
                def visit_Ta$0ble(self): ...
        """,
        "tests/test_a.py": run.format("test_list"),
        "tests/test_b.py": run.format("test_visit_tables"),
    }
    graph = Index(tmp_path, files).graph()
    tests = graph.tests([cursor_target(graph, files)]).tests
    assert [(test.path, test.name) for test in tests] == [
        ("tests/test_b.py", "test_visit_tables"),
        ("tests/test_a.py", "test_list"),
    ]


def test_without_a_trail_the_name_of_the_file_is_all_there_is(tmp_path):
    files = {
        "src/cart/index.ts": "export function to$0tal() {}",
        "test/cart.spec.ts": "it('runs', () => spawn('shop'))",
        "test/cart-page.spec.ts": "it('runs', () => spawn('shop'))",
        "test/test_cart.py": "def test_it(): ...",
    }
    assert ranked(tmp_path, files) == [("cart.spec.ts", "naming")]


def test_helpers_lead_on_to_the_tests_that_use_them(tmp_path):
    files = {
        "a.ts": "export function to$0tal() {}",
        "test/helpers.ts": "import { total } from '../a'\nexport const pay = () => total()",
        "test/pay.test.ts": "import { pay } from './helpers'\nit('pays', () => pay())",
    }
    assert ranked(tmp_path, files) == [("pay.test.ts", "reaches")]


def test_a_test_file_that_others_build_on_leads_on_to_them(tmp_path):
    files = {
        "tax.py": "def ra$0te(): ...",
        "tests/test_base.py": "import tax\nclass Base:\n    def check(self): tax.rate()",
        "tests/test_a.py": "from test_base import Base\nclass T(Base):\n  def test(s): s.check()",
    }
    assert ranked(tmp_path, files) == [("test_base.py", "calls"), ("test_a.py", "reaches")]


def test_a_call_that_always_runs_counts_for_more_than_one_under_conditions(tmp_path):
    files = {
        "tax.py": """
            def ra$0te(): ...
            def always(all):
                for each in all: rate()
            def sometimes(a):
                if a: rate()
            def on_error(a):
                try: a()
                except OSError: rate()
        """,
        "tests/test_a.py": "import tax\ndef test_a(): tax.on_error(1)",
        "tests/test_b.py": "import tax\ndef test_b(): tax.sometimes(1)",
        "tests/test_c.py": "import tax\ndef test_c(): tax.always(1)",
    }
    assert [name for name, _ in ranked(tmp_path, files)] == ["test_c.py", "test_b.py", "test_a.py"]


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("def test_a():\n    def inner(): tax.rate()", "test_a"),
        ("class T:\n  def a(self): tax.rate()\n  def test_b(self): tax.rate()", "T.test_b"),
        ("class TaxTests:\n    def setUp(self): tax.rate()", "TaxTests"),
        ("def helper(): tax.rate()", ""),
    ],
)
def test_the_name_given_is_one_that_a_runner_can_select(tmp_path, code, name):
    files = {"tax.py": "def ra$0te(): ...", "tests/test_rate.py": f"import tax\n{code}"}
    graph = Index(tmp_path, files).graph()
    assert [test.name for test in graph.tests([cursor_target(graph, files)]).tests] == [name]


def test_a_module_that_the_project_imports_is_no_test_whatever_its_name(tmp_path):
    files = {
        "util.py": "def ch$0eck(): ...",
        "tests.py": "import util\ndef test_odd(): util.check()",
        "main.py": "import tests",
    }
    assert ranked(tmp_path, files) == []


@pytest.mark.parametrize(
    ("path", "definitions", "expected"),
    [
        ("tests/test_a.py", {}, True),
        ("testing/a_test.go", {}, True),
        ("tests/collect.py", {"T.test_a": "method", "test_b": "function"}, True),
        ("tests/models.py", {"Book": "class"}, False),
        ("tests/conftest.py", {"test_a": "function", "test_b": "function"}, False),
        ("test/rules/semi.js", {}, True),
        ("test/utils.js", {"it works": "test"}, True),
        ("test/utils.js", {}, False),
        ("test/fixtures/a.test.js", {}, False),
        ("src/a.js", {"it works": "test"}, False),
    ],
)
def test_which_files_a_runner_can_be_given(path, definitions, expected):
    assert holds_tests(path, role_of(path), definitions) == expected


def test_a_quick_search_of_a_widely_used_function_finds_its_own_test(tmp_path):
    user = "import tax\ndef {}(): tax.rate()"
    files = {f"shop/user{number}.py": user.format("use") for number in range(120)}
    files |= {"tax.py": "def ra$0te(): ...", "tests/test_tax.py": user.format("test_it")}
    assert ranked(tmp_path, files, quick=True) == [("test_tax.py", "calls")]


def test_a_test_of_a_namesake_elsewhere_is_not_listed(tmp_path):
    files = {
        "go.mod": "module example.com/app",
        "model/feed.go": "package model\nfunc Title() {}",
        "model/feed_test.go": "package model\nfunc TestTitle() { Title() }",
        "check/feed.go": "package check\nfunc Va$0lid() {}",
        "check/valid_test.go": "package check\nfunc TestValid() { Valid() }",
    }
    assert ranked(tmp_path, files) == [("valid_test.go", "calls")]


def test_a_nested_function_reaches_the_users_of_the_one_around_it(tmp_path):
    files = {
        "Nav.tsx": "export function Nav() {\n const pi$0ck = () => {};\n return <a x={pick} />; }",
        "App.tsx": "import { Nav } from './Nav';\nexport function App() { return <Nav />; }",
        "a.test.tsx": "import { App } from './App';\ntest('renders', () => { App(); });",
    }
    graph = Index(tmp_path, files).graph()
    assert [each.path for each in graph.transitive(cursor_target(graph, files))] == ["App.tsx"]
    assert ranked(tmp_path, files) == [("a.test.tsx", "reaches")]


@pytest.mark.parametrize(
    "hooks", ["def on_$0storm(): ...", "def shel$0ter(): ...\ndef on_storm(): shelter()"]
)
def test_where_the_trail_is_lost_the_tests_that_load_the_application_are_listed(tmp_path, hooks):
    files = {
        "hooks.py": hooks,
        "hooks.yaml": "storm: on_storm",
        **{f"layer{n + 1}.py": f"import layer{n}" for n in range(4)},
        "layer0.py": "import hooks",
        "tests/test_app.py": "import layer4\ndef test_a(): ...",
        "tests/test_other.py": "def test_b(): ...",
    }
    assert ranked(tmp_path, files) == [("test_app.py", "loads")]


@pytest.mark.parametrize(
    ("path", "defining", "using"),
    [
        (
            "nav.tsx",
            "export const Nav = memo(() => {\n  const pi$0ck = () => {};\n  return 1;\n});",
            "import { Nav } from './nav';\nexport function App() { return <Nav />; }",
        ),
        (
            "nav.py",
            "def make():\n    class Nav:\n        def pi$0ck(self): ...\n    return 1",
            "from nav import make\ndef app(): make()",
        ),
    ],
)
def test_so_does_one_in_a_wrapped_function_or_a_local_class(tmp_path, path, defining, using):
    files = {path: defining, path.replace("nav", "app"): using}
    graph = Index(tmp_path, files).graph()
    assert [each.path for each in graph.transitive(cursor_target(graph, files))] == [*files][1:]


SITE = {
    "shop/__init__.py": "",
    "shop/urls.py": "from django.urls import path\nfrom . import views\n"
    "urlpatterns = [path('a/', views.A.as_view()), path('b/', views.b)]",
    "tests/test_a.py": "def test_it(client): client.get('/a/')",
    "tests/test_b.py": "def test_it(client): client.get('/b/')",
    "tests/test_plain.py": "def test_it(tmp_path): ...",
}


def test_a_hook_is_run_by_the_requests_to_its_class_and_to_subclasses(tmp_path):
    views = (
        "from django.views import generic\nclass Mixin:\n    def get_$0initial(self): ...\n"
        "class A(Mixin, generic.FormView): ...\ndef b(request): ..."
    )
    assert ranked(tmp_path, SITE | {"shop/views.py": views}) == [("test_a.py", "requests")]


def test_what_main_runs_is_run_by_the_tests_that_start_the_application(tmp_path):
    files = SITE | {
        "shop/views.py": "class A: ...\ndef b(request): ...",
        "shop/serve.py": "def conn$0ect(): ...\ndef main():\n    connect()",
        "pyproject.toml": "[project.scripts]\nserve = 'shop.serve:main'",
        "tests/test_plugin.py": "def test_it(running_site): ...",
    }
    expected = [(f"test_{name}.py", "loads") for name in ("a", "b", "plugin")]
    assert sorted(ranked(tmp_path, files)) == expected


def test_a_table_of_requests_in_a_test_reaches_their_handlers(tmp_path):
    files = SITE | {
        "shop/views.py": "class A: ...\ndef b$0(request): ...",
        "tests/test_all.py": "ROWS = [{'method': 'GET', 'url': '/b/'}]\ndef test_it(go): ...",
    }
    assert sorted(ranked(tmp_path, files)) == [
        ("test_all.py", "requests"),
        ("test_b.py", "requests"),
    ]


def test_a_projects_first_test_is_found_before_it_is_saved(tmp_path):
    files = {"tax.py": "def ra$0te(): ...", "cart.py": "import tax\ndef total(): tax.rate()"}
    index = Index(tmp_path, files)
    target = cursor_target(index.graph(), files)
    assert not index.graph().tests([target]).tests
    draft = {"tests/test_a.py": "import cart\ndef test_a(): cart.total()"}
    assert [test.path for test in index.graph(draft).tests([target]).tests] == list(draft)


@pytest.mark.parametrize("page", ["page.html", "page.jinja"])
@pytest.mark.parametrize("is_saved", [True, False])
def test_a_trail_leads_through_a_template_whatever_its_ending(tmp_path, page, is_saved):
    files = SITE | {
        "shop/fields.py": "def build_$0fields(): ...",
        "shop/forms.py": "from .fields import build_fields\ndef SignupForm(): build_fields()",
        "shop/views.py": "from django.shortcuts import render\nclass A: ...\n"
        f"def b(request): return render(request, '{page}')",
    }
    path, text = f"shop/templates/{page}", "{% with form=Forms.SignupForm %}{% endwith %}"
    index = Index(tmp_path, files | {path: text if is_saved else "<p></p>"})
    graph = index.graph({} if is_saved else {path: text})
    tests = graph.tests([cursor_target(graph, files)]).tests
    assert [(test.path, test.reason) for test in tests] == [("tests/test_b.py", "requests")]


def test_a_trail_leads_through_a_redirect(tmp_path):
    files = SITE | {
        "shop/urls.py": "from django.urls import path\nfrom . import views\n"
        "urlpatterns = [path('pay/', views.pay, name='pay'), path('b/', views.b)]",
        "shop/views.py": "from django.shortcuts import redirect\ndef pa$0y(request): ...\n"
        "def b(request): return redirect('pay')",
    }
    assert ("test_b.py", "requests") in ranked(tmp_path, files)
