import pytest

from tests.graph.support import check_imports


@pytest.mark.parametrize(
    "statement",
    [
        "import { a } from './b'",
        "import type { A } from './b.js'",
        "import './b?worker'",
        "import * as b from '../src/b'",
        "import b = require('./b')",
        "export * from './b'",
        "export type * as b from './b'",
        "export {} from './b'",
        "const f = () => import(`./b`)",
        "function f() { return require('./b') }",
        "type T = typeof import('./b')",
        "/** @type {import('./b').A} */\nlet x",
        "/// <reference path='b.ts' />",
        "vi.mock('./b')",
    ],
)
def test_each_form_of_import_names_its_file(tmp_path, statement):
    check_imports(tmp_path, {"src/a.ts": statement, "src/b.ts": ""}, {"src/a.ts": "src/b.ts"})


def test_text_that_only_looks_like_an_import_is_none(tmp_path):
    code = """
        // import "./b"
        /** Example: await import("./b") */
        const text = "require('./b')", x = import(`./${name}`), y = other.require("./b")
    """
    check_imports(tmp_path, {"a.ts": code, "b.ts": ""}, {})


def test_a_file_goes_before_a_folder_unless_a_slash_says_otherwise(tmp_path):
    files = {"a.ts": "import './b'", "c.ts": "import './b/'", "b.ts": "", "b/index.tsx": ""}
    check_imports(tmp_path, files, {"a.ts": "b.ts", "c.ts": "b/index.tsx"})


def test_code_and_its_declarations_are_both_imported(tmp_path):
    files = {"a.ts": "import './b'", "b.js": "", "b.d.ts": ""}
    check_imports(tmp_path, files, {"a.ts": "b.js b.d.ts"})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "App.vue",
            "<template>import './c'</template><script setup>import B from './B.vue'</script>",
        ),
        ("App.svelte", "<script lang='ts'>\nimport B from './B.vue'\n</script>\n<B />"),
        ("App.astro", "---\nimport B from './B.vue'\n---\n<B />"),
    ],
)
def test_components_import_from_their_scripts(tmp_path, name, text):
    check_imports(tmp_path, {name: text, "B.vue": "<template />", "c.ts": ""}, {name: "B.vue"})


def test_paths_and_base_url_come_through_extends_and_comments(tmp_path):
    files = {
        "config/base.json": """
            { // The "shared" part, with a // inside.
              "compilerOptions": {
                "baseUrl": "../src", /* block */
                "paths": {"@app/*": ["gone/*", "app/*"], "@app/deep/*": ["deep/*"], "one": ["x"],},
              },
            }
        """,
        "tsconfig.json": '{"extends": ["./missing", "./config/base"]}',
        "src/main.ts": "import '@app/a'; import '@app/deep/b'; import 'one'; import 'util/c'",
        **dict.fromkeys(["src/app/a.ts", "src/app/deep/b.ts", "src/deep/b.ts"], ""),
        **dict.fromkeys(["src/x.ts", "src/util/c.ts"], ""),
    }
    expected = "src/app/a.ts src/deep/b.ts src/x.ts src/util/c.ts"
    check_imports(tmp_path, files, {"src/main.ts": expected})


def test_each_project_has_its_own_aliases(tmp_path):
    files = {
        "web/tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
        "web/tsconfig.app.json": '{"compilerOptions": {"paths": {"%/*": ["./ui/*"]}}}',
        "web/main.ts": "import '%/a'",
        "web/ui/a.ts": "",
        "api/jsconfig.json": '{"extends": "@acme/config/base.json"}',
        "api/main.js": "import '%/a'",
        "api/lib/a.js": "",
        "config/package.json": '{"name": "@acme/config"}',
        "config/base.json": '{"compilerOptions": {"paths": {"%/*": ["${configDir}/lib/*"]}}}',
    }
    check_imports(tmp_path, files, {"web/main.ts": "web/ui/a.ts", "api/main.js": "api/lib/a.js"})


@pytest.mark.parametrize(
    ("manifest", "specifier", "target"),
    [
        ('"main": "./dist/index.js"', "@acme/kit", "src/index.ts"),
        ('"exports": {"import": "./dist/esm/tools.mjs"}', "@acme/kit", "src/tools.ts"),
        ('"exports": {"./*": {"types": "./dist/*.d.ts"}}', "@acme/kit/tools", "src/tools.ts"),
        ('"exports": {"./t": "./src/tools.ts"}', "@acme/kit/t", "src/tools.ts"),
        ('"exports": {"dev": "./src/tools.ts", "types": "./a.ts"}', "@acme/kit", "src/tools.ts"),
        ('"exports": {"dev": "./src/tools.ts", "types": "./kit.d.ts"}', "@acme/kit", "kit.d.ts"),
        ('"private": true', "@acme/kit/src/tools", "src/tools.ts"),
    ],
)
def test_a_workspace_package_resolves_to_its_source(tmp_path, manifest, specifier, target):
    files = {
        "kit/package.json": f'{{"name": "@acme/kit", {manifest}}}',
        "kit/src/index.ts": "",
        "kit/src/tools.ts": "",
        "kit/kit.d.ts": "",
        "app/main.ts": f"import '{specifier}'",
    }
    check_imports(tmp_path, files, {"app/main.ts": "kit/" + target})


def test_package_imports_and_the_usual_aliases(tmp_path):
    files = {
        "package.json": '{"imports": {"#db/*": {"node": "./src/db/*.js"}, "#dep": "lodash"}}',
        "src/main.ts": "import '#db/a'; import '#dep'; import '@/b'; import '$lib/c'",
        **dict.fromkeys(["src/db/a.ts", "src/b.ts", "src/lib/c.ts"], ""),
    }
    check_imports(tmp_path, files, {"src/main.ts": "src/db/a.ts src/b.ts src/lib/c.ts"})


def test_a_fixture_does_not_stand_in_for_the_package_it_is_named_after(tmp_path):
    files = {
        "test/fixtures/react/package.json": '{"name": "react"}',
        "test/fixtures/react/index.js": "",
        "src/a.js": "import 'react'",
    }
    check_imports(tmp_path, files, {})


@pytest.mark.parametrize(
    "settings",
    [
        "{",
        "[]",
        '{"extends": "./tsconfig.json", "references": 1, "compilerOptions": {"paths": 3}}',
        '{"name": "\\ud800", "compilerOptions": {"baseUrl": "\\ud800"}}',
        '{"name": [1], "main": ".", "exports": [[{}]], "imports": {"#x": "#x"}}',
        "[" * 5000,
    ],
)
def test_broken_manifests_are_passed_over(tmp_path, settings):
    files = {
        "tsconfig.json": settings,
        "package.json": settings,
        "a.ts": "import 'react'; import '.'; import './b'",
        "b.ts": "",
        "index.ts": "",
    }
    check_imports(tmp_path, files, {"a.ts": "b.ts index.ts"})


def test_only_what_should_be_here_counts_as_unresolved(tmp_path):
    code = """
        import 'react'; import 'node:fs'; import './logo.png'; import '../outside'
        import { a, b } from './gone'; import '@/gone'; import '#gone'; import 'app/gone'
    """
    files = {"a.ts": code, "tsconfig.json": '{"compilerOptions": {"paths": {"app/*": ["./*"]}}}'}
    check_imports(tmp_path, files, {}, unresolved=4)
