"""Imports that depend on a bundler's config or conventions."""

import pytest

from tests.graph.support import Index, check_imports, check_uses

URL = "fileURLToPath(new URL('./src/lib', import.meta.url))"
CONFIGS = [
    (
        "vite.config.js",
        "export default { resolve: { alias: { '@sea': path.resolve(__dirname, 'src/lib') } } }",
    ),
    (
        "vite.config.ts",
        f"export default defineConfig(() => ({{ resolve: {{ alias: {{ '@sea': {URL} }} }} }}))",
    ),
    (
        "vite.config.mts",
        f"const alias = [{{ find: '@sea', replacement: {URL} }}]; export default {{ alias }}",
    ),
    (
        "vite.config.js",
        "export default { alias: [{ find: /^@sea\\//, replacement: `${__dirname}/src/lib/` }] }",
    ),
    (
        "vite.config.js",
        "export default { alias: [{ find: /^@sea(.*)/, replacement: '/src/lib$1' }] }",
    ),
    (
        "vitest.config.ts",
        "const r = (p: string) => resolve(__dirname, 'src', p); x = { alias: {"
        " '@sea/': r('lib/') } }",
    ),
    (
        "webpack.config.js",
        "const more = { '@sea': __dirname + '/src/lib' }; exports.alias = { ...more }",
    ),
    (
        "build/webpack.base.js",
        "function at(d) { return path.join(__dirname, '..', d) }; x = { alias:"
        " { '@sea': at('src/lib') } }",
    ),
    (
        "config/webpack.dev.js",
        "module.exports = { alias: { '@sea/tide$': path.resolve(ROOT, 'src/lib/tide.js') } }",
    ),
    (
        "vue.config.js",
        "x = (config) => config.resolve.alias.set('a', 'b').set('@sea', resolve('src/lib'))",
    ),
    (
        "next.config.js",
        "x = (config) => { config.resolve.alias['@sea'] = path.join(process.cwd(), 'src/lib') }",
    ),
    ("svelte.config.js", "export default { kit: { alias: { '@sea/*': 'src/lib/*' } } }"),
    (
        "jest.config.js",
        "module.exports = { moduleNameMapper: { '^@sea/(.*)$': '<rootDir>/src/lib/$1' } }",
    ),
    (
        "package.json",
        '{"jest": {"rootDir": "src", "moduleNameMapper": {"^@(sea|x)/(.+)": "<rootDir>/lib/$2"}}}',
    ),
    (
        ".babelrc",
        '{"plugins": [["module-resolver", {"alias": {"^@sea/(.+)": "./src/lib/\\\\1"}}]]}',
    ),
    (
        "babel.config.js",
        "module.exports = { plugins: [['module-resolver', { alias: { '@sea': './src/lib' } }]] }",
    ),
]


@pytest.mark.parametrize(("name", "config"), CONFIGS)
def test_an_alias_applies_in_its_own_package(tmp_path, name, config):
    files = {
        "web/package.json": "{}",
        f"web/{name}": config,
        "web/src/lib/tide.js": "",
        "web/src/main.js": "import '@sea/tide'; import '@seal/tide'",
        "other/main.js": "import '@sea/tide'",
    }
    check_imports(tmp_path, files, {"web/src/main.js": "web/src/lib/tide.js"})


@pytest.mark.parametrize(
    ("name", "config", "specifier"),
    [
        ("webpack.config.js", "x = { modules: ['node_modules', path.resolve('code')] }", "ui/a"),
        ("babel.config.js", "x = [['module-resolver', { root: ['./code'] }]]", "ui/a"),
        ("svelte.config.js", "export default { kit: { files: { lib: 'code' } } }", "$lib/ui/a"),
        ("nuxt.config.ts", "export default defineNuxtConfig({ srcDir: 'code/' })", "~/ui/a"),
        ("nuxt.config.ts", "export default defineNuxtConfig({})", "@@/code/ui/a"),
        ("vite.config.js", "export default { alias: { '@': '/code' } }", "@/ui/a"),
    ],
)
def test_a_config_moves_the_usual_places(tmp_path, name, config, specifier):
    files = {
        name: config,
        "main.js": f"import '{specifier}'",
        "code/ui/a.js": "",
        "src/ui/a.js": "",
    }
    check_imports(tmp_path, files, {"main.js": "code/ui/a.js"})


def test_a_config_that_feeds_on_itself_does_no_harm(tmp_path):
    doubling = "".join(f"const a{n + 1} = [a{n}, a{n}];" for n in range(60))
    config = f"""{doubling} const loop = (x) => loop(x + x);
        x = {{ alias: {{ ok: './b', b: loop('b'), a: a60, '^(a+)+$': './b', [1]: 2 }} }}"""
    files = {"vite.config.js": config, "a.js": f"import 'ok'; import '{'a' * 60}b'", "b.js": ""}
    check_imports(tmp_path, files, {"a.js": "b.js"})


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("new Worker(new URL('./jobs/a.js', import.meta.url))", "a.js"),
        ("new SharedWorker(new URL('jobs/a.js', import.meta.url), {})", "a.js"),
        ("new Worker('./jobs/a.js')", "a.js"),
        ("import Job from './jobs/a?worker&inline'", "a.js"),
        ("import Job from 'worker-loader!./jobs/a'", "a.js"),
        ("new URL('./jobs/a.js', location.href); new URL('./jobs', import.meta.url)", ""),
        ("import.meta.glob('./jobs/*.js')", "a.js index.js"),
        ("import.meta.glob<Job>(['@/jobs/**/*.{js,ts}', '!**/index.js'])", "a.js deep/b.ts"),
        ("import.meta.glob('/src/jobs/*/*', { eager: true })", "deep/b.ts"),
        ("require.context('./jobs', true, /\\.tsx?$/)", "deep/b.ts"),
        ("require.context('./jobs', false)", "a.js index.js"),
    ],
)
def test_workers_and_patterns_import_their_files(tmp_path, code, expected):
    jobs = {f"src/jobs/{name}": "" for name in ("a.js", "a.test.js", "index.js", "deep/b.ts")}
    targets = " ".join(f"src/jobs/{name}" for name in expected.split())
    check_imports(tmp_path, {"src/m.ts": code, **jobs}, {"src/m.ts": targets} if targets else {})


def test_a_new_file_joins_the_patterns_that_match_it(tmp_path):
    files = {"a.js": "import.meta.glob('./p/**/*.js')", "b.js": "import(`./p/${x}/b.js`)"}
    index = Index(tmp_path, {**files, "p/x/a.js": ""})
    graph = index.change({"p/x/b.js": ""})
    assert sorted(graph.dependents(graph.target("p/x/b.js")).files) == ["a.js", "b.js"]


def test_each_platforms_file_is_used(tmp_path):
    files = {
        "app.tsx": "import { «tap» } from './Button'; «tap»()",
        "Button.ios.tsx": "export function tap() {}",
        "Button.android.tsx": "export function $0tap() {}",
        "menu.js": "import './list'",
        "list/index.js": "",
        "list/index.native.js": "",
    }
    check_uses(tmp_path, files)
    expected = {
        "app.tsx": "Button.ios.tsx Button.android.tsx",
        "menu.js": "list/index.js list/index.native.js",
    }
    check_imports(tmp_path, files, expected)


NUXT = {"site/nuxt.config.ts": "export default defineNuxtConfig({ imports: { dirs: ['x/**'] } })"}
UNPLUGIN = {
    "site/vite.config.ts": """
        import Auto from 'unplugin-auto-import/vite'
        import Components from 'unplugin-vue-components/vite'
        export default { plugins: [Auto({ dirs: ['./src/hooks'] }), Components()] }
    """
}
NAMED = "export function $0useTide() {}"


@pytest.mark.parametrize(
    "files",
    [
        {**NUXT, "site/composables/tides.ts": NAMED},
        {**NUXT, "site/app/utils/tides.ts": NAMED},
        {**NUXT, "site/shared/utils/tides.ts": NAMED},
        {**NUXT, "site/x/y/tides.ts": NAMED},
        {**NUXT, "site/layers/a/nuxt.config.ts": "", "site/layers/a/utils/tides.ts": NAMED},
        {**NUXT, "site/composables/use-tide.ts": "export default function $0tide() {}"},
        {**NUXT, "site/utils/index.ts": "export * from './a/b'", "site/utils/a/b.ts": NAMED},
        {**UNPLUGIN, "site/src/hooks/tides.ts": NAMED},
    ],
)
def test_an_auto_import_is_a_use(tmp_path, files):
    users = {
        "site/pages/index.vue": "<script setup>\nconst tide = «useTide»()\n</script>",
        "site/own.ts": "function useTide() {}\nuseTide()",
    }
    check_uses(tmp_path, files | users)


def test_the_server_and_the_app_have_their_own_auto_imports(tmp_path):
    files = {
        **NUXT,
        "site/server/utils/db/tides.ts": NAMED,
        "site/server/api/a.ts": "«useTide»()",
        "site/server/api/b.ts": "import { «useTide» } from '#imports'",
        "site/composables/tides.ts": "export function useTide() {}",
        "site/app.ts": "useTide()",
    }
    check_uses(tmp_path, files)


@pytest.mark.parametrize(
    ("config", "path", "tag"),
    [
        (NUXT, "components/base/form/Button.vue", "BaseFormButton"),
        (NUXT, "components/base/BaseButton.client.vue", "lazy-base-button"),
        (NUXT, "app/components/tide-chart/index.vue", "TideChart"),
        (UNPLUGIN, "src/components/charts/Tide.vue", "Tide"),
    ],
)
def test_a_component_needs_no_import(tmp_path, config, path, tag):
    page = f"<template><{tag} /></template>"
    files = {**config, f"site/{path}": "<template />", "site/a.vue": page, "b.vue": page}
    graph = Index(tmp_path, files).graph()
    assert graph.dependents(graph.target(f"site/{path}")).files == ("site/a.vue",)
