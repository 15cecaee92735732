"""Rust."""

from cardinal.languages.record import Grammar, Language

GRAMMAR = Grammar("rust", "tree_sitter_rust:language", "cardinal.languages.rust.definitions:RULES")
RUST = Language(
    "rust",
    endings=(".rs",),
    grammars=(GRAMMAR,),
    parse="cardinal.languages.rust.parsing:parse",
    family="rust",
    manifests=("Cargo.toml",),
)
LANGUAGES = (RUST,)
