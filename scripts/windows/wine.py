"""A Wine prefix of our own, and the programs that run in it."""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from scripts.checkout import TOOLS

FOLDER = TOOLS / "windows"
PREFIX = FOLDER / "prefix"
DRIVE = PREFIX / "drive_c"
# Every test's files and index lie in this profile, so each meets a space and an accent.
USER = "Zoë Test"
PROFILE = DRIVE / "users" / USER
PYTHON = r"C:\venv\Scripts\python.exe"

_OVERRIDES = (
    # No dialogs for .NET, a browser or a crash, and no entries in the desktop's menu.
    "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d",
    # Each `stat` would ask this service for the volume's number, and take several times as long.
    "mountmgr.sys=d",
    # Microsoft's C runtime, once it has been put in.
    "ucrtbase=n,b",
)
# Nothing else of this machine's environment goes in: its paths would mean nothing there.
ENV = {
    "PATH": os.environ["PATH"],
    "HOME": str(FOLDER),
    "USER": USER,
    "LANG": "C.UTF-8",
    "WINEPREFIX": str(PREFIX),
    "WINEARCH": "win64",
    "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
    "WINEPATH": r"C:\venv\Scripts;C:\git",
    "WINEDLLOVERRIDES": ";".join(_OVERRIDES),
    # Asked for a link, Wine makes none and reports success. Windows refuses, and the hub copies.
    "HF_HUB_DISABLE_SYMLINKS": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "PYTHONUNBUFFERED": "1",
}


def run_quietly(*command: str, check: bool = True) -> None:
    """Wine's services inherit the first program's output, and would hold a pipe open for ever."""
    nothing = subprocess.DEVNULL
    subprocess.run(command, env=ENV, stdin=nothing, stdout=nothing, stderr=nothing, check=check)


def run(*command: str, cwd: Path = DRIVE) -> int:
    """Run a Windows program and show its output. Python starts only with pipes on all streams."""
    pipe = subprocess.PIPE
    options = {"stdin": pipe, "stdout": pipe, "stderr": subprocess.STDOUT, "bufsize": 0}
    with subprocess.Popen(["wine", *command], cwd=cwd, env=ENV, **options) as process:  # type: ignore[call-overload]
        process.stdin.close()
        while output := process.stdout.read(65536):
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return int(process.returncode)


@contextlib.contextmanager
def running() -> Iterator[None]:
    """Keep Wine up, and afterwards end this prefix's processes and no others."""
    PREFIX.mkdir(parents=True, exist_ok=True)
    stop()
    run_quietly("wineserver", "--persistent")
    try:
        run_quietly("wine", "cmd", "/c", "exit")
        yield
    finally:
        stop()


def stop() -> None:
    run_quietly("wineserver", "--kill", check=False)
    run_quietly("wineserver", "--wait")


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
