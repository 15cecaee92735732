# ruff: noqa: E501

from cardinal.syntax.links.keys import MIDDLEWARE
from tests.frameworks.support import App, lines

DJANGO = {
    "site/__init__.py": "",
    "site/urls.py": """
        from django.urls import include, path
        urlpatterns = [path("shop/", include("shop.urls"))]
    """,
    "shop/__init__.py": "",
    "shop/urls.py": r"""
        from django.urls import include, path, re_path
        from rest_framework.routers import DefaultRouter
        from shop import api, views
        app_name = "shop"
        router = DefaultRouter()
        router.register("boats", api.Boats)
        extra = [path("<path:rest>", views.file)]
        urlpatterns = [
            path("carts/<int:id>/", views.guard(views.cart), name="cart"),
            re_path(r"^years/(?P<year>[0-9]{4})/$", views.Year.as_view(), name="year"),
            path("a/", include([path("b/", views.file)])),
            path("files/", include(extra)),
        ]
        urlpatterns += router.urls
    """,
    "shop/views.py": """
        from django.views import View
        def guard(view): ...
        def cart(request, id): ...
        def file(request): ...
        class Year(View):
            def get(self): ...
            def post(self): ...
    """,
    "shop/api.py": """
        from rest_framework import viewsets
        from rest_framework.decorators import action
        class Boats(viewsets.ReadOnlyModelViewSet):
            queryset = Boat.objects.all()
            def list(self): ...
            @action(detail=True, methods=["post"])
            def set_sail(self): ...
        class Unregistered(viewsets.ModelViewSet): ...
    """,
    "tests/test_shop.py": """
        from django.urls import reverse
        def test(client, settings):
            client.get("/shop/carts/3/?full=1")
            url = reverse("shop:year", args=[2020])
            client.post(url + "?a=b")
            client.post(f"/shop/boats/{pk}/set_sail/")
            settings.get("/shop/carts/3/")
            client.get("/shop/carts/new/")
    """,
}


def test_django_routes_have_their_prefixes_names_and_handlers(tmp_path):
    assert App(tmp_path, DJANGO).routes == lines("""
        ANY /shop/carts/{id:int}/ -> cart [shop:cart]
        ANY /shop/years/{year:int}/ -> Year [shop:year]
        GET /shop/years/{year:int}/ -> Year.get [shop:year]
        POST /shop/years/{year:int}/ -> Year.post [shop:year]
        ANY /shop/a/b/ -> file
        ANY /shop/files/{*rest} -> file
        GET /shop/boats/ -> Boats.list [shop:boat-list]
        GET /shop/boats/{pk}/ -> Boats [shop:boat-detail]
        POST /shop/boats/{pk}/set_sail/ -> Boats.set_sail [shop:boat-set-sail]
    """)


def test_djangos_client_reaches_a_view_through_its_wrappers(tmp_path):
    app = App(tmp_path, DJANGO)
    assert app.users("shop/views.py", "cart", "tests") == ["tests/test_shop.py:3"]
    assert app.users("shop/views.py", "guard", "tests") == ["tests/test_shop.py:3"]
    assert app.users("shop/views.py", "Year.post", "tests") == ["tests/test_shop.py:4"]
    assert app.users("shop/views.py", "Year.get", "tests") == []
    assert app.users("shop/api.py", "Boats.set_sail", "tests") == ["tests/test_shop.py:6"]


def test_a_changed_prefix_relinks_the_requests(tmp_path):
    app = App(tmp_path, DJANGO)
    moved = DJANGO["site/urls.py"].replace('"shop/"', '"store/"')
    app.graph = app.index.change({"site/urls.py": moved})
    assert "tests/test_shop.py:3" not in app.users("shop/views.py", "cart")
    assert "ANY /store/a/b/ -> file" in app.routes


def test_flask(tmp_path):
    files = {
        "app/__init__.py": """
            from flask import Flask
            def create_app():
                app = Flask(__name__)
                from app.auth import bp as auth
                from app.shop import shop
                app.register_blueprint(auth, url_prefix="/auth")
                app.register_blueprint(shop)
                @app.before_request
                def load_user(): ...
                return app
        """,
        "app/auth/__init__.py": 'from flask import Blueprint\nbp = Blueprint("auth", "", url_prefix="/x")',
        "app/auth/views.py": """
            from . import bp
            @bp.route("/login", methods=["GET", "POST"])
            def login(): ...
        """,
        "app/templates/base.html": "<a href=\"{{ url_for('.item', id=1) }}\">",
        "app/shop.py": """
            from flask import Blueprint, url_for
            from flask.views import MethodView
            shop = Blueprint("shop", __name__, url_prefix="/shop")
            @shop.get("/<int:id>")
            def item(id):
                return url_for("auth.login")
            class Cart(MethodView):
                def delete(self): ...
            shop.add_url_rule("/cart", view_func=Cart.as_view("cart"))
        """,
    }
    app = App(tmp_path, files)
    assert app.routes == lines("""
        GET /auth/login -> login [auth.login]
        POST /auth/login -> login [auth.login]
        GET /shop/{id:int} -> item [shop.item]
        DELETE /shop/cart -> Cart.delete [shop.cart]
    """)
    assert app.users("app/auth/views.py", "login") == ["app/shop.py:6"]
    assert app.users("app/shop.py", "item") == ["app/templates/base.html:1"]
    assert app.keys(MIDDLEWARE) == ["before_request -> create_app.load_user"]


def test_fastapi_with_prefixes_from_other_files(tmp_path):
    files = {
        "api/config.py": 'class Settings:\n    V1: str = "/api/v1"\nsettings = Settings()',
        "api/items.py": """
            from fastapi import APIRouter
            from unittest import mock
            router = APIRouter(prefix="/items")
            @router.get("")
            def every(): ...
            @router.put("/{id}/files/{name:path}")
            def upload(): ...
            @mock.patch("os.getcwd")
            def no_route(): ...
        """,
        "api/main.py": """
            from fastapi import FastAPI
            from api import items
            from api.config import settings
            app = FastAPI()
            app.include_router(items.router, prefix=settings.V1)
        """,
        "web/constants.ts": 'export const API = `${origin}/api/v1`;\nexport const HUB = "https://hub.io/api/v1";',
        "web/items.ts": """
            import { API, HUB } from "./constants";
            fetch(`${API}/items`);
            fetch(`${HUB}/items`);
            fetch(`${API}/items/${id}/files/a/b`, { method: "PUT" });
            fetch(`${API}/items`, { method: "POST" });
        """,
        "api/proxy.py": 'import requests\ndef forward(url):\n    requests.get(f"{url}/items")',
    }
    app = App(tmp_path, files)
    assert app.routes == lines("""
        GET /api/v1/items -> every [every]
        PUT /api/v1/items/{id}/files/{*name} -> upload [upload]
    """)
    assert app.users("api/items.py", "every") == ["api/proxy.py:3?", "web/items.ts:2"]
    assert app.users("api/items.py", "upload") == ["web/items.ts:4"]


def test_starlette(tmp_path):
    source = """
        from starlette.routing import Mount, Route
        def home(request): ...
        class User:
            def put(self): ...
        routes = [Route("/", home), Mount("/users", routes=[Route("/{id:int}", User)], name="u")]
    """
    assert App(tmp_path, {"app.py": source}).routes == lines("""
        GET / -> home [home]
        ANY /users/{id:int} -> User [u:User]
        PUT /users/{id:int} -> User.put [u:User]
    """)


def test_tornado_and_a_fixture_that_joins_its_arguments(tmp_path):
    files = {
        "handlers.py": r"""
            from tornado import web
            class KernelHandler(web.RequestHandler):
                def post(self): ...
            _ID = r"(?P<id>\w+-\w+)"
            default_handlers = [(r"/kernels/%s/(restart|stop)" % _ID, KernelHandler)]
            pairs = [("/tmp", Path)]
        """,
        "tests/test_kernels.py": """
            async def test(ask):
                await ask("kernels", kernel.id, "stop", method="POST")
                await ask("kernels", kernel.id, "stop")
        """,
    }
    app = App(tmp_path, files)
    assert app.routes == lines("""
        ANY /kernels/{id}/restart -> KernelHandler
        ANY /kernels/{id}/stop -> KernelHandler
        POST /kernels/{id}/restart -> KernelHandler.post
        POST /kernels/{id}/stop -> KernelHandler.post
    """)
    assert app.users("handlers.py", "KernelHandler.post") == ["tests/test_kernels.py:2"]


def test_a_route_that_renders_a_template_leads_to_it(tmp_path):
    about, form = "zoo/templates/zoo/about.html", "app/templates/form.html"
    files = {
        "urls.py": """
            from django.urls import path
            from django.views.generic import TemplateView
            class Form(TemplateView): ...
            urlpatterns = [
                path("about/", TemplateView.as_view(template_name="zoo/about.html")),
                path("form/", Form.as_view(template_name="form.html")),
            ]
        """,
        form: "{% block a %}{% endblock %}",
        about: "{% block a %}{% endblock %}",
        "tests/test_about.py": 'def test_it(client):\n    client.get("/about/")',
        "tests/test_form.py": 'def test_it(client):\n    client.get("/form/")',
    }
    app = App(tmp_path, files)
    assert app.routes == [f"ANY /about/ -> {about}", "ANY /form/ -> Form"]
    assert app.users(form, within="tests") == ["tests/test_form.py:2"]
    first = app.graph.tests([app.graph.target(about, "")]).tests[0]
    assert (first.path, first.reason) == ("tests/test_about.py", "requests")
    app.graph = app.index.change({about: None})
    assert "ANY /about/ -> none" in app.routes
    app.graph = app.index.change({about: files[about]})
    assert app.users(about, within="tests") == ["tests/test_about.py:2"]


def test_an_action_with_more_methods_and_an_optional_sub_path(tmp_path):
    urls = """
        from django.urls import include, path
        from rest_framework import routers, viewsets
        class Users(viewsets.ViewSet):
            @action(detail=True, methods=["post"])
            def password(self): ...
            @password.mapping.delete
            def forget(self): ...
        router = routers.DefaultRouter()
        router.register("users", Users, "user")
        urlpatterns = [path("api/", include(router.urls))]
        urlpatterns = [path("", include((urlpatterns, "site")))]
        if settings.SUB_PATH:
            urlpatterns = [path(settings.SUB_PATH, include(urlpatterns))]
    """
    assert [each.partition(" [")[0] for each in App(tmp_path, {"urls.py": urls}).routes] == lines("""
        POST /api/users/{pk}/password/ -> Users.password
        DELETE /api/users/{pk}/password/ -> Users.forget
    """)


def test_restx_namespaces(tmp_path):
    files = {
        "app.py": 'from flask_restx import Api\napi = Api(app, prefix="/api")',
        "todos.py": """
            from app import api
            todos = api.namespace("todos", description="Things to do")
            lists = api.namespace("lists", path="/users/<user>/lists")
            @todos.route("/<int:id>")
            @lists.route("/<int:id>")
            class Todo(Resource):
                def get(self, id): ...
        """,
    }
    assert App(tmp_path, files).routes == lines("""
        GET /api/todos/{id:int} -> Todo.get [Todo]
        GET /api/users/{user}/lists/{id:int} -> Todo.get [Todo]
    """)


def test_django_ninja(tmp_path):
    files = {
        "urls.py": """
            from django.urls import path
            from api import api
            urlpatterns = [path("api/", api.urls)]
        """,
        "api.py": """
            from ninja import NinjaAPI
            from events import router
            api = NinjaAPI()
            api.add_router("/events/", router)
            api.add_router("/news/", "news.router")
            @api.get("/hello")
            def hello(request): ...
        """,
        "events.py": """
            from ninja import Router
            router = Router()
            @router.get("/{int:id}")
            def event(request, id): ...
        """,
        "news.py": """
            from ninja import Router
            router = Router()
            @router.api_operation(["PUT"], "/{id}")
            @router.get("/latest")
            def story(request, id): ...
        """,
    }
    assert App(tmp_path, files).routes == lines("""
        GET /api/hello -> hello [hello]
        GET /api/events/{id:int} -> event [event]
        PUT /api/news/{id} -> story [story]
        GET /api/news/latest -> story [story]
    """)
