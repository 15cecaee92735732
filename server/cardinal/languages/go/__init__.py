"""Go."""

from cardinal.languages.record import Grammar, Language

GRAMMAR = Grammar("go", "tree_sitter_go:language", "cardinal.languages.go.definitions:RULES")
GO = Language(
    "go",
    endings=(".go",),
    grammars=(GRAMMAR,),
    aliases=("golang",),
    family="go",
    manifests=("go.mod", "go.work"),
)
LANGUAGES = (GO,)
