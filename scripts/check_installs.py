"""Prove that a built wheel, and an install from git, each search from outside the checkout."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from scripts.checkout import ROOT, SAMPLE, UV, build_wheel, export_lock, run

QUERY = "repeat a failing call"
EXPECTED = "shop/retry.py"


def check(name: str, requirement: str, lock: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        workspace = shutil.copytree(SAMPLE, folder / "workspace")
        environment = folder / "venv"
        run(UV, "venv", "--no-project", "--python", sys.executable, environment, cwd=folder)
        # The lock only picks versions: the packages are those that the distribution declares.
        options = ["--python", str(environment), "--constraints", str(lock)]
        run(UV, "pip", "install", *options, requirement, cwd=folder)

        settings = {"CARDINAL_MODEL": "none", "CARDINAL_LINGER": "0"}
        env = {**os.environ, **settings, "CARDINAL_HOME": str(folder / "home")}
        cardinal = environment / "bin" / "cardinal"
        reply = json.loads(run(cardinal, "search", QUERY, "--json", cwd=workspace, env=env))
        run(cardinal, "stop", cwd=workspace, env=env)

    paths = [result["file_path"] for result in reply["results"]]
    if paths[:1] != [EXPECTED]:
        sys.exit(f"Installed from {name}, a search gave {paths} instead of {EXPECTED} first.")
    print(f"Installed from {name}, cardinal search finds {EXPECTED}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lock = export_lock(folder)
        check("a wheel", str(build_wheel(folder)), lock)
        if (ROOT / ".git").exists():
            commit = run("git", "rev-parse", "HEAD").strip()
            check("git", f"git+{ROOT.as_uri()}@{commit}", lock)
        else:
            print("SKIPPED the install from git: this is not a git checkout.")


if __name__ == "__main__":
    main()
