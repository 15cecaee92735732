"""Read the key and the text on a line of a translation file, in any of the usual formats."""

from __future__ import annotations

import re
from collections.abc import Sequence

_KEYED = re.compile(r"""\s*+(?:"((?:[^"\\]|\\.)++)"|'([^']++)'|([\w.-]++))\s*+(?:=>|[:=])(.*)""")
_NAMED_ELEMENT = re.compile(r"""<\w[^<>]*?\b(?:name|id)="([^"]++)\"""")
_GETTEXT = re.compile(r'(?:msgstr\S*+ |msgid\S*+ )?"(.*)"\s*+')
_LOCALE = re.compile(r"[a-z]{2,3}([-_]\w+)?")
_ENTRY_LINES = 8


def text_on(line: str) -> str:
    """What follows the key. It need not be in quotes."""
    keyed = _KEYED.match(line)
    return (keyed[4] if keyed else line).strip()


def keys_at(catalog: str, lines: Sequence[str], number: int) -> list[str]:
    """The spellings by which code may ask for the text on this line, the fullest first."""
    above = lines[max(0, number - _ENTRY_LINES) : number]
    if _GETTEXT.fullmatch(above[-1]):
        opening = max((at for at, line in enumerate(above) if line.startswith("msgid ")), default=0)
        pieces = (_GETTEXT.fullmatch(line) for line in above[opening : opening + 2])
        return [piece[1] for piece in pieces if piece and piece[1]][:1]
    if above[-1].lstrip().startswith("<"):
        return [found[1] for line in reversed(above) if (found := _NAMED_ELEMENT.search(line))][:1]
    path: list[str] = []
    indent = len(above[-1]) + 1
    for line in reversed(lines[:number]):
        own_indent = len(line) - len(line.lstrip())
        if own_indent < indent and (keyed := _KEYED.match(line)):
            path.insert(0, keyed[1] or keyed[2] or keyed[3])
            indent = own_indent
            if not indent:
                break
    # Rails keeps all keys below the locale, which the file or its folder names too.
    *names, ending = re.split(r"[/.]", "/".join(catalog.split("/")[-2:]))
    if ending == "yml" and len(path) > 1 and _LOCALE.fullmatch(path[0]) and path[0] in names:
        del path[0]
    # Plural forms stand below the key that the code names.
    if len(path) > 1 and path[-1] in ("zero", "one", "two", "few", "many", "other", "message"):
        path.pop()
    return [".".join(path[at:]) for at in range(len(path))]
