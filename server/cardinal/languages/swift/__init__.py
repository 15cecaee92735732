"""Swift."""

from cardinal.languages.record import TEST_CLASS_FILES, Documenting, Grammar, Language

GRAMMAR = Grammar(
    "swift", "tree_sitter_swift:language", "cardinal.languages.swift.definitions:RULES"
)
SWIFT = Language(
    "swift",
    endings=(".swift",),
    grammars=(GRAMMAR,),
    family="swift",
    constructors=("init",),
    testing=TEST_CLASS_FILES._replace(functions=r"\.test[^.]*$"),
    documenting=Documenting(exported=r"\b(?:public|open) "),
)
LANGUAGES = (SWIFT,)
