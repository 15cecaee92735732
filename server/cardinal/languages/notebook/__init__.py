"""Jupyter's notebooks."""

from cardinal.languages.python import PYTHON
from cardinal.languages.record import Language

LANGUAGES = (
    Language(
        "notebook",
        endings=(".ipynb",),
        aliases=("jupyter",),
        grammars=PYTHON.grammars,
        cut="cardinal.languages.notebook.cutter:cut",
        strip="cardinal.languages.notebook.cells:strip",
        cell_at="cardinal.languages.notebook.positions:cell_at",
        is_embedded=True,
        dialect_of="python",
        family="python",
        constructors=PYTHON.constructors,
    ),
)
