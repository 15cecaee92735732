"""Configuration, markup and style sheets, which are searched as plain text."""

from cardinal.languages.record import MARKUP_NOTATION, SCRIPT_NOTATION, STYLE_NOTATION, Language

LANGUAGES = (
    Language(
        "css",
        endings=(".css", ".scss", ".sass", ".less"),
        notation=STYLE_NOTATION,
        names_no_code=True,
    ),
    Language("html", endings=(".html", ".htm"), notation=MARKUP_NOTATION),
    Language("json", endings=(".json", ".jsonc", ".json5")),
    Language("toml", endings=(".toml",), notation=SCRIPT_NOTATION),
    Language(
        "xml", endings=(".xml", ".xsd", ".csproj", ".props", ".targets"), notation=MARKUP_NOTATION
    ),
    Language("yaml", endings=(".yaml", ".yml"), notation=SCRIPT_NOTATION),
)
