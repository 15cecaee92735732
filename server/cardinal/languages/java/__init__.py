"""Java."""

from cardinal.languages.record import MARKED_EXPORTS, TEST_CLASS_FILES, Grammar, Language, Notation

GRAMMAR = Grammar("java", "tree_sitter_java:language", "cardinal.languages.java.definitions:RULES")
JAVA = Language(
    "java",
    endings=(".java",),
    grammars=(GRAMMAR,),
    notation=Notation(public=r"[^(]*\bpublic\b"),
    family="java",
    implicit_names=r"main$|(get|set|is)[A-Z]|toString|hashCode|(read|write)(Object|Re)|serialVersionUID",
    runtime="jvm",
    testing=TEST_CLASS_FILES,
    documenting=MARKED_EXPORTS,
)
LANGUAGES = (JAVA,)
