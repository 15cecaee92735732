"""However a router is made and passed around, its routes get their prefixes."""

from tests.frameworks.support import App, lines


def test_python_routers_in_fields_factories_and_loops(tmp_path):
    files = {
        "parts.py": """
            from fastapi import APIRouter
            one = APIRouter()
            @one.get("/one")
            def first(): ...
            def make():
                router = APIRouter()
                @router.get("/made")
                def made(): ...
                return router
            class Held:
                def __init__(self):
                    self.router = APIRouter(prefix="/own")
                    self.router.add_api_route("/held", self.held)
                def held(self): ...
        """,
        "main.py": """
            import parts
            for each in (parts.one,):
                app.include_router(each, prefix="/a")
            app.include_router(parts.make(), prefix="/b")
            app.include_router(parts.Held().router, prefix="/c")
        """,
    }
    assert App(tmp_path, files).routes == lines("""
        GET /a/one -> first [first]
        GET /b/made -> make.made [made]
        GET /c/own/held -> Held.held [held]
    """)


def test_a_viewset_with_the_projects_own_base(tmp_path):
    files = {
        "views.py": "class Users(Base):\n    serializer_class = S\n    def list(self): ...",
        "api.py": """
            from views import Users
            api = SimpleRouter()
            api.register("users", Users, "user")
        """,
        "urls.py": 'from api import api\nurlpatterns = [path("v1/", include((api.urls, "v1")))]',
    }
    assert "GET /v1/users/ -> Users.list [v1:user-list]" in App(tmp_path, files).routes


def test_script_routers_that_have_no_variable(tmp_path):
    files = {
        "app.js": """
            import chained from "./chained";
            import fill from "./fill";
            const app = express();
            app.use("/a", chained);
            app.use("/b", require("./factory")(db));
            const sub = Router();
            fill(sub);
            app.use("/c", sub);
        """,
        "chained.js": 'function one() {}\nexport default Router().get("/one", one);',
        "factory.js": """
            function two() {}
            module.exports = (db) => {
              const router = express.Router();
              router.get("/two", two);
              return router;
            };
        """,
        "fill.js": """
            function three() {}
            export default function fill(router) { router.get("/three", three); }
        """,
    }
    assert App(tmp_path, files).routes == lines("""
        GET /a/one -> one
        GET /b/two -> two
        GET /c/three -> three
    """)


def test_groups_that_are_handed_on_and_prefixes_from_other_files(tmp_path):
    files = {
        "go.mod": "module shop",
        "routes.go": """
            package shop
            import "github.com/gin-gonic/gin"
            func tag() {}
            func tags(g *gin.RouterGroup) { g.GET("/tags", tag) }
            func all(g *gin.RouterGroup) { tags(g) }
            func engine() { all(gin.New().Group("/go")) }
        """,
        "Todos.cs": """
            static class Todos {
                static void MapTodos(this RouteGroupBuilder group) { group.MapGet("/all", All); }
                static void All() {}
                static void Start() { app.MapGroup("/cs").MapTodos(); }
            }
        """,
        "Paths.java": 'class Paths {\n    public static final String API = "/java";\n}',
        "Pets.java": """
            import org.springframework.web.bind.annotation.*;
            @RequestMapping(Paths.API + "/pets")
            class Pets {
                @GetMapping
                void all() {}
            }
        """,
        "config/routes.rb": """
            %w[a b].each do |word|
              get "ruby/#{word}", to: "pages##{word}"
            end
        """,
    }
    assert App(tmp_path, files).routes == lines("""
        GET /go/tags -> tag
        GET /cs/all -> Todos.All
        GET /java/pets -> Pets.all
        GET /ruby/a -> none [ruby_a]
        GET /ruby/b -> none [ruby_b]
    """)


def test_a_table_of_structs(tmp_path):
    source = """
        package shop
        import "net/http"
        func one() {}
        var routes = []Route{
            {"One", "GET", "/one/{id}", one},
            {Method: http.MethodPut, Path: "/two", HandlerFunc: one},
            {"GET", "/no/handler", "text"},
        }
    """
    assert App(tmp_path, {"a.go": source}).routes == ["GET /one/{id} -> one", "PUT /two -> one"]


def test_a_tests_routes_are_its_own(tmp_path):
    route = '@app.get("/items/{}")\ndef item(): ...\n'
    request = 'def test(client):\n    client.get("/items/new")'
    files = {
        "app.py": route.format("{id}"),
        "tests/test_own.py": route.format("new") + request,
        "tests/test_app.py": request,
    }
    app = App(tmp_path, files)
    assert app.users("app.py", "item") == ["tests/test_app.py:2"]
    assert app.users("tests/test_own.py", "item") == ["tests/test_own.py:4"]


def test_a_router_whose_mount_is_not_found_is_not_put_at_the_root(tmp_path):
    files = {
        "items.py": """
            from fastapi import APIRouter
            router = APIRouter(prefix="/items")
            @router.get("/{id}")
            def one(): ...
        """,
        "tests/test_items.py": 'def test(client):\n    client.get("/api/v2/items/1")',
    }
    app = App(tmp_path, files)
    assert app.routes == ["GET /{*unknown}/items/{id} -> one [one]"]
    assert app.users("items.py", "one") == ["tests/test_items.py:2?"]
