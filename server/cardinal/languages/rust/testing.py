"""What marks Rust code as a test's, wherever it lies."""

from __future__ import annotations

import re

from tree_sitter import Node

from cardinal.syntax.tree import Parsed

_TEST = re.compile(rb"#\[(?:\w+::)*(?:test|rstest|test_case|proptest|wasm_bindgen_test)\b")
_ONLY_IN_TESTS = re.compile(rb"#!?\[cfg\(\s*(?:all\((?:[^()]{0,200},)?\s*)?test\s*[,)]")


def is_test_attribute(parsed: Parsed, attribute: Node) -> bool:
    """Whether it is `#[test]` or its like, or compiles what follows only for tests."""
    return any(each.match(parsed.source, attribute.start_byte) for each in (_TEST, _ONLY_IN_TESTS))
