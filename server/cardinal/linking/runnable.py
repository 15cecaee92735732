"""Tell the files that hold tests from the helpers and data that lie among them."""

from __future__ import annotations

import re
from collections.abc import Mapping

from cardinal.languages import language_for

_TEST_FILE = re.compile(
    r"(e2e_)?test_|.*([-_.](tests?|spec|unittest)|[a-z0-9](Tests?|Spec|IT))\.\w+$"
)
_DATA = re.compile(r"(^|/)_*(fixtures?|mocks?|snapshots?|test[-_]?data)_*/", re.I)
_HELPER = re.compile(r"helper|util|support|common|setup|config|mock|fixture|base", re.I)


def holds_tests(path: str, role: str, definitions: Mapping[str, str]) -> bool:
    """Whether it makes sense to give this file to a test runner."""
    name, language = path.rpartition("/")[2], language_for(path)
    testing = language.testing
    if role != "test" or _DATA.search(path):
        return False
    if (
        name in testing.setup_files
        or name[0] == "."
        or name.lower().endswith(language.header_endings)
    ):
        return False
    if _TEST_FILE.match(name) or testing.names_file(name) or "test" in definitions.values():
        return True
    if testing.functions:
        return sum(bool(re.search(testing.functions, each)) for each in definitions) > 1
    return testing.runs_any_file and not _HELPER.search(path)


def enclosing_test(path: str, name: str) -> str:
    """What a runner can select of a definition in a test file: its test, its class, or ""."""
    selectable = language_for(path).testing.selectable
    if not selectable:
        return name
    test = re.match(selectable, name)
    return test[0] if test else ""
