"""The files that differ between a git revision and the work tree.

`git diff` would run the filters that a repository configures, so this reads git's objects and
its index, and compares them with the files itself.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from cardinal.errors import UsageError
from cardinal.workspace.checkout import Checkout
from cardinal.workspace.git import GitError, decode_name, git, work_tree
from cardinal.workspace.paths import has_link, is_utf8

_SUBMODULE, _LINK = b"160000", b"120000"
# Should git ever print this otherwise, no file counts as untouched, and each is compared.
_STAGED = re.compile(
    rb"(?P<tag>\S) \d+ (?P<id>\w+) \d\t(?P<path>[^\0]*)\0"
    rb"(?:  ctime: (?P<ctime>\S+)\n  mtime: (?P<mtime>\S+)\n(?:  .*\n)*?  size: (?P<size>\d+))?"
)
_SPARSE = b"S"


class _Blob(NamedTuple):
    mode: bytes
    id: bytes


def former_contents(
    root: Path, revision: str, unsaved: Collection[str] = ()
) -> dict[str, bytes | None]:
    """For each file below `root` that may have changed, its bytes at `revision`, or None.

    A file that was only touched may be among them. So are the `unsaved` ones that git knows.
    """
    if work_tree(root) is None:
        raise GitError(f"{root} is not under git, so there is no change to look at.")
    found = _compare(root, _commit(root, revision), unsaved)
    # No index holds a file whose name is not text, and no answer could name it.
    return {path: content for path, content in found.items() if is_utf8(path)}


def git_folder(root: Path) -> Path:
    return Checkout(work_tree(root) or root).git_folder


def _commit(root: Path, revision: str) -> str | None:
    """None stands for the empty tree, before the first commit."""
    base, dots, tip = [*re.split(r"(\.\.\.?)", revision, maxsplit=1), "", ""][:3]
    if not revision or "\0" in revision:
        raise UsageError("The revision is empty. Give one such as HEAD, main or main...")
    if tip and _resolve(root, tip) != _resolve(root, "HEAD"):
        raise UsageError(f"A change ends at the work tree. Check out {tip}, then give {base}{dots}")
    commit = _resolve(root, base or "HEAD")
    if commit is None and revision != "HEAD":
        raise UsageError(f"git knows no revision {base or 'HEAD'} here. Fetch it, or name another.")
    if commit and dots == "...":
        try:
            return git(root, "merge-base", commit, "HEAD").decode().strip()
        except GitError:
            raise GitError(f"{base} and HEAD share no commit. Fetch more history.") from None
    return commit


def _resolve(root: Path, name: str) -> str | None:
    # Unlike `rev-parse`, this takes the name as data and tells a missing one from a failure.
    request = name.replace("\n", " ").encode("utf-8", "replace") + b"^{commit}\n"
    answer = git(root, "cat-file", "--batch-check=%(objectname)", stdin=request).split()
    return answer[0].decode() if len(answer) == 1 else None


def _compare(root: Path, commit: str | None, unsaved: Collection[str]) -> dict[str, bytes | None]:
    before = _tree(root, commit) if commit else {}
    untouched = _staged(root)
    others = _paths(git(root, "ls-files", "-z", "--others", "--exclude-standard"))
    found: dict[str, bytes | None] = {
        path: None
        for path in (*untouched, *others)
        if path not in before and os.path.isfile(root / path) and not has_link(root, path)
    }
    differing = {}
    for path, blob in before.items():
        if blob.mode == _SUBMODULE:
            found |= _in_submodule(root, path, blob.id.decode(), unsaved)
        elif blob.mode != _LINK and (untouched.get(path) != blob.id or path in unsaved):
            differing[path] = blob.id
    return found | _contents(root, differing)


def _in_submodule(
    root: Path, folder: str, commit: str, unsaved: Collection[str]
) -> dict[str, bytes | None]:
    if has_link(root, folder) or not os.path.exists(root / folder / ".git"):
        return {}
    inside = [path.removeprefix(f"{folder}/") for path in unsaved if path.startswith(f"{folder}/")]
    # If it lacks the recorded commit, everything in it counts as new.
    found = _compare(root / folder, _resolve(root / folder, commit), inside)
    return {f"{folder}/{path}": content for path, content in found.items()}


def _tree(root: Path, commit: str) -> dict[str, _Blob]:
    tree = {}
    for row in git(root, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
        about, _, path = row.partition(b"\t")
        mode, _, blob_id = about.split()
        tree[decode_name(path)] = _Blob(mode, blob_id)
    return tree


def _staged(root: Path) -> dict[str, bytes | None]:
    """Each file in git's index, with its blob if the file has not been touched since."""
    written = 0
    with contextlib.suppress(OSError):
        written = (git_folder(root) / "index").stat().st_mtime_ns
    staged = {}
    for entry in _STAGED.finditer(git(root, "ls-files", "-z", "--stage", "-t", "--debug")):
        path = decode_name(entry["path"])
        is_same = entry["tag"] == _SPARSE or _is_untouched(f"{root}/{path}", entry, written)
        staged[path] = entry["id"] if is_same else None
    return staged


def _is_untouched(file: str, entry: re.Match[bytes], index_written: int) -> bool:
    try:
        status = os.lstat(file)
    except OSError:
        return False
    return (
        entry["size"] == b"%d" % status.st_size
        and entry["ctime"] == b"%d:%d" % divmod(status.st_ctime_ns, 10**9)
        and entry["mtime"] == b"%d:%d" % divmod(status.st_mtime_ns, 10**9)
        # A save in the same instant as the index's would leave no trace in the times.
        and status.st_mtime_ns < index_written
    )


def _contents(root: Path, blobs: Mapping[str, bytes]) -> dict[str, bytes | None]:
    """None for a blob that a partial clone lacks."""
    request = b"".join(blob_id + b"\n" for blob_id in blobs.values())
    output = git(root, "cat-file", "--batch", stdin=request) if blobs else b""
    contents: dict[str, bytes | None] = {}
    at = 0
    for path in blobs:
        start = output.index(b"\n", at) + 1
        size = output[at:start].split()[-1]
        contents[path] = output[start : start + int(size)] if size.isdigit() else None
        at = start + int(size) + 1 if size.isdigit() else start
    return contents


def _paths(listing: bytes) -> Iterable[str]:
    return map(decode_name, listing.split(b"\0")[:-1])
