"""A change to what a runner loads by itself affects the tests that it is loaded for."""

import pytest

from tests.graph.support import Index

TEST = "test('a', () => {})"
PLAYWRIGHT = f"import {{ test }} from '@playwright/test'; {TEST}"


def affected(index, path, name=""):
    graph = index.graph()
    return sorted(test.path for test in graph.tests([graph.target(path, name)]).tests)


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("package.json", '{"jest": {"setupFilesAfterEnv": ["./boot/start.js"]}}'),
        ("package.json", '{"scripts": {"test": "mocha -r boot/start.js"}}'),
        ("jest.config.ts", "export default { globalSetup: '<rootDir>/boot/start' }"),
        ("jest.config.js", "x = { moduleNameMapper: { '\\\\.css$': '<rootDir>/boot/stub.js' } }"),
        ("config/jest.config.json", '{"rootDir": "..", "setupFiles": ["<rootDir>/boot/start"]}'),
        ("vite.config.ts", "export default { test: { setupFiles: 'boot/start.js' } }"),
        (
            "vitest.config.js",
            "x = { test: { globalSetup: [resolve(__dirname, 'boot/start.js')] } }",
        ),
        (".mocharc.cjs", "module.exports = { require: ['ts-node/register', './boot/start'] }"),
        (".mocharc.yml", "exit: true\nfile:\n  - 'boot/start.js'\n"),
    ],
)
def test_a_scripts_runner_loads_what_its_config_names(tmp_path, name, config):
    loaded = "import { prepare } from '../clock'; prepare()"
    files = {
        f"web/{name}": config,
        "web/boot/stub.js" if "stub" in config else "web/boot/start.js": loaded,
        "web/clock.js": "export function prepare() {}",
        "web/src/a.test.js": TEST,
        "web/src/b.spec.js": PLAYWRIGHT,
        "web/own/jest.config.js": "",
        "web/own/c.test.js": TEST,
        "api/d.test.js": TEST,
    }
    index = Index(tmp_path, files)
    assert affected(index, "web/clock.js", "prepare") == ["web/src/a.test.js"]
    index.change({f"web/{name}": None})
    assert affected(index, "web/clock.js", "prepare") == []


def test_playwright_has_its_own_tests_and_set_up(tmp_path):
    files = {
        "playwright.config.ts": """export default {
            testDir: './e2e', globalSetup: require.resolve('./boot'),
            projects: [{ name: 'setup' }, { dependencies: ['setup'] }] }""",
        "vitest.config.ts": "",
        "boot.ts": "",
        "e2e/login.setup.ts": "",
        "e2e/a.spec.ts": TEST,
        "src/b.test.ts": TEST,
        "src/jest-config.ts": "",
    }
    index = Index(tmp_path, files)
    assert affected(index, "src/jest-config.ts") == []
    for path in ("playwright.config.ts", "boot.ts", "e2e/login.setup.ts"):
        assert affected(index, path) == ["e2e/a.spec.ts"]
    assert affected(index, "vitest.config.ts") == ["src/b.test.ts"]


def test_a_mock_is_loaded_on_request_or_for_a_package_always(tmp_path):
    files = {
        "jest.config.js": "",
        "__mocks__/axios.js": "export function get() {}",
        "lib/api.js": "",
        "lib/__mocks__/api.js": "export function get() {}",
        "a.test.js": f"jest.mock('./lib/api'); {TEST}",
        "b.test.js": f"jest.mock('./lib/api', () => ({{}})); {TEST}",
    }
    index = Index(tmp_path, files)
    assert affected(index, "lib/__mocks__/api.js", "get") == ["a.test.js"]
    assert affected(index, "__mocks__/axios.js", "get") == ["a.test.js", "b.test.js"]


def test_rspec_requires_its_helper_and_that_its_support(tmp_path):
    files = {
        "gem/.rspec": "--color\n--require spec_helper\n",
        "gem/spec/spec_helper.rb": 'Dir["#{__dir__}/support/**/*.rb"].each { require _1 }',
        "gem/spec/support/deep/clock.rb": "Time.zone = 'UTC'",
        "gem/spec/a_spec.rb": "describe 'a' do\nend",
        "other/spec/b_spec.rb": "describe 'b' do\nend",
    }
    index = Index(tmp_path, files)
    for path in ("gem/spec/spec_helper.rb", "gem/spec/support/deep/clock.rb"):
        assert affected(index, path) == ["gem/spec/a_spec.rb"]


def test_phpunit_loads_its_bootstrap(tmp_path):
    files = {
        "api/phpunit.xml.dist": '<phpunit colors="true"\n bootstrap="tests/bootstrap.php"/>',
        "api/tests/bootstrap.php": "<?php define('A', 1);",
        "api/tests/CartTest.php": "<?php class CartTest {}",
        "other/TaxTest.php": "<?php class TaxTest {}",
    }
    assert affected(Index(tmp_path, files), "api/tests/bootstrap.php") == ["api/tests/CartTest.php"]
