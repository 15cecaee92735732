"""Record a release, so that later ones are held to it.

Run it from this repository's root, with the interpreter of a checkout of that release:

    ../release/.venv/bin/python -m tests.compatibility.record
"""

import os
import shutil
import tarfile
import tempfile
from pathlib import Path
from unittest import mock

import cardinal
from tests.compatibility.pins import RELEASES
from tests.compatibility.survey import survey
from tests.support import copy_sample, run, write_files

SETTINGS = """
    version = 1

    [files]
    exclude = ["shop/thumbnails.py"]

    [graph]
    core_dependents = 3
"""
USER_SETTINGS = """
    version = 1

    [model]
    max_tokens = 48
"""


def record_stored_data(folder, release):
    """Use the release on the sample, and keep the workspace and all that was written for it."""
    root = write_files(copy_sample(folder / "workspace"), {"cardinal.toml": SETTINGS})
    write_files(folder / "home", {"config.toml": USER_SETTINGS})
    shipping = root / "shop/shipping.py"
    shipping.write_text(shipping.read_text("utf-8").replace("contrat", "contract"), "utf-8")
    with mock.patch.dict(os.environ, CARDINAL_CONFIG=str(folder / "home/config.toml")):
        for command in ("init --force", "generate", "index", "stop"):
            outcome = run(root, *command.split())
            assert outcome.status == 0, outcome
    # It only says where the model lies on this machine.
    shutil.rmtree(folder / "home/models")
    # Its name depends on the workspace's path, so the test gives it a new one.
    (indexes,) = folder.glob("home/indexes/*")
    (indexes / "root").unlink()
    indexes.rename(folder / "indexes")
    with tarfile.open(release / "stored.tar.xz", "w:xz") as archive:
        for part in sorted(folder.iterdir()):
            archive.add(part, part.name)


def main():
    release = RELEASES / cardinal.__version__
    if release.exists():
        raise SystemExit(f"{release} is recorded already. Raise the version first.")
    release.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for variable in [each for each in os.environ if each.startswith("CARDINAL_")]:
            del os.environ[variable]
        os.environ["CARDINAL_HOME"] = str(folder / "stored/home")
        os.environ["CARDINAL_CONFIG"] = str(folder / "config.toml")
        os.environ["CARDINAL_LINGER"] = "0"
        os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
        record_stored_data(folder / "stored", release)
        os.environ["CARDINAL_HOME"] = str(folder / "survey")
        survey(folder).save(release / "interfaces.jsonl")
    print(f"Recorded {Path(cardinal.__file__).parent} in {release}")


if __name__ == "__main__":
    main()
