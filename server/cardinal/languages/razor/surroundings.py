"""What a Razor file's place in its project gives it."""

from __future__ import annotations

from cardinal.languages.csharp.keys import PROJECTS
from cardinal.languages.razor.names import imports_file_name
from cardinal.linking.paths import folder_of, join, upward
from cardinal.linking.project import Project
from cardinal.syntax.links.packages import enclosing


def imports_files(project: Project, path: str) -> list[str]:
    """Those whose directives hold for the file, nearest first."""
    found = (join(folder, imports_file_name(path)) for folder in upward(folder_of(path)))
    return [each for each in found if each != path and project.exists(each)]


def folder_namespace(project: Project, path: str) -> str:
    """The namespace that an `@namespace` gives the file, or else its project's name and folders."""
    if declared := project.trait(path, "namespace"):
        return str(declared)
    roots = {folder_of(each): each for each in project.providers(PROJECTS)}
    for folder in upward(folder_of(path)):
        root = project.trait(join(folder, imports_file_name(path)), "namespace")
        if not root and folder in roots:
            named = roots[folder].rpartition("/")[2].rpartition(".")[0].replace("-", "_")
            root = project.trait(roots[folder], "namespace") or named
        if root:
            below = folder_of(path).removeprefix(folder).split("/")
            return ".".join([root, *filter(None, below)])
    return ""


def implied_usings(project: Project, path: str) -> list[str]:
    """The usings of its imports files, and the namespaces around it as if they were usings."""
    around = [f"|{each}" for each in enclosing(folder_namespace(project, path))[:-1]]
    files = imports_files(project, path)
    return around + [each for file in files for each in project.trait(file, "usings", ())]
