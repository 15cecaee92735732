"""Kotlin."""

from cardinal.languages.record import TEST_CLASS_FILES, Documenting, Grammar, Language

GRAMMAR = Grammar(
    "kotlin", "tree_sitter_kotlin:language", "cardinal.languages.kotlin.definitions:RULES"
)
KOTLIN = Language(
    "kotlin",
    endings=(".kt", ".kts"),
    grammars=(GRAMMAR,),
    parse="cardinal.languages.kotlin.parsing:parse",
    family="kotlin",
    implicit_names=r"main$|toString|hashCode",
    runtime="jvm",
    constructors=("constructor",),
    testing=TEST_CLASS_FILES,
    documenting=Documenting(exported=r"^(?!.*\binternal )"),
)
LANGUAGES = (KOTLIN,)
