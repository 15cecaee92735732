"""Express, Spring, and the scripts of any page."""

from tests.graph.support import check_uses
from tests.templates.support import check_users


def test_express_renders_views_of_any_engine(tmp_path):
    files = {
        "app.js": 'res.render("users/show");\nres.render("about", {});\nroot.render(page);',
        "views/users/show.ejs": '<%- include("../parts/head") %>',
        "views/parts/head.ejs": "<p>",
        "views/about.pug": "extends parts/layout",
        "views/parts/layout.pug": "p",
        "views/list.hbs": "{{> row a=1}}",
        "views/partials/row.hbs": "<p>",
    }
    expected = {
        "views/users/show.ejs": "app.js:1",
        "views/about.pug": "app.js:2",
        "views/parts/layout.pug": "views/about.pug:1",
        "views/partials/row.hbs": "views/list.hbs:1",
        "views/parts/head.ejs": "views/users/show.ejs:1",
    }
    check_users(tmp_path, files, expected)


def test_ejs_is_javascript(tmp_path):
    files = {
        "money.js": "exports.$0cents = function () {};",
        "a.html": 'é <% const m = require("./money") %><%= m.«cents»() %><%# m.cents %>',
    }
    check_uses(tmp_path, files)


def test_a_spring_controller_returns_the_names_of_views(tmp_path):
    files = {f"resources/templates/{name}.html": "<p>" for name in ("pets/form", "ok", "layout")}
    files["resources/templates/pets/list.html"] = '<p th:replace="~{layout :: a}">'
    files["Pets.java"] = """
        @Controller class Pets {
            static final String FORM = "pets/form";
            String list() { return "pets/list"; }
            String edit() { return FORM; }
            @ResponseBody String ping() { return "ok"; }
        }
        """
    expected = {
        "resources/templates/pets/list.html": "Pets.java:3",
        "resources/templates/pets/form.html": "Pets.java:4",
        "resources/templates/ok.html": "",
        "resources/templates/layout.html": "resources/templates/pets/list.html:1",
    }
    check_users(tmp_path, files, expected)


def test_a_page_calls_the_global_functions_of_plain_scripts(tmp_path):
    files = {
        "public/app.js": "function $0toggleRow() {}",
        "public/module.js": "export function toggleRow() {}",
        "app/views/a/show.html.erb": """
            é <a onclick="«toggleRow»(this); a.toggleRow()">toggleRow()</a>
            <%= select_tag :a, :onchange => "«toggleRow»(1)" %>
            <script>«toggleRow»(); // toggleRow()
            </script>
            """,
        "templates/own.html": "<script>function toggleRow() {}; toggleRow()</script>",
    }
    check_uses(tmp_path, files)
