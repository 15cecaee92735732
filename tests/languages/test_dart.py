from cardinal.workspace.roles import role_of
from tests.syntax.outlines import find


def test_a_definition_spans_its_documentation_and_its_whole_body():
    source = "/// Adds up.\n@visibleForTesting\nint total() {\n  return 1;\n}\n"
    found = find("a.dart", source, "total")
    assert (found.doc, found.lead_line, found.end_line) == ("Adds up.", 1, 5)


def test_a_file_of_tests_is_known_by_its_name():
    assert role_of("lib/cart_test.dart") == "test"
