from cardinal.workspace.roles import role_of
from tests.syntax.outlines import find


def test_a_definition_spans_its_documentation_and_its_whole_body():
    source = (
        'defmodule A do\n@doc """\nAdds up.\n"""\ndef total(1), do: 1\ndef total(2), do: 2\nend'
    )
    found = find("a.ex", source, "A.total")
    assert (found.doc, found.lead_line, found.end_line) == ("Adds up.", 2, 6)


def test_a_file_of_tests_is_known_by_its_name():
    assert role_of("lib/cart_test.exs") == "test"
