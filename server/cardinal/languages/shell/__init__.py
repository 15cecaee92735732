"""Shell scripts."""

from cardinal.languages.record import SCRIPT_NOTATION, Grammar, Language

GRAMMAR = Grammar(
    "shell", "tree_sitter_bash:language", "cardinal.languages.shell.definitions:RULES"
)
SHELL = Language(
    "shell",
    endings=(".sh", ".bash", ".zsh", ".ksh"),
    grammars=(GRAMMAR,),
    notation=SCRIPT_NOTATION,
    file_names=(".bashrc", ".bash_profile", ".zshrc", ".profile"),
    interpreters=("sh", "bash", "dash", "ksh", "zsh"),
)
LANGUAGES = (SHELL,)
