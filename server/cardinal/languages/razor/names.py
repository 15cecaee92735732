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
_ROOT = re.compile(r"(?<![^/])(?:Areas|Views|Pages)/")
_AREA = re.compile(r"(?<![^/])Areas/[^/]+/")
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


def view_name(path: str) -> str:
    """A view's key: its path from its `Areas`, `Views` or `Pages` folder on, without the ending."""
    root = _ROOT.search(path)
    return path[root.start() if root else 0 :].removesuffix(VIEW_ENDING)


def view_key(path: str, name: str, controller: str | None = None) -> Expression:
    """The view that `name` means in a controller at `path`, or else in the view or page there."""
    name = name.removesuffix(VIEW_ENDING)
    if name.startswith(("~", "/")):
        return x.key(TEMPLATE, view_name(name.lstrip("~/")))
    areas = [found[0], ""] if (found := _AREA.search(path)) else [""]
    if controller is not None:
        folders = [f"{areas[0]}Views/{controller}"]
    else:
        parts = view_name(path).split("/")[:-1]
        # A page also looks in the folders above it.
        depths = range(len(parts), parts.index("Pages"), -1) if "Pages" in parts else [len(parts)]
        folders = ["/".join(parts[:depth]) for depth in depths]
    roots = ("Pages", "Views") if "Pages" in folders[0].split("/") else ("Views", "Pages")
    folders += [f"{area}{root}/Shared" for area in areas for root in roots]
    names = (posixpath.normpath(posixpath.join(each, name)) for each in folders)
    return x.first(*(x.key(TEMPLATE, each) for each in dict.fromkeys(names)))


def view_component(name: str) -> Expression:
    return x.within("razor", "class", (f"{name}ViewComponent", name))
