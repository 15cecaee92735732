"""Which nodes of the grammars are comments, strings and declarations.

The grammars rarely give one name two meanings, so a single table serves them all.
"""

from __future__ import annotations


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


COMMENTS = _names(
    "comment line_comment block_comment multiline_comment html_comment documentation_comment"
    " uninterpreted"
)
STRINGS = _names(
    "string template_string regex regex_literal string_literal raw_string raw_string_literal"
    " interpreted_string_literal verbatim_string_literal interpolated_string_expression"
    " multiline_string_literal multi_line_string_literal line_string_literal encapsed_string"
    " ansi_c_string translated_string heredoc_body nowdoc_body string_array symbol_array"
    " shell_command_expression template_literal_type"
)
# Code inside a string, where comments are real again.
INTERPOLATIONS = _names(
    "template_substitution interpolation interpolated_expression command_substitution"
)
# What may stand between a comment and its declaration.
PREAMBLES = COMMENTS | _names(
    "decorator annotation marker_annotation attribute_item inner_attribute_item attribute_list"
    " attribute_declaration attribute_specifier"
)
# The leading parts of a declaration that are not its signature. Swift's `attribute` is one, while
# Python's is an expression.
DECORATIONS = PREAMBLES | {"attribute"}
# Nodes that only add to the declaration that they end with.
WRAPPERS = _names(
    "export_statement decorated_definition ambient_declaration template_declaration"
    " expression_statement linkage_specification friend_declaration global_statement"
)
FUNCTION_VALUES = _names(
    "arrow_function function_expression generator_function class lambda func_literal"
)
SCALARS = _names("integer float string true false none")
BODIES = _names(
    "class_body enum_class_body function_body block accessor_list arrow_expression_clause"
    " field_declaration_list enumerator_list interface_body protocol_body computed_property"
    " macro_rule"
)
# Where a variable is local, and so a statement more than a declaration.
STATEMENT_BLOCKS = _names(
    "compound_statement block statements lambda_literal function_body local_declaration_statement"
)
# Parts that hold a declaration's name, when it has none of its own.
NAME_HOLDERS = _names(
    "variable_declarator variable_declaration const_spec var_spec var_spec_list type_spec"
    " type_alias const_element property_element"
)

_KINDS = {
    "function": "function_definition function_declaration generator_function_declaration"
    " function_signature function_item function_signature_item local_function_statement",
    "method": "method singleton_method method_definition method_declaration method_signature"
    " abstract_method_signature method_elem constructor_declaration destructor_declaration"
    " compact_constructor_declaration secondary_constructor operator_declaration"
    " conversion_operator_declaration indexer_declaration init_declaration deinit_declaration"
    " subscript_declaration protocol_function_declaration annotation_type_element_declaration",
    "class": "class class_definition class_declaration abstract_class_declaration class_specifier"
    " record_declaration object_declaration companion_object singleton_class"
    " extension_declaration",
    "interface": "interface_declaration protocol_declaration annotation_type_declaration",
    "struct": "struct_item union_item struct_specifier union_specifier struct_declaration"
    " union_declaration",
    "enum": "enum_declaration enum_item enum_specifier",
    "trait": "trait_item trait_declaration",
    "impl": "impl_item",
    "type": "type_alias_declaration type_alias_statement type_declaration type_spec type_alias"
    " type_item associated_type type_definition alias_declaration concept_definition"
    " typealias_declaration associatedtype_declaration delegate_declaration",
    "module": "module internal_module mod_item namespace_definition namespace_declaration"
    " file_scoped_namespace_declaration",
    "macro": "macro_definition macro_declaration preproc_def preproc_function_def",
    "constant": "const_declaration const_spec const_item static_item constant_declaration"
    " enum_constant enum_entry enum_case enum_variant enum_member_declaration enumerator",
    "variable": "lexical_declaration variable_declaration var_declaration var_spec declaration"
    " field_declaration field_definition public_field_definition property_signature"
    " property_declaration protocol_property_declaration event_declaration"
    " event_field_declaration",
}
KINDS = {name: kind for kind, listed in _KINDS.items() for name in listed.split()}
