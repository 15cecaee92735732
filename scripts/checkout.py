"""The checkout's paths and tools."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXTENSION = ROOT / "extension"
DIST = ROOT / "dist"
SAMPLE = ROOT / "tests" / "sample"
UV = ROOT / ".tools" / "uv" / "bin" / "uv"
CARDINAL = ROOT / ".venv" / "bin" / "cardinal"
# Programs that only the tests need, and that checkouts share.
TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cardinal-tools"
# Chroma asks for these to run as a server or in a cluster, and for its own command line. What only
# they need goes with them. `make test-packaging` runs Cardinal without them.
_NEVER_IMPORTED = (
    *("kubernetes", "bcrypt", "uvloop", "httptools", "websockets"),
    *("build", "rich", "typer"),
)


def run(*command: str | Path, cwd: Path = ROOT, env: Mapping[str, str] | None = None) -> str:
    """Run a command quietly and return its output. If it fails, show why and exit."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"Failed: {shlex.join(words)}\n{done.stdout}{done.stderr}")
    return done.stdout


def build_wheel(folder: Path) -> Path:
    run(UV, "build", "--wheel", "--no-create-gitignore", "--out-dir", folder)
    return next(folder.glob("*.whl"))


def export_lock(folder: Path, lean: bool = False) -> Path:
    """Write uv.lock's run-time packages, for all platforms and with hashes, as pip reads them.

    A `lean` lock lacks what Cardinal never imports, and must be installed with `--no-deps`.
    """
    lock = folder / "requirements.txt"
    options = ["--frozen", "--no-dev", "--no-emit-project", "--no-header", "--no-annotate"]
    options += [f"--prune={name}" for name in _NEVER_IMPORTED if lean]
    lock.write_text(run(UV, "export", *options), encoding="utf-8")
    return lock
