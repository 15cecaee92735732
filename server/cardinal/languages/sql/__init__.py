"""SQL."""

from cardinal.languages.record import BLOCK_COMMENT, DASH_COMMENT, Grammar, Language, Notation

GRAMMAR = Grammar("sql", "tree_sitter_sql:language", "cardinal.languages.sql.definitions:RULES")
SQL = Language(
    "sql",
    endings=(".sql",),
    grammars=(GRAMMAR,),
    notation=Notation(
        rf"{BLOCK_COMMENT}|{DASH_COMMENT}|^[ \t]*#[^\n]*",
        # A backslash escapes a quote in MySQL alone, so it counts only with more text on the line.
        r"""'(?:\\'(?=\w)|[^'])*+'|"[^"\n]*"|`[^`\n]*`""",
        has_sound_grammar=False,
        card_opener="--",
    ),
)
LANGUAGES = (SQL,)
