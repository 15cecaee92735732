"""JavaScript and TypeScript."""

from cardinal.languages.record import UNDECLARED_ARGUMENTS, Documenting, Grammar, Language, Notation

_RULES = "cardinal.languages.javascript.definitions:RULES"
_JAVASCRIPT = Grammar("javascript", "tree_sitter_javascript:language", _RULES)
_TYPESCRIPT = Grammar("typescript", "tree_sitter_typescript:language_typescript", _RULES)
_TSX = Grammar("tsx", "tree_sitter_typescript:language_tsx", _RULES)
_NOTATION = Notation(public=r"export|module\.exports", hidden="module")

JAVASCRIPT = Language(
    "javascript",
    endings=(".js", ".jsx", ".mjs", ".cjs"),
    interpreters=("node",),
    grammars=(_JAVASCRIPT, _TSX),
    parse="cardinal.languages.javascript.parsing:parse_javascript",
    notation=_NOTATION,
    family="javascript",
    implicit_names=r"default$|to(String|JSON)$|valueOf|ng[A-Z]|component(Did|Will)",
    # A tsconfig may extend a JSON file of any name.
    manifests=("*.json", "*.jsonc", ".babelrc", ".mocharc.yml", ".mocharc.yaml"),
    constructors=("constructor",),
    documenting=UNDECLARED_ARGUMENTS,
)
TYPESCRIPT = Language(
    "typescript",
    endings=(".ts", ".tsx", ".mts", ".cts"),
    grammars=(_TYPESCRIPT, _TSX),
    parse="cardinal.languages.javascript.parsing:parse_typescript",
    cut="cardinal.languages.angular.cutter:cut_inline",
    notation=_NOTATION,
    family="javascript",
    implicit_names=r"default$|to(String|JSON)$|valueOf|ng[A-Z]|component(Did|Will)",
    header_endings=(".d.ts",),
    constructors=("constructor",),
    documenting=Documenting(covers_overloads=True),
)


def component(name: str) -> Language:
    """The record of a language of scripts and markup, which has a folder of its name."""
    return Language(
        name,
        endings=(f".{name}",),
        grammars=(_JAVASCRIPT, _TYPESCRIPT, _TSX),
        cut=f"cardinal.languages.{name}.cutter:cut",
        is_embedded=True,
        notation=_NOTATION,
        family="javascript",
        implicit_names=r"default$|to(String|JSON)$|valueOf|ng[A-Z]|component(Did|Will)",
        constructors=("constructor",),
    )


LANGUAGES = (JAVASCRIPT, TYPESCRIPT)
