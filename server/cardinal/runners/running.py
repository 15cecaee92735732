"""Run a command. Only the command line does, and only when it is told to."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from pathlib import Path

from cardinal.errors import CardinalError
from cardinal.runners.commands import RunnerCommand

_STDERR = 2
_WINDOWS_ENDINGS = (".exe", ".cmd", ".bat")
# Windows hands a batch file's arguments to cmd.exe, where no quoting makes these text.
_READ_BY_CMD = re.compile(r'[&|<>^%!"\r\n]')


def run_command(root: Path, command: RunnerCommand, to_stderr: bool = False) -> int:
    """Returns its exit status. With `to_stderr`, it leaves stdout alone."""
    folder = root / command.folder
    name, *arguments = command.arguments
    program = _program_at(folder / name) if "/" in name else shutil.which(name)
    if program is None:
        raise CardinalError(f"Cannot find {name}. Install it, or put it on the PATH.")
    if program.lower().endswith((".bat", ".cmd")) and _READ_BY_CMD.search(" ".join(arguments)):
        raise CardinalError(f"{name} is a batch file, which would misread these arguments.")
    try:
        return subprocess.call(
            [os.path.abspath(program), *arguments],
            cwd=folder,
            env=os.environ | dict(command.environment),
            # A runner that has a terminal to read from may watch for changes, and never end.
            stdin=subprocess.DEVNULL,
            stdout=_STDERR if to_stderr else None,
        )
    except OSError as error:
        raise CardinalError(f"Cannot start {name}: {error.strerror}.") from error


def _program_at(path: Path) -> str | None:
    """npm puts a shell script and a `.cmd` side by side, and Windows can start only the second."""
    endings = [""]
    if os.name == "nt" and path.suffix.lower() not in _WINDOWS_ENDINGS:
        endings = list(_WINDOWS_ENDINGS)
    return next(filter(None, (shutil.which(f"{path}{ending}") for ending in endings)), None)
