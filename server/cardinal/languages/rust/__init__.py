"""Rust."""

from cardinal.languages.record import Documenting, Grammar, Language, Notation

GRAMMAR = Grammar("rust", "tree_sitter_rust:language", "cardinal.languages.rust.definitions:RULES")
RUST = Language(
    "rust",
    endings=(".rs",),
    grammars=(GRAMMAR,),
    notation=Notation(card_opener="//", public=r"pub\s"),
    parse="cardinal.languages.rust.parsing:parse",
    family="rust",
    has_comma_tuples=True,
    is_called_by_all=True,
    implicit_names=r"main$",
    manifests=("Cargo.toml",),
    documenting=Documenting(exported=r"^pub "),
)
LANGUAGES = (RUST,)
