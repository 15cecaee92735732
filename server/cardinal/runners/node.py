"""Jest, Vitest, Mocha, Playwright and Node's own runner, or else a package's `test` script."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from cardinal.linking.globs import matches
from cardinal.linking.paths import folder_of, join, upward
from cardinal.runners.manifests import Manifests
from cardinal.runners.package_scripts import Invocation, invocations, kept_options
from cardinal.runners.suite import Arguments, ListedSuite, Suite, WholeSuite, as_argument

_IMPORT = re.compile(
    r"""(?:from|require\()\s?["'](vitest|@jest/globals|@playwright/test|node:test)["']"""
)
# Imports come first, and a search of whole files would take longer than all the rest.
_HEAD_CHARACTERS = 4000
_IMPORTED = {"@jest/globals": "jest", "@playwright/test": "playwright", "node:test": "node"}
_TEST_FOLDER = re.compile(r"""testDir:\s{0,9}["'`]([^"'`\n]+)""")
_CYPRESS = re.compile(r"(^|/)cypress/|\.cy\.\w+$")
_PATTERN_CHARACTER = re.compile(r"[\\^$.|?*+()\[\]{}]")
_USUAL_SCRIPTS = ("test", "test:unit", "unit", "test:ci")
# These programs run tests only when they are told to.
_TEST_ARGUMENT = {"node": "--test", "playwright": "test"}
# They take Jest's arguments.
_JEST_WRAPPERS = ("react-scripts", "craco", "react-app-rewired")


class Jest(Suite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        # Without this flag each path is a regular expression.
        return [["--runTestsByPath", *paths] for paths in super().select(manifests, tests)]


class Playwright(Suite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        # It looks for these regular expressions in each absolute path.
        paths = (_PATTERN_CHARACTER.sub(r"\\\g<0>", self.inside(each)) for each in tests)
        return [[f"/{path}$" for path in paths]]


@dataclass(frozen=True)
class Mocha(Suite):
    # The folders and globs that the package's script names.
    specs: tuple[str, ...] = ()

    def everything(self) -> Arguments:
        return ["--recursive", *self.specs]

    def discovers(self, manifests: Manifests, test: str) -> bool:
        globs = (
            join(self.folder, each if "*" in each else f"{each}/**/*.js") for each in self.specs
        )
        return any(matches(test, each) for each in globs)


class NodeTest(ListedSuite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        paths = [as_argument(self.inside(each)) for each in tests]
        # Only some versions read what follows `--test` as globs. All can run one file as a script.
        odd = [path for path in paths if re.search(r"[\\?*(\[{]", path)]
        plain = [path for path in paths if path not in odd]
        return [["--test", *plain]] * bool(plain) + [[path] for path in odd]


class NodeRunner(NamedTuple):
    suite: type[Suite]
    subcommand: tuple[str, ...]
    configs: tuple[str, ...] = ()
    # The options to take over from a script, without a value and with one. Those that watch, report
    # or demand coverage are left out.
    flags: str = ""
    valued: str = ""


_RUNNERS = {
    "vitest": NodeRunner(
        Suite,
        ("run",),
        ("vitest.config.*", "vitest.workspace.*"),
        "--globals --dom",
        "--config -c --environment --mode --pool",
    ),
    "jest": NodeRunner(
        Jest,
        (),
        ("jest.config.*",),
        "--runInBand -i --forceExit",
        "--config -c --env --testTimeout",
    ),
    "mocha": NodeRunner(
        Mocha,
        (),
        (".mocharc.*",),
        "--exit",
        "--config --require -r --import --loader --file --ui -u --timeout -t",
    ),
    "playwright": NodeRunner(Playwright, ("test",), ("playwright.config.*",), "", "--config -c"),
    "cypress": NodeRunner(WholeSuite, ("run",), ("cypress.config.*",)),
    "node": NodeRunner(NodeTest, (), (), "--experimental-strip-types", "--import --require -r"),
}
# These run any test file. The others get only those that show that they are theirs.
_GENERAL = ("vitest", "jest", "mocha")


def find_suite(manifests: Manifests, test: str) -> Suite | None:
    own = _own_runner(manifests, test)
    names = (own,) if own else _GENERAL
    for folder in upward(folder_of(test)):
        if suite := _set_up_in(manifests, folder, test, names):
            return suite
        suite = _by_test_script(manifests, folder) if own in (None, "vitest", "jest") else None
        # Such a script compiles the tests for whichever runner they import.
        if suite and (not own or suite.runner != "npm"):
            return suite
    for package in manifests.above(test, "package.json"):
        declared = (manifests.json(package).get(key) for key in ("devDependencies", "dependencies"))
        packages = {name for table in declared if isinstance(table, dict) for name in table}
        if name := own or next((each for each in names if each in packages), None):
            return _suite(manifests, folder_of(package), name)
    return _suite(manifests, "", own) if own else None


def _own_runner(manifests: Manifests, test: str) -> str | None:
    if imported := _IMPORT.search(manifests.read(test), 0, _HEAD_CHARACTERS):
        return _IMPORTED.get(imported[1], imported[1])
    if _CYPRESS.search(test):
        return "cypress"
    for config in manifests.above(test, *_RUNNERS["playwright"].configs):
        named = manifests.search(config, _TEST_FOLDER)
        if named and (folder := join(folder_of(config), named[1])) != folder_of(config):
            return "playwright" if test.startswith(f"{folder}/") else None
    return None


def _set_up_in(
    manifests: Manifests, folder: str, test: str, names: tuple[str, ...]
) -> Suite | None:
    """The runner that a script or a config in this very folder names."""
    path = join(folder, "package.json")
    package = manifests.json(path) if manifests.exists(path) else {}
    scripted = _scripted(manifests.text(path), names) if package else []
    inside = test.removeprefix(f"{folder}/")
    if scripted:
        name, invocation = max(scripted, key=lambda each: _fit(each[1], inside))
        # A script for other tests says which runner there is, but not how to start it for this one.
        return _suite(manifests, folder, name, invocation if _fit(invocation, inside) else None)
    for name in names:
        if manifests.named(folder, *_RUNNERS[name].configs) or isinstance(package.get(name), dict):
            return _suite(manifests, folder, name)
    return None


@lru_cache(64)
def _scripted(package_text: str, names: tuple[str, ...]) -> list[tuple[str, Invocation]]:
    return [
        (name, command)
        for command in invocations(package_text)
        for name in names
        if (arguments := command.after(name)) is not None
        and (name not in _TEST_ARGUMENT or _TEST_ARGUMENT[name] in arguments)
    ]


def _fit(invocation: Invocation, test: str) -> int:
    """2 for a script such as `test:e2e` that is named for the test's kind, 1 for the usual ones."""
    kinds = set(re.findall(r"[a-z0-9]+", invocation.script)) - {"test", "tests"}
    if kinds and kinds <= set(re.findall(r"[a-z0-9]+", test)):
        return 2
    return int(invocation.script in _USUAL_SCRIPTS)


def _suite(
    manifests: Manifests, folder: str, name: str, invocation: Invocation | None = None
) -> Suite:
    runner = _RUNNERS[name]
    arguments = (invocation and invocation.after(name)) or ()
    launcher = ("node",) if name == "node" else _launcher(manifests, folder, name)
    program = (*launcher, *runner.subcommand, *kept_options(arguments, runner.flags, runner.valued))
    environment = invocation.environment if invocation else ()
    if runner.suite is Mocha:
        home = manifests.root / folder
        named = (each for each in arguments if each not in program and not each.startswith("-"))
        specs = tuple(each for each in named if "*" in each or os.path.isdir(home / each))
        return Mocha(name, folder, program, environment, specs)
    return runner.suite(name, folder, program, environment)


def _by_test_script(manifests: Manifests, folder: str) -> Suite | None:
    """A `test` script that starts some other runner."""
    path = join(folder, "package.json")
    commands = invocations(manifests.text(path)) if manifests.exists(path) else ()
    for command in (each for each in commands if each.script == "test"):
        for wrapper in _JEST_WRAPPERS:
            if command.after(wrapper):
                program = (*_launcher(manifests, folder, wrapper), "test", "--watchAll=false")
                return Jest("jest", folder, program, command.environment)
        if command.after("ng"):
            program = (*_launcher(manifests, folder, "ng"), "test", "--watch=false")
            return WholeSuite("angular", folder, program)
        if command.words[:1] not in (("echo",), ("exit",), ("true",), ()):
            return WholeSuite("npm", folder, ("npm", "test"), (("CI", "true"),))
    return None


def _launcher(manifests: Manifests, folder: str, name: str) -> tuple[str, ...]:
    """What starts a package's program. Not npx, which lets a shell expand `[id]` in a path."""
    if manifests.nearest(join(folder, "package.json"), ".pnp.cjs"):
        return ("yarn", name)
    program = f"node_modules/.bin/{name}"
    # Node looks above the workspace too.
    for steps in range(len(manifests.root.parts) + folder.count("/") + 1):
        if manifests.exists(join(folder, "../" * steps + program)):
            return ("../" * steps + program,)
    return (name if manifests.is_installed(name) else program,)
