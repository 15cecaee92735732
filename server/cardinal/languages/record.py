"""What a language's folder says about it. Records are plain data, so that listing them is cheap.

A hook is named as `module:function`, and is imported when it is first needed. A pattern is the text
of a regular expression.
"""

from __future__ import annotations

import re
from typing import NamedTuple


class Grammar(NamedTuple):
    """A tree-sitter grammar."""

    name: str
    # Its wheel's module, and the function there that returns it.
    loader: str
    # The `DefinitionRules` that find definitions in its trees.
    rules: str


class Claim(NamedTuple):
    """An ending that belongs to another language or to none, unless the text shows this mark."""

    ending: str
    mark: str
    # Found in the path, if that must fit too.
    path: str = ""


class Testing(NamedTuple):
    """What tests look like, beyond the conventions of all languages, such as a `tests` folder."""

    # Found in the name of a file of tests, wherever it lies.
    files: str = ""
    # Files that the runner loads for every test below their folder.
    setup_files: tuple[str, ...] = ()
    # Found in a test's qualified name, where the runner goes by names. Elsewhere a test is a
    # definition of the kind `test`, or anything in a file of tests.
    functions: str = ""
    # False if the runner takes only files that are named as tests, or define some.
    runs_any_file: bool = True
    # Matches as much of a qualified name as the runner can select, if that is not all of it.
    selectable: str = ""

    def names_file(self, name: str) -> bool:
        return bool(self.files and re.search(self.files, name))


# `CartTest.java`, where a file is named for its class.
TEST_CLASS_FILES = Testing(files=r"[a-z0-9](Tests?|Spec|IT)\.\w+$")


# Pieces of a `Notation`. In them `.` also matches a line end, and `^` and `$` match on every line.
BLOCK_COMMENT = r"/\*.*?\*/"
SLASH_COMMENT = r"//[^\n]*"
HASH_COMMENT = r"(?<!\S)#[^\n]*"
DASH_COMMENT = r"--[^\n]*"
QUOTED = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
TRIPLE_QUOTED = r"""\"{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}"""
_TEMPLATE = r"`(?:\\.|[^`\\])*+`"
_HEREDOC = r"""<<[-~]?['"]?(?P<tag>[A-Za-z_]\w*)\b.*?\n[ \t]*(?P=tag)$"""


class Notation(NamedTuple):
    """How comments and strings are written, for cards and for code that does not parse."""

    # Patterns that match one whole comment, and one whole string.
    comment: str = f"{BLOCK_COMMENT}|{SLASH_COMMENT}"
    string: str = f"{TRIPLE_QUOTED}|{QUOTED}|{_TEMPLATE}"
    # Whether those hold only in its scripts, with tags and `<!-- -->` around them.
    has_tags: bool = False
    # False if the grammar loses track of strings, as one for a language of many dialects does.
    has_sound_grammar: bool = True
    # What opens a drafted card: `/*`, `//`, `#` or `--`.
    card_opener: str = "/*"
    # Whether a blank line must keep a card out of the documentation below it.
    sets_cards_off: bool = False
    # Matches the head of a declaration that other files may use, where the outline has none.
    public: str = r"(?![^(]*\b(?:private|fileprivate|protected)\b)"
    # What a catalog of cards calls the visibility of any other declaration.
    hidden: str = "private"


SCRIPT_NOTATION = Notation(HASH_COMMENT, f"{TRIPLE_QUOTED}|{_HEREDOC}|{QUOTED}", card_opener="#")
STYLE_NOTATION = Notation(f"{BLOCK_COMMENT}|(?<!:){SLASH_COMMENT}", QUOTED)
MARKUP_NOTATION = Notation(has_tags=True, public="export")
ANY_NOTATION = Notation(
    rf"(?<!\S)(?:{BLOCK_COMMENT}|{SLASH_COMMENT}|--(?=\s|llmnav)[^\n]*)|{HASH_COMMENT}|<!--.*?-->",
    f"{TRIPLE_QUOTED}|{QUOTED}",
)


# Parameters that a signature does not name: variadic or destructured.
OPEN_ENDED = r"\*\*?\w+ ?[,):]|\.\.\.|[(,] ?[{\[]|\(props\b"


class Documenting(NamedTuple):
    """How definitions are documented."""

    # Found in the signature of what a package offers to others, if it is not all that is public.
    exported: str = ""
    # Found in a signature that may lack a parameter which its doc comment describes.
    open_ended: str = OPEN_ENDED
    # Whether a declaration in another file shares a definition's doc comment.
    has_prototypes: bool = False
    # Whether one overload's comment may speak for all of them.
    covers_overloads: bool = False
    # Whether a string that opens a block documents it.
    has_docstrings: bool = False


# Where only what is marked leaves its package, and every parameter has a name.
MARKED_EXPORTS = Documenting(exported=r"\b(?:public|protected) ", open_ended="")
# Where a function may read its arguments without declaring them.
UNDECLARED_ARGUMENTS = Documenting(open_ended=rf"{OPEN_ENDED}|\(\)")


class Language(NamedTuple):
    name: str
    # In lower case and with their dot. The longest that fits a file wins, as `.blade.php` does.
    endings: tuple[str, ...] = ()
    # Whole names, in lower case. They win over endings.
    file_names: tuple[str, ...] = ()
    # Programs on a `#!` line, without a version.
    interpreters: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()
    # What else `lang:` accepts. It also accepts any ending.
    aliases: tuple[str, ...] = ()

    # The grammars that may parse it, the usual one first. Code is what has a grammar.
    grammars: tuple[Grammar, ...] = ()
    # A hook `(path, source: bytes) -> (grammar's name, Tree)`, to choose among the grammars or to
    # prepare the source for one. Every node must keep its position in the file.
    parse: str = ""
    # A hook `(path, text) -> Cutout | None` for code that lies within other text, as in a template.
    # With None the file is parsed as it is.
    cut: str = ""
    # Whether such other text is what the file is made of.
    is_embedded: bool = False
    # Whether it is markup that a handler renders. Those do not raise the threshold for core.
    is_template: bool = False
    # The language that it extends, whose `lang:` finds it too.
    dialect_of: str = ""
    # A hook `(text) -> text` that leaves only what may be indexed, at the same lines and columns.
    strip: str = ""
    # For a notebook, a hook `(text, line, column) -> CellPosition | None`.
    cell_at: str = ""
    # For a document, a hook `(lines) -> Outline` that splits it into sections.
    sections: str = ""
    notation: Notation = Notation()
    # What opens and closes code, where all text outside them is output.
    code_tags: tuple[str, ...] = ()

    # Languages that import one another form a family, which has dependents. Its name is that of the
    # folder with its `links` and `resolver`. Embedded code has the family of its host language.
    family: str = ""
    # Families on one runtime can call each other.
    runtime: str = ""
    # Whether every language can call it, through a foreign function interface.
    is_called_by_all: bool = False
    # Whether it can name files but never code, as a style sheet can.
    names_no_code: bool = False
    # The files that the family's `read_manifest` gets: whole names, or endings as `*.csproj`.
    manifests: tuple[str, ...] = ()
    # Endings of files that only declare what other files implement.
    header_endings: tuple[str, ...] = ()
    # Whether a folder is one module, whatever its files, as a Go package is.
    has_folder_modules: bool = False
    # Whether `(a,)` is a tuple, and so differs from `(a)`.
    has_comma_tuples: bool = False
    # Methods that a call of their class runs. One that has its class's name always counts.
    constructors: tuple[str, ...] = ()
    # Matches the names of definitions that the language or its libraries call unasked.
    implicit_names: str = ""
    # Whether a type satisfies an interface by its public methods, without naming it.
    has_implicit_interfaces: bool = False
    # Whether any file can add to a library's class. The project's own are named as their files are.
    has_open_classes: bool = False
    testing: Testing = Testing()
    documenting: Documenting = Documenting()

    @property
    def is_markup(self) -> bool:
        return self.is_embedded or self.notation.has_tags


def template(name: str, host: Language, cut: str, *endings: str) -> Language:
    """The record of a template language whose code is that of `host`."""
    return Language(
        name,
        endings,
        grammars=host.grammars[:1],
        cut=f"cardinal.languages.{cut}",
        is_embedded=True,
        is_template=True,
        notation=ANY_NOTATION,
        family=host.family,
    )
