"""Run the tests that need a real editor, or say plainly why they were skipped."""

import os
import shutil
import subprocess
import sys

from scripts.checkout import ROOT, TOOLS
from scripts.package import vsix_path
from scripts.platforms import this_platform


def find_editors() -> dict[str, str | None]:
    """Each program under the variable that hands it to the tests, and that can override it."""
    code_server = TOOLS / "code-server"
    found = {
        "CODE_SERVER": str(code_server) if code_server.is_dir() else None,
        "CHROMIUM": shutil.which("chromium") or shutil.which("chromium-browser"),
        "NVIM": shutil.which("nvim", path=TOOLS / "nvim" / "bin"),
    }
    return {name: os.environ.get(f"CARDINAL_TEST_{name}") or path for name, path in found.items()}


def main() -> int:
    editors = find_editors()
    suites = {"vscode": ("CODE_SERVER", "CHROMIUM"), "neovim": ("NVIM",)}
    runnable = [suite for suite, needs in suites.items() if all(editors[name] for name in needs)]
    status = 0
    if runnable:
        for evidence in (ROOT / ".artifacts").glob("failed-*"):
            evidence.unlink()
        env = {f"CARDINAL_TEST_{name}": path for name, path in editors.items() if path}
        env["CARDINAL_TEST_VSIX"] = str(vsix_path(this_platform()))
        selection = sys.argv[1:] or [f"{suite}/" for suite in runnable]
        # A browser now and then drops a key press. The report names a test that was retried.
        retries = ["--retry=1"] if os.environ.get("CARDINAL_REQUIRE_EDITORS") else []
        command = ["npm", "run", "--silent", "test:editor", "--", *retries, *selection]
        status = subprocess.call(command, cwd=ROOT, env={**os.environ, **env})

    for suite in suites.keys() - runnable:
        missing = [name.lower().replace("_", "-") for name in suites[suite] if not editors[name]]
        print(
            f"SKIPPED the editor tests in tests/editor/{suite}: found no {' or '.join(missing)}. "
            "docs/contributing.md says how to install them."
        )
        if os.environ.get("CARDINAL_REQUIRE_EDITORS"):
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
