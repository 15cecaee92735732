"""Shell scripts."""

from cardinal.languages.record import Grammar, Language

GRAMMAR = Grammar(
    "shell", "tree_sitter_bash:language", "cardinal.languages.shell.definitions:RULES"
)
SHELL = Language(
    "shell",
    endings=(".sh", ".bash", ".zsh", ".ksh"),
    grammars=(GRAMMAR,),
    file_names=(".bashrc", ".bash_profile", ".zshrc", ".profile"),
    interpreters=("sh", "bash", "dash", "ksh", "zsh"),
)
LANGUAGES = (SHELL,)
