"""Laravel, Spring, ASP.NET and Go."""

# ruff: noqa: E501

from cardinal.syntax.links.keys import COMMAND, EVENT, MIDDLEWARE, TASK
from tests.frameworks.support import App, lines


def test_laravel(tmp_path):
    controller = "app/Http/Controllers/Photos.php"
    files = {
        "routes/api.php": r"""
            <?php
            use App\Http\Controllers\Photos;
            Route::prefix("v1")->name("v1.")->group(function () {
                Route::apiResource("albums.photos", Photos::class)->except(["store"]);
                Route::controller(Photos::class)->group(fn () => Route::post("/crop/{id?}", "crop")->name("crop"));
            });
            Route::group(["prefix" => "old"], function () { Route::any("all", "Photos@index"); });
        """,
        controller: r"""
            <?php
            namespace App\Http\Controllers;
            class Photos {
                function index() { return redirect()->route("v1.crop"); }
                function store() {}
                function update($request) { $request->route("v1.crop"); }
                function crop() {}
            }
        """,
        "app/Console/Commands/Send.php": r"""
            <?php
            use Illuminate\Console\Command;
            class Send extends Command {
                protected $signature = "mail:send {user}";
                function handle() {}
            }
        """,
        "tests/PhotoTest.php": """
            <?php
            $this->actingAs($user)->patchJson("/api/v1/albums/1/photos/$id");
            $this->artisan("mail:send 1");
        """,
    }
    app = App(tmp_path, files)
    assert app.routes == lines("""
        GET /api/v1/albums/{album}/photos -> Photos.index [v1.albums.photos.index]
        PUT /api/v1/albums/{album}/photos/{photo} -> Photos.update [v1.albums.photos.update]
        PATCH /api/v1/albums/{album}/photos/{photo} -> Photos.update [v1.albums.photos.update]
        POST /api/v1/crop/{id?} -> Photos.crop [v1.crop]
        ANY /api/old/all -> Photos.index
    """)
    assert app.users(controller, "Photos.crop") == [f"{controller}:4", "routes/api.php:5"]
    assert app.users(controller, "Photos.update", "tests") == ["tests/PhotoTest.php:2"]
    assert app.keys(COMMAND) == ["mail:send -> Send.handle"]
    assert app.readers(COMMAND, "mail:send") == ["tests/PhotoTest.php:3"]


def test_spring(tmp_path):
    owners = "src/main/java/Owners.java"
    files = {
        owners: """
            import org.springframework.web.bind.annotation.*;
            @RestController
            @RequestMapping(Owners.BASE)
            class Owners {
                static final String BASE = "/owners";
                @GetMapping({"/{id:[0-9]+}", "/me"})
                void show() { events.publishEvent(new Seen()); }
                @RequestMapping(value = "/new", method = RequestMethod.POST)
                void add() {}
                @EventListener
                void count(Seen event) {}
                @Scheduled(fixedRate = 5)
                void sweep() {}
            }
        """,
        "src/main/kotlin/Pets.kt": """
            import org.springframework.web.bind.annotation.*
            @RequestMapping("/pets")
            class Pets {
                @DeleteMapping("/{id}")
                fun remove(id: Int) {}
            }
        """,
        "src/test/java/OwnersTest.java": """
            class OwnersTest {
                void a() { mvc.perform(get("/owners/{id}", 1)); }
                void b() { client.post().uri("/owners/new").exchange(); }
            }
        """,
    }
    app = App(tmp_path, files)
    assert app.routes == lines("""
        GET /owners/{id:int} -> Owners.show
        GET /owners/me -> Owners.show
        POST /owners/new -> Owners.add
        DELETE /pets/{id} -> Pets.remove
    """)
    assert app.users(owners, "Owners.show") == ["src/test/java/OwnersTest.java:2"]
    assert app.users(owners, "Owners.add") == ["src/test/java/OwnersTest.java:3"]
    assert app.keys(EVENT) + app.keys(TASK) == ["Seen -> Owners.count", "sweep -> Owners.sweep"]
    assert app.users(owners, "Owners.count") == [f"{owners}:7"]


def test_aspnet(tmp_path):
    files = {
        "Orders.cs": """
            using Microsoft.AspNetCore.Mvc;
            [Route("api/[controller]")]
            public class OrdersController : ControllerBase {
                [HttpGet("{id:int}")]
                public void One(int id) {}
                [HttpPost("~/checkout")]
                public void Pay() { RedirectToAction(nameof(One)); }
                [NonAction]
                public void Helper() {}
            }
            public class HomeController : Controller {
                [HttpGet]
                public IActionResult MyPage() {}
            }
        """,
        "Program.cs": """
            var todos = app.MapGroup("/todos").RequireAuthorization();
            todos.MapDelete("/{id}", Todos.Remove).WithName("RemoveTodo");
            mapper.Map(source, target);
            class Todos {
                public static void Remove() {}
            }
        """,
        "tests/OrderTests.cs": """
            class OrderTests {
                async Task A() { await _client.GetFromJsonAsync<Order>($"api/orders/{id}"); }
                async Task B() { await Client.GetAsync("/home/my-page"); }
            }
        """,
    }
    app = App(tmp_path, files)
    assert app.routes == lines("""
        GET /api/Orders/{id:int} -> OrdersController.One [Orders.One]
        POST /checkout -> OrdersController.Pay [Orders.Pay]
        GET /Home/MyPage/{id?} -> HomeController.MyPage [Home.MyPage]
        DELETE /todos/{id} -> Todos.Remove [RemoveTodo]
    """)
    assert app.users("Orders.cs", "OrdersController.One") == [
        "Orders.cs:7",
        "tests/OrderTests.cs:2",
    ]
    assert app.users("Orders.cs", "HomeController.MyPage") == ["tests/OrderTests.cs:3"]


def test_go(tmp_path):
    files = {
        "go.mod": "module shop",
        "std.go": """
            package shop
            import "net/http"
            func item(w http.ResponseWriter, r *http.Request) {}
            func logged(h http.Handler) http.Handler { return h }
            func handleFiles(db *DB) http.HandlerFunc { return nil }
            func serve(db *DB) {
                mux := http.NewServeMux()
                mux.Handle("GET /items/{id}", logged(http.HandlerFunc(item)))
                mux.HandleFunc("/files/", handleFiles(db))
                http.Post("/items/1", "text/plain", body)
            }
        """,
        "chi.go": """
            package shop
            import "github.com/go-chi/chi/v5"
            func admin() chi.Router {
                r := chi.NewRouter()
                r.Delete("/users/{id}", item)
                return r
            }
            func routes() {
                r := chi.NewRouter()
                r.Use(logged)
                r.Route("/v1", func(r chi.Router) { r.Mount("/admin", admin()) })
            }
        """,
        "gin.go": """
            package shop
            import "github.com/gin-gonic/gin"
            func register(g *gin.RouterGroup) { g.PUT("/:name/*rest", item) }
            func engine() {
                api := gin.Default().Group("/api")
                register(api.Group("/tags"))
            }
        """,
        "std_test.go": """
            package shop
            func TestItem(t *testing.T) { httptest.NewRequest(http.MethodGet, "/items/4", nil) }
            func TestTable(t *testing.T) {
                for _, c := range []Case{{url: "/files/a"}} { http.NewRequest(c.method, c.url, nil) }
            }
        """,
    }
    app = App(tmp_path, files)
    assert app.routes == lines("""
        GET /items/{id} -> item
        ANY /files/{*rest} -> handleFiles
        DELETE /v1/admin/users/{id} -> item
        PUT /api/tags/{name}/{*rest} -> item
    """)
    assert app.users("std.go", "item", "std_test") == ["std_test.go:2"]
    assert app.users("std.go", "handleFiles", "std_test") == ["std_test.go:4?"]
    assert app.keys(MIDDLEWARE) == ["logged -> logged"]


def test_laravels_required_files_and_views(tmp_path):
    view = "resources/views/pages/about.blade.php"
    files = {
        "routes/web.php": """
            <?php
            Route::prefix("account")->name("account.")->group(function () {
                require __DIR__."/account.php";
                Route::prefix("old")->group(fn () => include_once(base_path("routes/old.php")));
            });
            require __DIR__."/pages.php";
        """,
        "routes/account.php": '<?php Route::view("/me", "pages.about")->name("me");',
        "routes/old.php": '<?php Route::redirect("/me", "/account/me");',
        "routes/pages.php": '<?php Route::view("/about", "pages.about");',
        view: "Hello",
        "tests/AboutTest.php": '<?php $this->get("/about");',
    }
    app = App(tmp_path, files)
    assert app.routes == lines(f"""
        GET /account/me -> {view} [account.me]
        GET /account/old/me -> none
        GET /about -> {view}
    """)
    assert app.users(view, within="tests") == ["tests/AboutTest.php:1"]


def test_spring_controllers_inherit_mappings(tmp_path):
    head = "import org.springframework.web.bind.annotation.*;"
    pets = f"""
        {head}
        @RestController @RequestMapping("/pets")
        class Pets implements Api {{
            public void all() {{}}
            @GetMapping("/first") public void one() {{}}
        }}
    """
    files = {
        "Api.java": f"""
            {head}
            interface Api {{
                @GetMapping("/all") void all();
                @GetMapping("/one") void one();
            }}
        """,
        "Pets.java": pets,
        "Vets.java": f"""
            {head}
            @RequestMapping("/staff")
            abstract class Staff {{
                @GetMapping("/count") void count() {{}}
            }}
            @RestController
            class Vets extends Staff {{
                @PostMapping("/hire") void hire() {{}}
            }}
            interface Unserved {{
                @GetMapping("/lost") void lost();
            }}
        """,
        "src/test/PetsTest.java": 'class PetsTest { void a() { mvc.perform(get("/pets/all")); } }',
    }
    app = App(tmp_path, files)
    assert app.routes == lines("""
        GET /pets/all -> Pets.all
        GET /pets/first -> Pets.one
        GET /staff/count -> Staff.count
        POST /staff/hire -> Vets.hire
        GET /{*unknown}/lost -> Unserved.lost
    """)
    assert app.users("Pets.java", "Pets.all", "src/test") == ["src/test/PetsTest.java:1"]
    app.graph = app.index.change({"Pets.java": pets.replace("implements Api", "")})
    assert "GET /{*unknown}/all -> Api.all" in app.routes


def test_jax_rs(tmp_path):
    books = """
        import jakarta.ws.rs.*;
        @Path("books")
        class Books {
            @GET
            void all() {}
            @DELETE @Path("{id: [0-9]+}")
            void remove() {}
        }
    """
    assert App(tmp_path, {"Books.java": books}).routes == lines("""
        GET /books -> Books.all
        DELETE /books/{id:int} -> Books.remove
    """)


def test_signalr_hubs(tmp_path):
    files = {
        "Program.cs": """
            using Live;
            app.MapHub<Chat>("/chat");
            app.MapGroup("/v2").MapHub<Live.Chat>("/chat");
        """,
        "Chat.cs": "namespace Live;\npublic class Chat : Hub {}",
    }
    assert App(tmp_path, files).routes == ["ANY /chat -> Chat", "ANY /v2/chat -> Chat"]


def test_echo_fiber_and_gorilla(tmp_path):
    files = {
        "go.mod": "module shop",
        "handlers.go": "package shop\nfunc item() {}\nfunc auth() {}",
        "echo.go": """
            package shop
            import "github.com/labstack/echo/v4"
            func withEcho() {
                e := echo.New()
                g := e.Group("/echo", auth)
                g.GET("/:id", item, auth)
                e.Add("PUT", "/added", item)
            }
        """,
        "fiber.go": """
            package shop
            import "github.com/gofiber/fiber/v2"
            func withFiber() {
                app := fiber.New()
                app.Group("/fiber").Post("/:id?", auth, item)
            }
        """,
        "gorilla.go": """
            package shop
            import "github.com/gorilla/mux"
            func withGorilla() {
                r := mux.NewRouter()
                s := r.PathPrefix("/mux").Subrouter()
                s.HandleFunc("/{id:[0-9]+}", item).Methods("GET", "PUT")
                s.Methods("POST").Path("/new").HandlerFunc(item)
                r.PathPrefix("/static/").HandlerFunc(item)
            }
        """,
    }
    assert App(tmp_path, files).routes == lines("""
        GET /echo/{id} -> item
        PUT /added -> item
        POST /fiber/{id?} -> item
        GET /mux/{id:int} -> item
        PUT /mux/{id:int} -> item
        POST /mux/new -> item
        ANY /static/{*rest} -> item
    """)
