"""What a Razor file's name says."""

from __future__ import annotations

import posixpath
import re

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.keys import TEMPLATE

COMPONENT_ENDING, VIEW_ENDING = ".razor", ".cshtml"
# Stands for the namespace that only the file's project can tell.
GLUE_NAMESPACE = "_Razor"
# Their directives hold for the files of the same ending in their folder and below it.
_IMPORTS_FILES = {COMPONENT_ENDING: "_Imports.razor", VIEW_ENDING: "_ViewImports.cshtml"}


def is_razor(path: str) -> bool:
    return path.endswith((COMPONENT_ENDING, VIEW_ENDING))


def is_component(path: str) -> bool:
    return path.endswith(COMPONENT_ENDING)


def imports_file_name(path: str) -> str:
    return _IMPORTS_FILES[COMPONENT_ENDING if is_component(path) else VIEW_ENDING]


def is_imports_file(path: str) -> bool:
    return path.rpartition("/")[2] == imports_file_name(path)


def class_name(path: str) -> str:
    return re.sub(r"\W|^(?=\d)|^$", "_", path.rpartition("/")[2].rpartition(".")[0])


def view_key(path: str, name: str, folder: str | None = None) -> Expression:
    """The view that `name` means in a controller's `folder`, or else in the view at `path`."""
    name = name.removesuffix(VIEW_ENDING)
    if name.startswith(("~", "/")):
        return x.key(TEMPLATE, _below_root(name))
    parts = _below_root(path).split("/")[:-1] if folder is None else [folder]
    folders = ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
    names = (posixpath.normpath(posixpath.join(each, name)) for each in (*folders, "Shared"))
    return x.first(*(x.key(TEMPLATE, each) for each in dict.fromkeys(names)))


def view_component(name: str) -> Expression:
    return x.within("razor", "class", (f"{name}ViewComponent", name))


def _below_root(path: str) -> str:
    return re.split(r"(?:^|/)(?:Views|Pages)/", path)[-1]
