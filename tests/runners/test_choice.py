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
VENV_PYTHON = ".venv/Scripts/python.exe" if os.name == "nt" else ".venv/bin/python"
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
        {VENV_PYTHON: "", "api/setup.py": "", "api/test_a.py": ""},
        f"(cd ./api && ../{VENV_PYTHON} -m pytest test_a.py)",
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
            "ATest.java": "package a;\nclass ATest { @Nested class B { @Test void t() {} } }",
        },
        "mvn test '-Dtest=a.ATest,a.ATest$*'",
    ),
    (
        {"pom.xml": "", "src/test/java/ATest.java": "abstract class ATest { @Test void t() {} }"},
        "mvn test",
    ),
    (
        {
            "build.gradle.kts": "",
            "src/jvmTest/kotlin/Tests.kt": "package a\nclass B\nclass C {\n@Test fun t() {}\n}\n",
        },
        "gradle :jvmTest --tests a.B --tests a.C",
    ),
    (
        {"settings.gradle": "", "app/build.gradle": "android {\n}", "app/src/test/A.kt": "class A"},
        "gradle -p app test",
    ),
    (
        {
            "t/T.csproj": "",
            "t/A.cs": "namespace N {\n  public class A {}\n  class B { [Fact] void T() {} }\n}",
        },
        "(cd ./t && dotnet test T.csproj --filter 'FullyQualifiedName~A|FullyQualifiedName~B')",
    ),
    ({"T.csproj": "", "Factory.cs": "class Factory {}"}, "dotnet test T.csproj"),
    (
        {
            "pom.xml": "",
            "FooTest.java": "package a;\n@ExtendWith(X.class) class FooTest {\n"
            "  @Test void t() {}\n  static class Cfg {}\n}",
        },
        "mvn test -Dtest=a.FooTest",
    ),
    (
        {"pom.xml": "", "ATest.java": "class ATest {\nstatic class B { @Test void t() {} }\n}"},
        "mvn test '-Dtest=ATest,ATest$*'",
    ),
    ({"pom.xml": "", "ATest.java": "class B {}\nclas ATest { @Test void t() {} }"}, "mvn test"),
    (
        {
            "T.csproj": "",
            "Foo.cs": '[Collection("x")] [Trait("a", "b")] public class Foo {\n'
            "  [Fact] void T() {}\n  class Inner {}\n}",
        },
        "dotnet test T.csproj --filter 'FullyQualifiedName~Foo'",
    ),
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
    assert [each.for_sh(each.folder) for each in commands] == [expected] * bool(expected)


def test_a_whole_suite_also_gets_the_affected_tests_that_its_runner_would_not_find(tmp_path):
    tests = ["app/tests.py", "data/check.py", "test_a.py"]
    commands = Planner(write_files(tmp_path, dict.fromkeys(tests, ""))).commands(tests[:1], tests)
    assert [each.arguments[3:] for each in commands] == [("app/tests.py",), ()]


@pytest.mark.parametrize(
    ("files", "found", "missed"),
    [
        ({"manage.py": "import django", "b/__init__.py": ""}, "b/tests.py", "a/tests/test_a.py"),
        ({"pytest.ini": "[pytest]\ntestpaths = ./t/ u"}, "t/test_a.py", "int/test_b.py"),
        ({"setup.cfg": "[tool:pytest]\npython_files = tests.py"}, "a/tests.py", "test_b.py"),
        ({"pytest.toml": "[pytest]\naddopts = ['--ignore=e']"}, "test_a.py", "e/test_b.py"),
        ({"bin/rails": ""}, "test/a_test.rb", "test/system/a_test.rb"),
        ({"pom.xml": ""}, "src/test/java/FooTest.java", "src/test/java/FooIT.java"),
        ({"go.mod": ""}, "a_test.go", "_old/a_test.go"),
        ({"pubspec.yaml": ""}, "test/a_test.dart", "integration_test/a_test.dart"),
        (
            {"phpunit.xml": "<testsuite><directory>./tests/Unit</directory></testsuite>"},
            "tests/Unit/ATest.php",
            "tests/Browser/ATest.php",
        ),
    ],
)
def test_what_a_whole_suite_passes_over_is_named(tmp_path, files, found, missed):
    plan = Planner(write_files(tmp_path, files | dict.fromkeys([found, missed], TEST_CASE)))
    assert plan.left_out([], [found, missed]) == [missed]
    assert plan.left_out([missed], [found, missed]) == []
    assert set(plan.commands([missed])) <= set(plan.commands([missed], [found, missed]))


def test_maven_names_a_class_that_only_inherits_its_tests_if_surefire_would_miss_it(tmp_path):
    files = {"pom.xml": "", "FooIT.java": "class FooIT extends Base {}"}
    commands = Planner(write_files(tmp_path, files)).commands(["FooIT.java"])
    assert [each.arguments[2:3] for each in commands] == [(), ("-Dtest=FooIT",)]


@pytest.mark.parametrize(
    ("head", "options"),
    [
        ("//go:build integration && !race", ["-tags=integration"]),
        ("//go:build (db || e2e) && (unix || windows) && go1.21\r", ["-tags=db"]),
        ("//go:build a && !(b || !c) && race", ["-race", "-tags=a,c"]),
        ("// +build plan9 a,b", ["-tags=a,b"]),
        ("//go:build !short", []),
        ("package a\n//go:build db", []),
        ("//go:build plan9 && db", None),
        ("//go:build ignore", None),
        ("//go:build " + "(" * 400 + "a" + ")" * 400, None),
    ],
    ids=range(9),
)
def test_go_gets_the_tags_that_build_a_file(tmp_path, head, options):
    plan = Planner(write_files(tmp_path, {"go.mod": "", "a_test.go": f"{head}\n\npackage a\n"}))
    assert list(plan.commands(["a_test.go"])[0].arguments[2:-1]) == (options or [])
    assert bool(plan.unbuilt(["a_test.go"])) == (options is None)


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ('#![cfg(feature = "db")]', ["--features=db"]),
        ('#![cfg(feature = "alloc")]', [""]),
        ('#![cfg(not(feature = "alloc"))]', ["--no-default-features"]),
        ('// #![cfg(feature = "db")]\n#[cfg(feature = "db")] use a; #[test] fn t() {}', [""]),
        (
            "#[cfg(all(test, feature = \"a\"))] mod m { const C: char = '}';\n"
            '#[tokio::test] #[cfg(feature = "b")] fn t() {} }\n#[test] fn u() {}',
            ["--features=a,b", ""],
        ),
        ("#![cfg(loom)]", None),
    ],
)
def test_cargo_gets_the_features_that_build_a_test(tmp_path, text, runs):
    manifest = '[package]\n[features]\ndefault = ["std"]\nstd = ["alloc"]'
    plan = Planner(write_files(tmp_path, {"Cargo.toml": manifest, "tests/a.rs": text}))
    commands = plan.commands(["tests/a.rs"])
    assert [" ".join(each.arguments[2:-2]) for each in commands] == (runs or [""])
    assert bool(plan.unbuilt(["tests/a.rs"])) == (runs is None)


def test_mochas_whole_suite_is_what_its_script_names(tmp_path):
    tests = ["test/server/a.js", "test/browser/b.js"]
    files = {"package.json": package(test="mocha -R dot test/server"), **dict.fromkeys(tests, "")}
    (command,) = Planner(write_files(tmp_path, files)).commands([], tests)
    assert command.for_sh(".") == "node_modules/.bin/mocha --recursive test/server"


def test_a_long_list_is_split(tmp_path, monkeypatch):
    monkeypatch.setattr(planner, "_MAX_CHARACTERS", 50)
    tests = [f"test_{number}.py" for number in range(20)]
    commands = Planner(write_files(tmp_path, dict.fromkeys(tests, ""))).commands(tests)
    assert len(commands) > 1
    assert [path for each in commands for path in each.arguments[3:]] == tests


def test_a_line_for_powershell():
    command = RunnerCommand("", "my app", ("jest", "it's $a"), (("TZ", "UTC"),))
    assert command.for_powershell(command.folder) == (
        "Push-Location -LiteralPath 'my app'; $env:TZ = 'UTC'; & 'jest' 'it''s $a'; Pop-Location"
    )


@pytest.mark.skipif(os.name == "nt", reason="needs bash")
def test_a_control_character_is_printed_as_text_and_still_arrives():
    name = "a\n\x1b[2J'é"
    command = RunnerCommand("", ".", (sys.executable, "-c", "import sys; print(sys.argv[1])", name))
    assert command.text.isprintable()
    assert subprocess.check_output(["/bin/bash", "-c", command.text], text=True) == name + "\n"
