"""Lua."""

from cardinal.languages.record import DASH_COMMENT, QUOTED, Grammar, Language, Notation

GRAMMAR = Grammar("lua", "tree_sitter_lua:language", "cardinal.languages.lua.definitions:RULES")
LUA = Language(
    "lua",
    endings=(".lua",),
    interpreters=("lua", "luajit"),
    grammars=(GRAMMAR,),
    notation=Notation(
        rf"--\[(?P<level>=*+)\[.*?(?:\](?P=level)\]|\Z)|{DASH_COMMENT}",
        rf"\[(?P<depth>=*+)\[.*?(?:\](?P=depth)\]|\Z)|{QUOTED}",
        card_opener="--",
        public=r"(?!local\b)",
    ),
)
LANGUAGES = (LUA,)
