"""The sections of a Razor file's class, and the directives that fill them."""

from __future__ import annotations

import re

from cardinal.languages.razor.expressions import STATEMENTS
from cardinal.languages.razor.names import GLUE_NAMESPACE, class_name, is_component, is_imports_file
from cardinal.syntax import brackets
from cardinal.syntax.cutout import Cutout, Piece
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression

# This starts the spelling of a component's tag.
TAG = "_tag_"
# The glue base class, which stands for the code-behind and for what the imports files inject.
_SURROUNDINGS = "_Surroundings"
# Directives that name no code. `@page` is a route's.
_PLAIN = frozenset(
    {"page", "section", "addTagHelper", "removeTagHelper", "tagHelperPrefix", "preservewhitespace"}
    | {"typeparam", "rendermode"}
)
_TYPED = frozenset({"model", "inject", "using", "inherits", "implements", "layout", "attribute"})
_WORD = re.compile(r"\w*")


def _meaning(part: Expression) -> Expression | None:
    if part[0] == x.INHERITED:
        return x.within("razor", "inherited", part)
    if part[:2] != (x.SPECIAL, "global"):
        return None
    name = part[3]
    if name == _SURROUNDINGS:
        return x.within("razor", "surroundings")
    return x.within("razor", "component", name.removeprefix(TAG)) if name.startswith(TAG) else None


class Program:
    """`cutout.pieces` is the section being written, at first that of the markup."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.cutout = Cutout(text, "csharp")
        self.members: list[Piece] = []
        self.has_members = False
        self._markup = self.cutout.pieces
        self._usings: list[Piece] = []
        self._attributes: list[Piece] = []
        self._bases: list[Piece] = []
        self._fields: list[Piece] = []
        self._namespace = Piece(GLUE_NAMESPACE)

    def expression(self, start: int, end: int) -> None:
        self.cutout.wrap(";_=(", start, end, "\n);")

    def hole(self, at: int, end: int) -> None:
        """What `expression_end` found at an `@`."""
        word = _WORD.match(self.text, at + 1, end)
        if not self.text.startswith(("*", "@"), at + 1) and word and word[0] not in STATEMENTS:
            self.expression(at + 1, end)

    def directive(self, word: str, start: int) -> int:
        """Read a directive's line, and return where the text goes on. It is 0 for other words."""
        is_known = word in _PLAIN or word in _TYPED or word == "namespace"
        if not is_known or not self.text.startswith((" ", "\t", "\n"), start):
            return 0
        if word in _PLAIN:
            return start
        end = brackets.until(self.text, "\n", start)
        code = self.text[start:end].partition("@*")[0].rstrip("; \t")
        piece = Piece(code, start, start + len(code))
        if not code.strip():
            return start
        if word == "using":
            self._usings += [Piece("using"), piece, Piece(";\n")]
        elif word == "namespace":
            self._namespace = piece
        elif word == "attribute":
            self._attributes.append(piece)
        elif word in ("inherits", "implements"):
            self._bases += [piece, Piece(",")]
        elif word == "layout":
            spelling = Piece(
                TAG + code.strip().rpartition(".")[2], piece.end - len(code.strip()), piece.end
            )
            self._markup += [Piece(";new "), spelling, Piece("();")]
        else:
            self._fields += [piece, Piece(" Model;\n" if word == "model" else ";\n")]
        return piece.end

    def finish(self) -> Cutout:
        cutout = self.cutout
        # A plain view's class is of no use to a reader, and would be one `Index` among many.
        is_listed = self.has_members or is_component(self.path) or is_imports_file(self.path)
        cutout.pieces = [
            *self._usings,
            *(Piece("namespace "), self._namespace, Piece("{\n")),
            *self._attributes,
            Piece("\npublic class "),
            Piece(class_name(self.path), *((0, 0) if is_listed else ())),
            Piece(":"),
            *self._bases,
            Piece(_SURROUNDINGS + "{\n"),
            *self._fields,
            *self.members,
        ]
        cutout.outlined = len(cutout.pieces) if is_listed else 0
        cutout.pieces += [Piece("\nasync void _Render(){"), *self._markup, Piece("\n}}}")]
        cutout.use(x.within("razor", "preamble"), 0, 0, "include")
        cutout.mean(_meaning)
        return cutout
