"""Which runner a test gets, in which folder, and with which arguments."""

import json
import os
import subprocess
import sys

import pytest

from cardinal.runners import planner
from cardinal.runners.commands import RunnerCommand
from cardinal.runners.planner import Planner
from tests.support import write_files

TEST_CASE = "import unittest\nclass T(unittest.TestCase): ...\n"
DJANGO = {"site/manage.py": "import django", "site/app/tests.py": TEST_CASE}
JEST = "node_modules/.bin/jest"


def package(**scripts):
    return json.dumps({"scripts": {name.replace("_", ":"): text for name, text in scripts.items()}})


# The last file of each is the test.
CASES = [
    (DJANGO, "(cd ./site && python3 manage.py test app.tests)"),
    (
        {"site/requirements-dev.txt": "pytest-django\n", **DJANGO},
        "(cd ./site && python3 -m pytest app/tests.py)",
    ),
    (
        {**DJANGO, "site/app/tests.py": "def test_it(): ...\n"},
        "(cd ./site && python3 -m pytest app/tests.py)",
    ),
    (
        {".venv/bin/python": "", "api/setup.py": "", "api/test_a.py": ""},
        "(cd ./api && ../.venv/bin/python -m pytest test_a.py)",
    ),
    ({"tests/requirements.txt": "", "tests/test_a.py": ""}, "python3 -m pytest tests/test_a.py"),
    (
        {"jest.config.js": "", "lib/package.json": "{}", "lib/a.test.js": ""},
        f"{JEST} --runTestsByPath lib/a.test.js",
    ),
    (
        {"package.json": package(test="jest", test_e2e="jest -c e2e.json"), "a.e2e-spec.ts": ""},
        f"{JEST} -c e2e.json --runTestsByPath a.e2e-spec.ts",
    ),
    (
        {"package.json": package(test_e2e="jest -c e2e.json", test="jest"), "a.spec.ts": ""},
        f"{JEST} --runTestsByPath a.spec.ts",
    ),
    (
        {"package.json": package(test="tsc && cross-env TZ=UTC jest -i --watch"), "a.test.js": ""},
        f"TZ=UTC {JEST} -i --runTestsByPath a.test.js",
    ),
    (
        {"package.json": package(test="jest"), "a.test.js": "import { it } from 'vitest';"},
        "node_modules/.bin/vitest run a.test.js",
    ),
    (
        {
            "package.json": package(test="vitest"),
            "playwright.config.ts": "export default { testDir: './e2e' };",
            "e2e/a.spec.ts": "import { test } from './fixtures';",
        },
        "node_modules/.bin/playwright test '/e2e/a\\.spec\\.ts$'",
    ),
    (
        {"package.json": package(test="react-scripts test"), "a.test.js": ""},
        "node_modules/.bin/react-scripts test --watchAll=false --runTestsByPath a.test.js",
    ),
    ({"package.json": package(test="ava"), "test/a.js": ""}, "CI=true npm test"),
    ({"package.json": package(test="echo none && exit 1"), "test/a.js": ""}, None),
    ({"package.json": '{"scripts": [1], "jest": 2', "a.test.js": ""}, None),
    ({"go.mod": "", "db/a_test.go": "//go:build integration\n"}, "go test -tags=integration ./db"),
    ({"a_test.go": ""}, None),
    (
        {"Cargo.toml": "[package]", "src/lib.rs": '#[path = "a.rs"]\nmod b;', "src/a.rs": ""},
        "cargo test",
    ),
    (
        {"Cargo.toml": "[package]", "src/main.rs": "mod a;", "src/a.rs": ""},
        "cargo test --bins -- a::",
    ),
    ({"Gemfile": "", "spec/a_spec.rb": ""}, "bundle exec rspec spec/a_spec.rb"),
    ({"spec/a_spec.rb": "require 'minitest/spec'"}, "ruby -Ilib -Ispec spec/a_spec.rb"),
    (
        {"composer.json": '{"pestphp/pest": 1}', "phpunit.xml": "", "tests/ATest.php": ""},
        "php vendor/bin/pest tests/ATest.php",
    ),
    (
        {
            "pom.xml": "",
            "src/test/java/ATest.java": "package a;\nclass ATest { @Nested class B { @Test } }",
        },
        "mvn test '-Dtest=a.ATest,a.ATest$*'",
    ),
    ({"pom.xml": "", "src/test/java/ATest.java": "abstract class ATest { @Test }"}, "mvn test"),
    (
        {
            "build.gradle.kts": "",
            "src/jvmTest/kotlin/Tests.kt": "package a\nclass B\nclass C { @Test }",
        },
        "gradle :jvmTest --tests a.B --tests a.C",
    ),
    (
        {"settings.gradle": "", "app/build.gradle": "android {\n}", "app/src/test/A.kt": "class A"},
        "gradle -p app test",
    ),
    (
        {"t/T.csproj": "", "t/A.cs": "namespace N {\n  public class A {}\n  class B { [Fact] }\n}"},
        "(cd ./t && dotnet test T.csproj --filter 'FullyQualifiedName~A|FullyQualifiedName~B')",
    ),
    ({"T.csproj": "", "Factory.cs": "class Factory {}"}, "dotnet test T.csproj"),
    ({"T.csproj": "TUnit", "A.cs": "class A {}"}, "dotnet test"),
    ({"pubspec.yaml": "sdk: flutter", "test/a_test.dart": ""}, "flutter test test/a_test.dart"),
    ({"Package.swift": "", "Tests/ATests.swift": ""}, "swift test"),
    ({"tests/test_a.c": ""}, None),
]


@pytest.fixture(autouse=True)
def nothing_is_installed(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.mark.parametrize(("files", "expected"), CASES, ids=[str(each[1]) for each in CASES])
def test_the_command_for_a_test(tmp_path, files, expected):
    commands = Planner(write_files(tmp_path, files)).commands([list(files)[-1]])
    assert [each.text for each in commands] == [expected] * bool(expected)


def test_a_whole_suite_also_gets_the_affected_tests_that_its_runner_would_not_find(tmp_path):
    tests = ["app/tests.py", "data/check.py", "test_a.py"]
    commands = Planner(write_files(tmp_path, dict.fromkeys(tests, ""))).commands(tests[:1], tests)
    assert [each.arguments[3:] for each in commands] == [(), ("app/tests.py",)]


def test_mochas_whole_suite_is_what_its_script_names(tmp_path):
    tests = ["test/server/a.js", "test/browser/b.js"]
    files = {"package.json": package(test="mocha -R dot test/server"), **dict.fromkeys(tests, "")}
    (command,) = Planner(write_files(tmp_path, files)).commands([], tests)
    assert command.text == "node_modules/.bin/mocha --recursive test/server"


def test_a_long_list_is_split(tmp_path, monkeypatch):
    monkeypatch.setattr(planner, "_MAX_CHARACTERS", 50)
    tests = [f"test_{number}.py" for number in range(20)]
    commands = Planner(write_files(tmp_path, dict.fromkeys(tests, ""))).commands(tests)
    assert len(commands) > 1
    assert [path for each in commands for path in each.arguments[3:]] == tests


@pytest.mark.skipif(os.name == "nt", reason="needs bash")
def test_a_control_character_is_printed_as_text_and_still_arrives():
    name = "a\n\x1b[2J'é"
    command = RunnerCommand("", ".", (sys.executable, "-c", "import sys; print(sys.argv[1])", name))
    assert command.text.isprintable()
    assert subprocess.check_output(["/bin/bash", "-c", command.text], text=True) == name + "\n"
