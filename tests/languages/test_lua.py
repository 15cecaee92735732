from cardinal.workspace.roles import role_of
from tests.syntax.outlines import find


def test_a_definition_spans_its_documentation_and_its_whole_body():
    source = "--- Adds up.\nfunction M.total()\n  return 1\nend\n"
    found = find("a.lua", source, "M.total")
    assert (found.doc, found.lead_line, found.end_line) == ("Adds up.", 1, 4)


def test_a_file_of_tests_is_known_by_its_name():
    assert role_of("lua/cart_spec.lua") == "test"
