"""Configuration, markup and style sheets, which are searched as plain text."""

from cardinal.languages.record import Language

LANGUAGES = (
    Language("css", endings=(".css", ".scss", ".sass", ".less")),
    Language("html", endings=(".html", ".htm")),
    Language("json", endings=(".json", ".jsonc", ".json5")),
    Language("toml", endings=(".toml",)),
    Language("xml", endings=(".xml", ".xsd", ".csproj", ".props", ".targets")),
    Language("yaml", endings=(".yaml", ".yml")),
)
