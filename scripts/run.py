"""Open a folder in an editor with Cardinal installed, or else show Cardinal in the terminal."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.checkout import CARDINAL, ROOT, run
from scripts.package import vsix_path
from scripts.platforms import this_platform

EDITORS = ("code", "code-insiders", "codium", "code-oss", "cursor", "windsurf")
PROFILES = ROOT / ".tools" / "profiles"


def find_editor() -> Path | None:
    for name in EDITORS:
        found = shutil.which(name)
        # In a remote terminal or WSL the command drives the user's own window, and would ignore
        # our profile and install into theirs.
        if found and "remote-cli" not in found and not found.startswith("/mnt/"):
            return Path(found)
    return None


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"))


def open_in_editor(editor: Path, folder: Path, vsix: Path) -> None:
    profile = PROFILES / editor.name
    settings = profile / "User" / "settings.json"
    if not settings.exists():
        settings.parent.mkdir(parents=True, exist_ok=True)
        # The checkout's server, so that nothing is installed a second time.
        chosen = {"cardinal.server.path": str(CARDINAL), "workbench.startupEditor": "none"}
        settings.write_text(json.dumps(chosen, indent=2), encoding="utf-8")
    options = ["--user-data-dir", str(profile), "--extensions-dir", str(profile / "extensions")]
    if os.geteuid() == 0:
        options.append("--no-sandbox")
    run(editor, *options, "--install-extension", vsix, "--force")
    print(f"Opening {folder} in {editor.name}. Trust the folder, then press Ctrl+Alt+F to search.")
    # Not `run`, which would wait for as long as the editor holds the output open.
    if subprocess.call([editor, *options, "--new-window", folder]) != 0:
        sys.exit(f"{editor} did not open. The extension is {vsix}.")


def show_in_terminal(folder: Path, query: str, vsix: Path) -> int:
    def cardinal(*args: str) -> int:
        print(f"\n$ cardinal {shlex.join(args)}", flush=True)
        return subprocess.call([CARDINAL, *args, "--root", folder])

    # Without the model's download the index is incomplete, yet text search still works.
    cardinal("index")
    status = cardinal("search", query, "--top", "5")
    # Findings are a result here, not a failure: the sample has a faulty card on purpose.
    cardinal("check")
    print(f"\nTo use the extension: code --install-extension {shlex.quote(str(vsix))}")
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("query")
    args = parser.parse_args()
    folder = args.folder.expanduser().resolve()
    if not folder.is_dir():
        sys.exit(f"{folder} is not a folder. Name one with: make run ROOT=path/to/project")

    vsix = vsix_path(this_platform())
    editor = find_editor()
    if editor and has_display():
        open_in_editor(editor, folder, vsix)
        return 0
    obstacle = f"no display to open {editor.name} on" if editor else "no VS Code on the PATH"
    print(f"There is {obstacle}, so here is Cardinal in the terminal, on {folder}.")
    return show_in_terminal(folder, args.query, vsix)


if __name__ == "__main__":
    sys.exit(main())
