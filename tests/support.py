"""Helpers that tests of every part share."""

import contextlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from http.server import ThreadingHTTPServer
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest

from cardinal.cli.main import main

SAMPLE = Path(__file__).with_name("sample")
CARDINAL = [sys.executable, "-I", "-m", "cardinal"]
IS_WINE = os.name == "nt" and "WINEPREFIX" in os.environ
# It has the shape of a key, and is none.
PRIVATE_KEY = "-----BEGIN {0}-----\n{1}\n-----END {0}-----\n".format("PRIVATE KEY", "Zebra" * 12)
# Under Wine, each look at a file or a process costs a hundred times as much.
_POLL_SECONDS = 0.05 if os.name == "nt" else 0.002


def write_files(root, files):
    """Text is dedented; bytes are written as they are."""
    root.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        (root / path).write_bytes(dedent(content).lstrip("\n").encode() if is_text else content)
    return root


def legal(name):
    """Without the characters that Windows allows in no file's name."""
    return re.sub(r'[<>"|?*]', "", name) if os.name == "nt" else name


def link(path, target):
    """Make a symbolic link, or skip the test."""
    with contextlib.suppress(*[OSError] * (os.name == "nt")):
        path.symlink_to(target, target_is_directory=(path.parent / target).is_dir())
    if not path.is_symlink():
        pytest.skip("Wine makes no symbolic links, and Windows only in developer mode")


def copy_sample(target):
    return Path(shutil.copytree(SAMPLE, target, ignore=shutil.ignore_patterns("__pycache__")))


def git(root, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    command = ["git", *identity, "-c", "protocol.file.allow=always", *map(str, arguments)]
    return subprocess.run(command, cwd=root, check=True, capture_output=True).stdout.decode()


def commit_all(root):
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", "Snapshot")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(root, command, *arguments):
    """Run a command in this process. It still starts and uses a real indexer."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main([command, "--root", str(root), *map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
    return Outcome(status, out.getvalue(), err.getvalue())


def until(holds, seconds=120):
    """Return `holds()` once it is true. For what sends no signal, such as a file or a process."""
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(_POLL_SECONDS)
    return result


def when_free(change, *arguments):
    """Windows refuses to move or delete what Cardinal is reading at that instant."""

    def succeeds():
        with contextlib.suppress(PermissionError):
            change(*arguments)
            return True

    until(succeeds)


@contextlib.contextmanager
def serving(handler, tls=None):
    """Serve HTTP on a free loopback port, which it yields."""
    quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), quiet) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def await_status(engine, holds, seconds=120):
    """Follow the indexer's status, without prompting it, until `holds(status)`."""
    deadline = time.monotonic() + seconds
    while not holds(engine.await_status()):
        assert time.monotonic() < deadline, engine.status
    return engine.status
