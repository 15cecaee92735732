"""The printed commands, typed into a shell, with the real runners.

Each test file of these projects notes its number when it runs. A runner that is not on the PATH is
skipped; pytest, unittest, Vitest and Node's come with a checkout.
"""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cardinal.runners.planner import Planner
from cardinal.runners.running import run_command
from tests.support import legal, write_files

NODE_PROGRAMS = Path(__file__).parents[2] / "node_modules/.bin"
# Debian's packages hold all that these builds need, so nothing is downloaded.
DEBIAN_MAVEN = Path("/usr/share/maven-repo")
DEBIAN_JUNIT = Path("/usr/share/java/junit4.jar")
# As a pattern, the first would match `i` and not itself.
ODD_NAMES = ["[id]", legal('it\'s $(a) "b"'), "-x", "(a+b)", "@{a,b}"]


@pytest.fixture
def check(tmp_path, monkeypatch):
    """The commands for `chosen` run just those, and the commands for the whole suite run all."""
    folders = [Path(sys.executable).parent, NODE_PROGRAMS, os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    monkeypatch.setenv("RAN", str(tmp_path / "ran"))
    root = tmp_path / "project"

    def run(commands):
        (tmp_path / "ran").write_text("")
        if os.name == "nt":  # As `--run` starts them: Wine has no PowerShell to read the lines.
            assert {run_command(root, each) for each in commands} == {0}
        else:
            run_in_shell(commands)
        return {int(number) for number in (tmp_path / "ran").read_text("utf-8").split()}

    def run_in_shell(commands):
        script = "\n".join(each.text for each in commands)
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, script + done.stdout + done.stderr

    def check_runner(runner, files, template, chosen, others, needs=(), package=None):
        for program in [*needs, *[package] * bool(package)]:
            if not shutil.which(program):
                pytest.skip(f"{program} is not installed")
        tests = [*chosen, *others]
        texts = {
            path: template.replace("NUMBER", str(at)).replace("STEM", Path(path).stem)
            for at, path in enumerate(tests)
        }
        write_files(root, files | texts)
        if package:
            (root / "node_modules").symlink_to(Path(shutil.which(package)).parents[1])
        commands = Planner(root).commands(chosen)
        assert {each.runner for each in commands} == {runner}
        assert run(commands) == set(range(len(chosen)))
        assert run(Planner(root).commands(tests, tests)) == set(range(len(tests)))

    return check_runner


PYTHON_NOTE = "print(NUMBER, file=open(os.environ['RAN'], 'a'), flush=True)"
UNITTEST = f"import os, unittest\nclass T(unittest.TestCase):\n def test(self): {PYTHON_NOTE}\n"
NODE_TEST = "test('t', () => require('fs').appendFileSync(process.env.RAN, 'NUMBER '));"
RUBY_NOTE = "File.write(ENV['RAN'], 'NUMBER ', mode: 'a')"
MINITEST = (
    f"require 'minitest/autorun'\nclass TNUMBER < Minitest::Test\n def test_it = {RUBY_NOTE}\nend"
)
JUNIT = """
    package shop;
    @SuppressWarnings("all") public class STEM {
        static class Config {}
        @org.junit.Test public void runs() throws Exception {
            try (var out = new java.io.FileWriter(System.getenv("RAN"), true)) {
                out.write("NUMBER ");
            }
        }
    }
"""


def test_pytest(check):
    chosen = [f"my api/{name}/test_{at}.py" for at, name in enumerate(["t/[id]", *ODD_NAMES[1:]])]
    template = f"import os\ndef test(): {PYTHON_NOTE}\n"
    others = ["my api/i/test_i.py", "my api/app/tests.py"]
    check("pytest", {"my api/pyproject.toml": ""}, template, chosen, others)


def test_unittest(check):
    check(
        "unittest", {}, UNITTEST, ["tests/test_a.py", "tests/it's [b]/test_b.py"], ["t/test_c.py"]
    )


def test_django(check):
    if not importlib.util.find_spec("django"):
        pytest.skip("Django is not installed")
    manage = """
        from django.conf import settings
        from django.core.management import execute_from_command_line
        settings.configure()
        execute_from_command_line()
    """
    files = {"site/manage.py": manage, "site/a/__init__.py": "", "site/c/__init__.py": ""}
    chosen = ["site/a/tests.py", "site/it's [b]/test_b.py", "site/-x/test_x.py"]
    check("django", files, UNITTEST, chosen, ["site/c/tests.py", "site/loose/test_d.py"])


@pytest.mark.parametrize(
    ("runner", "script", "prelude"),
    [
        ("jest", "jest --coverage", ""),
        ("vitest", "vitest --globals", ""),
        ("mocha", "mocha --ui tdd --watch", ""),
        ("playwright", "playwright test", "const { test } = require('@playwright/test');"),
        ("node", "node --test", "const { test } = require('node:test');"),
    ],
)
def test_node_runners(check, runner, script, prelude):
    files = {
        "package.json": '{"workspaces": ["web"]}',
        "web/package.json": f'{{"name": "web", "scripts": {{"test": "{script}"}}}}',
    }
    chosen = [f"web/{name}/a.test.js" for name in ODD_NAMES]
    package = None if runner == "node" else runner
    check(runner, files, prelude + NODE_TEST, chosen, ["web/i/a.test.js"], ["node"], package)


@pytest.mark.parametrize("constraint", ["!plan9", "db && e2e && !race"])
def test_go(check, monkeypatch, constraint):
    monkeypatch.setenv("GOFLAGS", "-count=1")
    template = """
        package shop
        import ("os"; "testing")
        func TestIt(t *testing.T) {
            file, _ := os.OpenFile(os.Getenv("RAN"), os.O_APPEND|os.O_WRONLY, 0)
            file.WriteString("NUMBER ")
        }
    """
    template = f"\n        //go:build {constraint}\n{template}"
    files = {"my api/go.mod": "module shop\n", "tool/go.mod": "module tool\n"}
    chosen = ["my api/a_test.go", "my api/b/c/c_test.go", "tool/d/d_test.go"]
    check("go", files, template, chosen, ["my api/b/b_test.go"], ["go"])


def test_cargo(check):
    template = """
        #[test]
        fn runs() {
            let file = std::fs::File::options().append(true).open(std::env::var("RAN").unwrap());
            std::io::Write::write_all(&mut file.unwrap(), b"NUMBER ").unwrap();
        }
    """
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["shop"]\nresolver = "2"',
        "shop/Cargo.toml": """
            [package]
            name = "shop"
            edition = "2021"
            [features]
            db = []
            it = []
            named = []
            [[test]]
            required-features = ["named"]
            name = "named"
            path = "checks/x.rs"
        """,
        "shop/src/lib.rs": 'mod cart;\n#[cfg(feature = "db")]\npub mod tax;\n',
        "shop/src/tax/mod.rs": "mod rates;\n",
        "shop/tests/it/main.rs": '#![cfg(feature = "it")]\nmod part;\n',
    }
    chosen = ["src/tax/rates.rs", "tests/a-b.rs", "tests/it/part.rs", "checks/x.rs"]
    others = ["shop/src/cart.rs", "shop/tests/other.rs"]
    check("cargo", files, template, [f"shop/{each}" for each in chosen], others, ["cargo"])


def test_rspec(check):
    template = f"RSpec.describe('NUMBER') {{ it('runs') {{ {RUBY_NOTE} }} }}"
    chosen = [f"gem/{name}/a_spec.rb" for name in ODD_NAMES]
    check("rspec", {"gem/.rspec": ""}, template, chosen, ["gem/spec/a_spec.rb"], ["rspec"])


def test_minitest(check):
    chosen = [f"gem/{name}/a_test.rb" for name in ODD_NAMES]
    check("minitest", {"gem/Rakefile": ""}, MINITEST, chosen, ["gem/test/a_test.rb"], ["ruby"])


def test_rails(check):
    files = {
        "Rakefile": "",
        "bin/rails": "APP_PATH = File.expand_path('../config/application', __dir__)\n"
        "require 'pathname'\nrequire 'rails/commands'",
        "config/application.rb": "require 'rails'\nclass App < Rails::Application; end",
    }
    chosen = [f"test/{name}/a_test.rb" for name in ODD_NAMES] + ["-plugin/test/a_test.rb"]
    others = ["test/i/a_test.rb", "test/system/a_test.rb"]
    check("rails", files, MINITEST, chosen, others, ["rails"])


def test_phpunit(check):
    template = """
        <?php namespace NNUMBER;
        class STEM extends \\PHPUnit\\Framework\\TestCase {
            function testIt() {
                $this->assertTrue(!!file_put_contents(getenv('RAN'), 'NUMBER ', FILE_APPEND));
            }
        }
    """
    config = """<phpunit><testsuites><testsuite name="all">
        <directory>.</directory></testsuite></testsuites></phpunit>"""
    chosen = [f"api/{name}/CartTest.php" for name in ODD_NAMES]
    check(
        "phpunit", {"api/phpunit.xml": config}, template, chosen, ["api/i/ATest.php"], ["phpunit"]
    )


@pytest.mark.timeout(600)
def test_maven(check):
    def version(path):
        versions = [each.name for each in (DEBIAN_MAVEN / path).glob("[0-9]*.*.*")]
        if not versions:
            pytest.skip(f"Debian's {path} is not installed")
        return max(versions, key=lambda each: [int(part) for part in each.split(".")])

    def pom(name, rest):
        return f"""<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId>
            <artifactId>{name}</artifactId><version>1</version>{rest}</project>"""

    def needs(group, name, version):
        return f"""<dependencies><dependency><groupId>{group}</groupId>
            <artifactId>{name}</artifactId><version>{version}</version></dependency></dependencies>"""

    plugins = "".join(
        f"""<plugin><artifactId>{name}</artifactId>
            <version>{version(f"org/apache/maven/plugins/{name}")}</version></plugin>"""
        for name in ("maven-compiler-plugin", "maven-resources-plugin", "maven-surefire-plugin")
    )
    parent = (
        "<parent><groupId>shop</groupId><artifactId>all</artifactId><version>1</version></parent>"
    )
    outer = f"""<packaging>pom</packaging><build><plugins>{plugins}</plugins></build>
        <modules><module>core</module><module>my web</module></modules>
        <properties><maven.compiler.release>11</maven.compiler.release></properties>"""
    files = {
        ".mvn/maven.config": f"--offline\n-Dmaven.repo.local={DEBIAN_MAVEN}\n",
        "pom.xml": pom("all", outer + needs("junit", "junit", "4.x")),
        "core/pom.xml": pom("core", parent),
        "my web/pom.xml": pom("web", parent + needs("shop", "core", "1")),
    }
    chosen = ["my web/src/test/java/shop/ATest.java", "my web/src/test/java/shop/BSpec.java"]
    others = ["my web/src/test/java/shop/CTest.java", "core/src/test/java/shop/DTest.java"]
    check("maven", files, JUNIT, chosen, others, ["mvn"])


@pytest.mark.timeout(600)
def test_gradle(check, monkeypatch, tmp_path):
    if not DEBIAN_JUNIT.exists():
        pytest.skip("Debian's JUnit is not installed")
    monkeypatch.setenv("GRADLE_USER_HOME", str(tmp_path / "gradle"))
    jars = f"files('{DEBIAN_JUNIT}', '{DEBIAN_JUNIT.with_name('hamcrest.jar')}')"
    files = {
        "gradle.properties": "org.gradle.daemon=false",
        "settings.gradle": "include 'web'\nproject(':web').projectDir = file('my web')",
        "build.gradle": f"""allprojects {{
            apply plugin: 'java'
            dependencies {{ testImplementation {jars} }}
        }}""",
    }
    chosen = ["my web/src/test/java/shop/ATest.java", "src/test/java/shop/BTest.java"]
    others = ["my web/src/test/java/shop/CTest.java", "src/test/java/shop/DTest.java"]
    check("gradle", files, JUNIT, chosen, others, ["gradle"])
