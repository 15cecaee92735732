from cardinal.workspace.roles import role_of
from tests.syntax.outlines import find


def test_a_definition_spans_its_documentation_and_its_whole_body():
    source = "/** Adds up. */\n@inline\ndef total = {\n  1\n}\n"
    found = find("a.scala", source, "total")
    assert (found.doc, found.lead_line, found.end_line) == ("Adds up.", 1, 5)


def test_a_file_of_tests_is_known_by_its_name():
    assert role_of("shop/CartSuite.scala") == "test"
