"""Prove that every locked package has a wheel for every platform and Python that we support."""

import tempfile
from pathlib import Path

from scripts.checkout import UV, export_lock, run
from scripts.platforms import CROSS_ENV, PLATFORMS


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lock = export_lock(folder)
        locked = ["--require-hashes", "--only-binary", ":all:", "--requirements", str(lock)]
        for platform in PLATFORMS:
            for python in platform.pythons:
                target = ["--python-platform", platform.triple, "--python-version", python]
                options = ["--dry-run", "--target", "packages", *target, *locked]
                run(UV, "pip", "install", *options, cwd=folder, env=CROSS_ENV)
            print(f"The lock resolves on {platform.target}, Python {', '.join(platform.pythons)}")


if __name__ == "__main__":
    main()
