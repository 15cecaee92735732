"""Ask git whether a name was once part of the project's code."""

from __future__ import annotations

from pathlib import Path

from cardinal.languages import CODE_LANGUAGES, language_of
from cardinal.workspace.git import GitError, git, work_tree
from cardinal.workspace.roles import role_of

# How many commits back to look. Reading every commit's diff would take minutes.
_DISTANCES = (0, 1, 4, 16, 64, 256)


def former_names(root: Path, names: set[str]) -> set[str]:
    """Those of `names` that source files held at some earlier commit. None without git."""
    if not names or work_tree(root) is None:
        return set()
    try:
        commits = git(root, "rev-list", "--first-parent", f"-{_DISTANCES[-1] + 1}", "HEAD").split()
        chosen = {commits[min(distance, len(commits) - 1)].decode() for distance in _DISTANCES}
        options = ("--no-textconv", "--no-color", "--no-line-number", "--no-column", "-IFwoz")
        output = git(root, "grep", *options, "-f", "-", *chosen, stdin="\n".join(names).encode())
    except GitError:
        # git also fails when nothing matches.
        return set()
    found = set()
    for line in output.decode(errors="replace").split("\n"):
        path, _, name = line.partition(":")[2].partition("\0")
        if language_of(path) in CODE_LANGUAGES and role_of(path) == "source":
            found.add(name)
    return found
