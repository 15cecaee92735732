"""Tell the files that hold tests from the helpers and data that lie among them."""

from __future__ import annotations

import re
from collections.abc import Mapping

from cardinal.workspace.roles import role_of

_TEST_FILE = re.compile(
    r"test_|tests?\.py$|.*([-_.](tests?|spec|unittest)|[a-z0-9](Tests?|Spec|IT))\.\w+$"
)
_TEST_FUNCTION = re.compile(r"(^|\.)test(_|[A-Z])[^.]*$")
_PYTHON_TEST = re.compile(r"(?:[^.]*\.)*?test[^.]*|[^.]*Test[^.]*")
_DATA = re.compile(r"(^|/)_*(fixtures?|mocks?|snapshots?|test[-_]?data)_*/|\.(h|hpp|d\.ts)$", re.I)
_HELPER = re.compile(r"helper|util|support|common|setup|config|mock|fixture|base", re.I)


def holds_tests(path: str, family: str, definitions: Mapping[str, str]) -> bool:
    """Whether it makes sense to give this file to a test runner."""
    name = path.rpartition("/")[2]
    if role_of(path) != "test" or _DATA.search(path) or name == "conftest.py":
        return False
    if _TEST_FILE.match(name) or "test" in definitions.values():
        return True
    if family == "python":
        return sum(bool(_TEST_FUNCTION.search(each)) for each in definitions) > 1
    # Elsewhere a runner takes every file in the tests' folder.
    return not _HELPER.search(path)


def enclosing_test(path: str, name: str) -> str:
    """What a runner can select of a definition in a test file: its test, its class, or ""."""
    if not path.endswith(".py"):
        return name
    test = _PYTHON_TEST.match(name)
    return test[0] if test else ""
