"""Elixir."""

from cardinal.languages.record import (
    HASH_COMMENT,
    QUOTED,
    TRIPLE_QUOTED,
    Grammar,
    Language,
    Notation,
)

GRAMMAR = Grammar(
    "elixir", "tree_sitter_elixir:language", "cardinal.languages.elixir.definitions:RULES"
)
ELIXIR = Language(
    "elixir",
    endings=(".ex", ".exs"),
    interpreters=("elixir",),
    grammars=(GRAMMAR,),
    notation=Notation(HASH_COMMENT, f"{TRIPLE_QUOTED}|{QUOTED}", card_opener="#"),
)
LANGUAGES = (ELIXIR,)
