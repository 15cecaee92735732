"""Start Cardinal's own child processes, out of the workspace's reach."""

from __future__ import annotations

import os
import subprocess
import sys
from typing import IO, Any, BinaryIO

_SEARCH_PATH = "PYTHONPATH"


def launch(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run one of Cardinal's modules. `options` go to `Popen`."""
    env = {
        **os.environ,
        "ORT_DISABLE_TELEMETRY": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "ANONYMIZED_TELEMETRY": "False",
        # numpy's threads spin while they wait, and its matrices here are small.
        "OPENBLAS_NUM_THREADS": "1",
    }
    if sys.flags.ignore_environment:
        env.pop(_SEARCH_PATH, None)
    python, folder = sys.executable, os.path.dirname(__file__)
    if sys.platform == "win32":
        options.setdefault("creationflags", subprocess.CREATE_NO_WINDOW)
        # Nobody can delete a working directory there, and an upgrade deletes the package.
        folder = sys.base_prefix
        if sys.prefix != sys.base_prefix:
            # A venv's python.exe only launches the real process, which could then be neither
            # measured nor waited for. This is how `multiprocessing` goes past it.
            env["__PYVENV_LAUNCHER__"] = python
            python = getattr(sys, "_base_executable", python)
    # `-P` and a neutral folder keep a workspace's modules and `.env` from being loaded.
    command = [python, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, cwd=folder, env=env, **options)


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Return private copies of stdin and stdout, so that a stray `print` cannot corrupt them."""
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return reader, writer


def pipes(process: subprocess.Popen[bytes]) -> tuple[IO[bytes], IO[bytes]]:
    """The stdout and stdin of a child that was started with both piped."""
    assert process.stdout and process.stdin
    return process.stdout, process.stdin
