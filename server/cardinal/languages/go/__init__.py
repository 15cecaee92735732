"""Go."""

from cardinal.languages.record import QUOTED, Grammar, Language, Notation

GRAMMAR = Grammar("go", "tree_sitter_go:language", "cardinal.languages.go.definitions:RULES")
GO = Language(
    "go",
    endings=(".go",),
    grammars=(GRAMMAR,),
    notation=Notation(
        string=f"{QUOTED}|`[^`]*`", card_opener="//", sets_cards_off=True, public="[A-Z]"
    ),
    has_folder_modules=True,
    aliases=("golang",),
    family="go",
    implicit_names=r"(init|main)$",
    has_implicit_interfaces=True,
    manifests=("go.mod", "go.work"),
)
LANGUAGES = (GO,)
