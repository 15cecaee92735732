"""pytest, Django's runner and unittest."""

from __future__ import annotations

import configparser
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile

from cardinal.linking.globs import matches
from cardinal.linking.paths import folder_of, join, upward
from cardinal.runners.manifests import Manifests
from cardinal.runners.suite import Arguments, ListedSuite, Suite, as_argument, relative

_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml")
_PROJECT_FILES = ("pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "Pipfile")
_PYTEST_DEFAULTS = {
    "testpaths": "**",
    "python_files": "test_*.py *_test.py",
    "norecursedirs": "*.egg .* _darcs build CVS dist node_modules venv {arch}",
    "addopts": "",
}
_IGNORED = re.compile(r"--ignore(?:-glob)?[= ](\S+)")
_REQUIREMENTS = "*requirements*.txt"
_DJANGO_SCRIPTS = {"manage.py": ("test",), "runtests.py": ()}
_ENVIRONMENT_TOOLS = {"uv.lock": "uv", "poetry.lock": "poetry", "Pipfile.lock": "pipenv"}
_INTERPRETER = "Scripts/python.exe" if os.name == "nt" else "bin/python"
# The other runners pass over such tests without a word.
_PLAIN_TEST = re.compile(r"\n(?:(?:async )?def test|class Test\w*:)")
_NAMES_PYTEST = re.compile(r"(?<![.\w])pytest|\[tool\.pytest")
_NAMES_DJANGO = re.compile("django", re.I)


def find_suite(manifests: Manifests, test: str) -> Suite | None:
    if not test.endswith(".py"):
        return None
    folder = _project_folder(manifests, test)
    python = _python(manifests, folder)
    pytest = Pytest("pytest", folder, (*python, "-m", "pytest"))
    if _is_set_up_for_pytest(manifests, folder, test):
        return pytest
    text = "\n" + manifests.read(test)
    if "\nimport pytest" in text or ("TestCase" not in text and _PLAIN_TEST.search(text)):
        return pytest
    for script in manifests.above(test, *_DJANGO_SCRIPTS):
        if manifests.search(script, _NAMES_DJANGO):
            home, _, name = script.rpartition("/")
            return Django("django", home, (*_python(manifests, home), name, *_DJANGO_SCRIPTS[name]))
    if "\nfrom django.test " in text:
        # It takes its settings from the environment, and says so if there are none.
        return Django("django", folder, (*python, "-m", "django", "test"))
    if "TestCase" in text and not _PLAIN_TEST.search(text) and _module(relative(test, folder)):
        return Unittest("unittest", folder, (*python, "-m", "unittest"))
    return pytest


class Pytest(Suite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        return [list(dict.fromkeys(as_argument(_nameable(self.inside(each))) for each in tests))]

    def discovers(self, manifests: Manifests, test: str) -> bool:
        configs = manifests.above(join(self.folder, "_"), *_PYTEST_FILES, *_PROJECT_FILES)
        found = ((each, _pytest_options(each, manifests.text(each))) for each in configs)
        config, own = next((each for each in found if each[1]), ("", {}))
        options = _PYTEST_DEFAULTS | own
        path = self.inside(test)
        *folders, name = path.split("/")

        def is_below(places: Iterable[str]) -> bool:
            return any(matches(path, join("", f"{each}/**")) for each in places)

        def is_among(word: str, option: str) -> bool:
            return any(fnmatchcase(word, each) for each in options[option].split())

        return (
            # `testpaths` counts only in the config's own folder.
            (folder_of(config) != self.folder or is_below(options["testpaths"].split()))
            and (is_among(name, "python_files") or is_among(path, "python_files"))
            and not any(is_among(each, "norecursedirs") for each in folders)
            and not is_below(_IGNORED.findall(options["addopts"]))
        )


class Django(Suite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        # A label is a module or a folder, and never a file.
        labels = (
            _module(self.inside(each)) or as_argument(self.inside(folder_of(each)))
            for each in tests
        )
        return [list(dict.fromkeys(labels))]

    def discovers(self, manifests: Manifests, test: str) -> bool:
        folders = takewhile(self.folder.__ne__, upward(folder_of(test)))
        is_in_package = all(manifests.exists(join(each, "__init__.py")) for each in folders)
        return is_in_package and test.rpartition("/")[2].startswith("test")


class Unittest(ListedSuite):
    def select(self, manifests: Manifests, tests: Sequence[str]) -> Iterable[Arguments]:
        return [[_module(self.inside(each)) for each in tests]]


@lru_cache(16)
def _pytest_options(path: str, text: str) -> dict[str, str]:
    """What a config sets for pytest, with spaces between the items of a list."""
    try:
        if path.endswith(".toml"):
            document = tomllib.loads(text)
            table = document.get("pytest") or document["tool"]["pytest"]
            return {
                name: " ".join(value) if isinstance(value, list) else str(value)
                for name, value in table.get("ini_options", table).items()
            }
        if "pytest]" not in text:
            return {}
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(text)
        return dict(parser["tool:pytest" if path.endswith(".cfg") else "pytest"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, configparser.Error):
        return {}


def _nameable(path: str) -> str:
    """The path, or the folder above what pytest would take for a test's name or parameters."""
    plain = takewhile(lambda part: "[" not in part and "::" not in part, path.split("/"))
    return "/".join(plain) or "."


def _module(path: str) -> str:
    """The dotted name of a file, or "" if it has none that can be an argument."""
    stem = path.removesuffix(".py").removesuffix("/__init__")
    return "" if "." in stem or stem.startswith("-") else stem.replace("/", ".")


def _is_set_up_for_pytest(manifests: Manifests, project: str, test: str) -> bool:
    if manifests.nearest(test, *_PYTEST_FILES, "conftest.py"):
        return True
    declaring = manifests.named(project, *_PROJECT_FILES, _REQUIREMENTS)
    declaring += manifests.named(join(project, "requirements"), "*.txt")
    return any(manifests.search(each, _NAMES_PYTEST) for each in declaring)


def _project_folder(manifests: Manifests, test: str) -> str:
    found = manifests.nearest(test, *_PYTEST_FILES, *_PROJECT_FILES, "manage.py")
    # The tests may have requirements of their own, and still import from the folder above.
    listed = manifests.above(test, _REQUIREMENTS)
    outside_tests = (each for each in listed if not re.search(r"(^|/)tests?/", each))
    return folder_of(found or next(outside_tests, ""))


def _python(manifests: Manifests, folder: str) -> tuple[str, ...]:
    """The interpreter that has the project's packages, as seen from `folder`."""
    beside = f"{folder}/" if folder else ""
    for environment in manifests.above(beside, ".venv", "venv"):
        if manifests.exists(interpreter := join(environment, _INTERPRETER)):
            return (relative(interpreter, folder),)
    lock = manifests.nearest(beside, *_ENVIRONMENT_TOOLS)
    if lock and not os.environ.get("VIRTUAL_ENV"):
        tool = _ENVIRONMENT_TOOLS[lock.rpartition("/")[2]]
        if manifests.is_installed(tool):
            return (tool, "run", "python")
    return ("python",) if manifests.is_installed("python") else ("python3",)
