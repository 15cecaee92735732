"""A notebook's Python cells as one module, without IPython's magics and shell lines."""

from __future__ import annotations

import re

from cardinal.languages.notebook.cells import cells, source_lines
from cardinal.syntax.cutout import Cutout, Piece

# Cell magics whose body is still Python. That of `%%bash` or `%%sql` is not.
_CELL_MAGIC = re.compile(r"\s*%%(?!(?:time|timeit|capture|prun|debug)\b)")
_TIMED = re.compile(r"(?P<indent>[ \t]*)%(?:time|timeit|prun)(?: +-[nrp] ?\d+| +-\w+)* +")
_MAGIC = re.compile(
    r"(?P<kept>[ \t]*+(?:[\w.,()\[\] ]++= *)?)(?:%%?[A-Za-z]|!(?!=))"
    r"|(?P<indent>[ \t]*+)(?:\?|[\w.]++\?+$)"
)


def cut(path: str, text: str) -> Cutout:
    cutout = Cutout(text, "python")
    cutout.outlined = None
    cutout.prose = []
    for cell in cells(text):
        if cell.strings:
            cutout.prose.append((cell.strings[0][0], cell.strings[-1][1]))
        lines = source_lines(text, cell) if cell.is_python else []
        if lines and not _CELL_MAGIC.match(_code(lines[0])):
            _cut_cell(cutout, lines)
    return cutout


def _cut_cell(cutout: Cutout, lines: list[list[Piece]]) -> None:
    is_continued = False
    for line in lines:
        code = _code(line)
        magic = _MAGIC.match(code)
        if timed := _TIMED.match(code, 0, len(line[0].code)):
            cutout.glue(timed["indent"])
            cutout.copy(line[0].start + timed.end(), line[0].end)
            cutout.pieces += line[1:]
        elif magic and not is_continued:
            cutout.glue(magic["indent"] or "")
            cutout.copy(
                line[0].start, line[0].start + min(len(magic["kept"] or ""), len(line[0].code))
            )
            cutout.glue("None\n")
        elif not is_continued:
            cutout.pieces += line
        is_continued = (is_continued or bool(magic and not timed)) and code.endswith("\\\n")
    # The blank line keeps a cell's last comment from documenting the next one's definition.
    cutout.glue("\n\n")


def _code(line: list[Piece]) -> str:
    return "".join(piece.code for piece in line)
