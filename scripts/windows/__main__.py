"""`python -m scripts.windows ARGUMENTS` runs Windows's Python in a copy of the checkout."""

import platform
import shutil
import sys

from filelock import FileLock

from scripts.windows import wine
from scripts.windows.install import CHECKOUT, install


def main() -> int:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("The Windows tests run under Wine, on Linux x64.")
    if missing := [name for name in ("wine", "micromamba", "ld") if not shutil.which(name)]:
        sys.exit(f"Found no {' or '.join(missing)}. docs/contributing.md says how to install it.")
    with FileLock(wine.FOLDER / "lock"), wine.running():
        install()
        return wine.run(wine.PYTHON, *sys.argv[1:], cwd=CHECKOUT)


if __name__ == "__main__":
    sys.exit(main())
