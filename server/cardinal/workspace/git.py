"""Run git without letting the repository's own configuration run anything."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from cardinal.errors import CardinalError

_TIMEOUT_SECONDS = 60
_HARDENING = (
    *("--no-pager", "--no-optional-locks", "--literal-pathspecs"),
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    # A partial clone would fetch missing objects, through a transport that its config names.
    *("-c", "protocol.allow=never"),
)
# Set inside hooks, where they would point git at another repository than `folder`'s.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


class GitError(CardinalError):
    """git is missing, or refused the command."""


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Return the output of a git command that reads objects or the index.

    `diff` and `status` on the work tree run the clean filters that a repository configures, so
    compare `cat-file`'s output with the files instead.
    """
    env = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    env.update(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="", GIT_TERMINAL_PROMPT="0")
    program = _find_git()
    if program is None:
        raise GitError("git is not on the PATH. Install it and try again.")
    try:
        done = subprocess.run(
            [program, *_HARDENING, "-C", str(folder), *arguments],
            input=stdin,
            capture_output=True,
            env=env,
            timeout=_TIMEOUT_SECONDS,
            # On Windows, a process without a console would flash one up.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git could not run: {error}") from error
    if done.returncode != 0:
        detail = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
        raise GitError(f"git {arguments[0]} failed: {detail}")
    return done.stdout


def decode_name(output: bytes) -> str:
    """git keeps names as bytes. On Windows, `os.fsdecode` would raise for any that is not UTF-8."""
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")


def work_tree(folder: Path) -> Path | None:
    """The nearest folder at or above `folder` that is a git checkout."""
    return next((top for top in (folder, *folder.parents) if os.path.exists(top / ".git")), None)


def _find_git() -> str | None:
    # Relative PATH entries would resolve inside the workspace.
    name = "git.exe" if os.name == "nt" else "git"
    programs = (os.path.join(entry, name) for entry in os.get_exec_path() if os.path.isabs(entry))
    return next((p for p in programs if os.path.isfile(p) and os.access(p, os.X_OK)), None)
