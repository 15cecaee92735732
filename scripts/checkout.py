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


def export_lock(folder: Path) -> Path:
    """Write uv.lock's run-time packages, for all platforms and with hashes, as pip reads them."""
    lock = folder / "requirements.txt"
    options = ["--frozen", "--no-dev", "--no-emit-project", "--no-header", "--no-annotate"]
    lock.write_text(run(UV, "export", *options), encoding="utf-8")
    return lock
