"""Python."""

from cardinal.languages.record import SCRIPT_NOTATION, Documenting, Grammar, Language, Testing

GRAMMAR = Grammar(
    "python", "tree_sitter_python:language", "cardinal.languages.python.definitions:RULES"
)
PYTHON = Language(
    "python",
    endings=(".py", ".pyi", ".pyw"),
    grammars=(GRAMMAR,),
    notation=SCRIPT_NOTATION,
    interpreters=("python",),
    family="python",
    has_comma_tuples=True,
    manifests=("pyproject.toml", "setup.cfg"),
    header_endings=(".pyi",),
    implicit_names=r"_\w*[a-z]_$|get_id$|is_(authenticated|active|anonymous)$",
    constructors=("__init__", "__new__", "__post_init__"),
    testing=Testing(
        files=r"^tests?\.py$",
        setup_files=("conftest.py",),
        functions=r"(^|\.)test(_|[A-Z])[^.]*$",
        selectable=r"(?:[^.]*\.)*?test[^.]*|[^.]*Test[^.]*",
    ),
    documenting=Documenting(covers_overloads=True, has_docstrings=True),
)
LANGUAGES = (PYTHON,)
