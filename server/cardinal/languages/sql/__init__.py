"""SQL."""

from cardinal.languages.record import Grammar, Language

GRAMMAR = Grammar("sql", "tree_sitter_sql:language", "cardinal.languages.sql.definitions:RULES")
SQL = Language(
    "sql",
    endings=(".sql",),
    grammars=(GRAMMAR,),
)
LANGUAGES = (SQL,)
