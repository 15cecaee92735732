# ruff: noqa: E501

from cardinal.syntax.links.keys import EVENT, MIDDLEWARE, ROUTE, TASK
from tests.frameworks.support import App, lines


def test_express_and_its_clients(tmp_path):
    files = {
        "server/app.js": """
            const express = require("express");
            const users = require("./users");
            const { log } = require("./handlers");
            const app = express();
            app.use(log);
            app.use("/api/users", users);
            app.get("/health", (req, res) => res.end());
            app.get("view engine");
            cache.get("/health", fallback);
        """,
        "server/users.js": """
            const router = require("express").Router();
            const h = require("./handlers");
            router.route("/:id").get(h.auth, h.show).delete(h.remove);
            module.exports = router;
        """,
        "server/handlers.js": """
            function log() {}
            function auth() {}
            function show() {}
            function remove() {}
            module.exports = { log, auth, show, remove };
        """,
        "web/http.js": 'import axios from "axios";\nexport const backend = axios.create({ baseURL: "/api" });',
        "web/users.jsx": """
            import { backend as api } from "./http";
            api.get(`/users/${id}`);
            api.delete("users/" + id, config);
            new Map().get("/api/users/1");
            fetch("https://api.github.com/api/users/1");
            const link = <a href={`/api/users/${id}`}>me</a>;
        """,
        "web/health.ts": 'http.get<Status>("health");\nstore.get("health");',
        "web/page.html": '<button hx-delete="/api/users/{{ user.id }}">\n<form action="/api/users/3">',
        "test/users.test.js": 'it("shows", () => request(app).get("/api/users/1").expect(200));',
    }
    app = App(tmp_path, files)
    assert app.routes == lines("""
        GET /health -> server/app.js
        GET /api/users/{id} -> show
        DELETE /api/users/{id} -> remove
    """)
    shown = ["web/page.html:2", "web/users.jsx:2", "web/users.jsx:6"]
    assert app.users("server/handlers.js", "show", "web") == shown
    assert app.users("server/handlers.js", "remove", "web") == [
        "web/page.html:1",
        "web/users.jsx:3",
    ]
    assert app.users("server/handlers.js", "auth", "test") == ["test/users.test.js:1"]
    assert app.readers(ROUTE, "GET /health") == ["web/health.ts:1"]
    assert app.keys(MIDDLEWARE) == ["log -> log"]


def test_koa_fastify_and_hono(tmp_path):
    files = {
        "koa.js": """
            import Router from "@koa/router";
            function one() {}
            const router = new Router({ prefix: "/koa" });
            router.get("one", "/one/:id?", one);
            new Koa().use(router.routes());
        """,
        "fastify.js": """
            import Fastify from "fastify";
            import plugin from "./plugin";
            Fastify().register(plugin, { prefix: "/v1" });
        """,
        "plugin.js": """
            function two() {}
            export default async function plugin(fastify) {
              fastify.route({ method: ["PUT"], url: "/two", handler: two });
            }
        """,
        "hono.ts": """
            import { Hono } from "hono";
            function three() {}
            const books = new Hono().get("/", three).post("/:id", three);
            const app = new Hono().basePath("/api");
            app.route("/books", books);
        """,
    }
    assert App(tmp_path, files).routes == lines("""
        GET /koa/one/{id?} -> one [one]
        PUT /v1/two -> two
        GET /api/books/ -> three
        POST /api/books/{id} -> three
    """)


def test_nest(tmp_path):
    files = {
        "src/main.ts": 'import { NestFactory } from "@nestjs/core";\napp.setGlobalPrefix("api");',
        "src/cats.ts": """
            import { Controller, Get } from "@nestjs/common";
            class Guard { canActivate() {} }
            @Controller("cats")
            export class Cats {
              @UseGuards(Guard)
              @Get(":id")
              one() { this.events.emit("cat.seen"); }
              @OnEvent("cat.seen")
              count() {}
              @Cron("* * * * *")
              feed() {}
            }
        """,
        "test/cats.e2e-spec.ts": 'request(app.getHttpServer()).get("/api/cats/1");',
    }
    app = App(tmp_path, files)
    assert app.routes == ["GET /api/cats/{id} -> Cats.one"]
    assert app.users("src/cats.ts", "Guard.canActivate") == ["test/cats.e2e-spec.ts:1"]
    assert app.keys(EVENT) + app.keys(TASK) == ["cat.seen -> Cats.count", "feed -> Cats.feed"]
    assert app.users("src/cats.ts", "Cats.count") == ["src/cats.ts:7"]


def test_file_routes_count_only_below_their_framework(tmp_path):
    page = "export default function Page() {}"
    files = {
        "next/package.json": '{"dependencies": {"next": "15.0.0"}}',
        "next/src/app/(shop)/boats/[id]/page.tsx": page,
        "next/src/app/_private/page.tsx": page,
        "next/src/app/api/[...path]/route.ts": "function h() {}\nexport { h as GET };",
        "next/pages/api/old/index.js": page,
        "next/src/components/pages/Home.tsx": page,
        "react/src/pages/Home.tsx": page,
        "nuxt/nuxt.config.ts": "export default {}",
        "nuxt/pages/users/[id].vue": "<template></template>",
        "nuxt/server/api/users/[id].delete.ts": "export default defineEventHandler(() => 1)",
        "kit/src/routes/[[lang]]/a/+page.svelte": "<p></p>",
        "kit/src/routes/[[lang]]/a/+page.server.ts": "export function load() {}",
        "kit/src/routes/b/+server.ts": "export const POST = async () => 1;",
    }
    found = [
        route.replace("nuxt/server/api/users/[id].delete.ts", "default")
        for route in App(tmp_path, files).routes
    ]
    assert found == lines("""
        GET /boats/{id} -> Page
        GET /api/{*path} -> h
        ANY /api/old -> Page
        GET /users/{id} -> nuxt/pages/users/[id].vue
        DELETE /api/users/{id} -> default
        GET /{lang?}/a -> load
        POST /b -> POST
    """)


def test_nest_versions_and_enums(tmp_path):
    pets = """
        import { Controller, Get, Version, VERSION_NEUTRAL } from "@nestjs/common";
        enum Paths { Cats = "cats", Dogs = "dogs" }
        enum Names { Cats = "felines" }
        @Controller(Paths.Cats)
        export class Cats {
          @Get(":id") one() {}
        }
        @Controller({ path: Paths.Dogs, version: "1" })
        export class Dogs {
          @Get() old() {}
          @Version(["2", "3"]) @Get() all() {}
          @Version(VERSION_NEUTRAL) @Get("count") count() {}
        }
    """
    assert App(tmp_path, {"src/pets.ts": pets}).routes == lines("""
        GET /cats/{id} -> Cats.one
        GET /v1/dogs -> Dogs.old
        GET /v2/dogs -> Dogs.all
        GET /v3/dogs -> Dogs.all
        GET /dogs/count -> Dogs.count
    """)


def test_a_request_reaches_the_layouts_above_its_page(tmp_path):
    layout, page = "export default function Layout() {}", "export default function Page() {}"
    load = "export function load() {}"
    files = {
        "next/package.json": '{"dependencies": {"next": "15.0.0"}}',
        "next/app/layout.jsx": layout,
        "next/app/[locale]/layout.tsx": layout,
        "next/app/[locale]/(shop)/layout.tsx": layout,
        "next/app/[locale]/about/page.tsx": page,
        "next/pages/_app.tsx": layout,
        "next/pages/old/faq.tsx": page,
        "kit/src/routes/+layout.server.ts": load,
        "kit/src/routes/docs/+layout.ts": load,
        "kit/src/routes/docs/+layout.svelte": "<slot />",
        "kit/src/routes/docs/intro/+page.svelte": "<p></p>",
        "kit/src/routes/docs/print/+page@.svelte": "<p></p>",
        "e2e/a.spec.ts": """
            page.goto("/en/about");
            page.goto("/old/faq");
            page.goto("/docs/intro");
            page.goto("/docs/print");
        """,
    }
    app = App(tmp_path, files)

    def requests(path, name=""):
        return [each.removeprefix("e2e/a.spec.ts:") for each in app.users(path, name, "e2e")]

    assert requests("next/app/layout.jsx", "Layout") == ["1"]
    assert requests("next/app/[locale]/layout.tsx", "Layout") == ["1"]
    assert requests("next/app/[locale]/(shop)/layout.tsx", "Layout") == []
    assert requests("next/pages/_app.tsx", "Layout") == ["2"]
    assert requests("kit/src/routes/+layout.server.ts", "load") == ["3", "4"]
    assert requests("kit/src/routes/docs/+layout.ts", "load") == ["3"]
    assert requests("kit/src/routes/docs/+layout.svelte") == ["3"]


def test_hapi(tmp_path):
    server = """
        const server = require("@hapi/hapi").server();
        function one() {}
        function file() {}
        server.route([
          { method: ["GET", "PUT"], path: "/notes/{id}", handler: one },
          { method: "*", path: "/files/{path*}", options: { handler: file } },
        ]);
    """
    assert App(tmp_path, {"server.js": server}).routes == lines("""
        GET /notes/{id} -> one
        PUT /notes/{id} -> one
        ANY /files/{*path} -> file
    """)
