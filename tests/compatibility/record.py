"""Record a release, so that later ones are held to it.

Run it from this repository's root, with the interpreter of a checkout of that release:

    ../release/.venv/bin/python -m tests.compatibility.record
"""

import os
import tempfile
from pathlib import Path

import cardinal
from tests.compatibility.pins import RELEASES
from tests.compatibility.survey import survey


def main():
    release = RELEASES / cardinal.__version__
    release.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for variable in [each for each in os.environ if each.startswith("CARDINAL_")]:
            del os.environ[variable]
        os.environ["CARDINAL_HOME"] = str(folder / "home")
        os.environ["CARDINAL_CONFIG"] = str(folder / "config.toml")
        os.environ["CARDINAL_LINGER"] = "0"
        os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
        survey(folder).save(release / "interfaces.jsonl")
    print(f"Recorded {Path(cardinal.__file__).parent} in {release}")


if __name__ == "__main__":
    main()
