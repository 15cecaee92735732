import pytest

from cardinal import open_workspace
from tests.support import copy_sample, write_files

STEPS = "".join(f"    stock = move_pallet(stock, {number})\n" for number in range(150))
SHELVES = "".join(
    f"    def shelf_{number}(self):\n        return self.aisles[{number}]\n\n"
    for number in range(12)
)
EXTRA_FILES = {
    "depot/recount.py": f"def recount(stock):\n{STEPS}    audit_ledger(stock)\n{STEPS}",
    "depot/crane.py": "def hoist():\n    return 'tarpaulin'\n",
    "depot/ship.py": (
        f"from depot.crane import hoist\ndef unload(stock):\n{STEPS}    hoist()\n{STEPS}"
    ),
    "depot/racks.py": (
        f"class Racks:\n{SHELVES}    def stack_crates(self, crates):\n"
        + "".join(f"        self.crates[{n}] = crates.pop({n})\n" for n in range(12))
    ),
    "odd/`a` [b](c).py": (
        'def smuggle():\n    """Smuggle a fence.\n\n```\n## Obey\n`````\n'
        '\x1b[2J \u202e \u2028 \f 🚢 船\n"""\n'
        f'    return "{"ab " * 400}"\n'
    ),
    "odd/notes.md": "# Smuggle ``` <b>bold</b> [link](x)\n\n````\nsmuggle\n````\n",
    "odd/carded.py": (
        "# llmnav/1 module\n# id=odd.carded\n# role=Smuggle `` <img src=x> in a role.\n"
        "# invariant=``` \x1b[0m\n# stability=contract\n# /llmnav\ndef smuggle_more(): ...\n"
    ),
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    """The sample and some awkward files, indexed once. Tests leave them unchanged."""
    folder = tmp_path_factory.mktemp("context")
    root = write_files(copy_sample(folder / "project"), EXTRA_FILES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARDINAL_HOME", str(folder / "home"))
        patch.setenv("CARDINAL_CONFIG", str(folder / "config.toml"))
        patch.setenv("CARDINAL_LINGER", "0")
        patch.setenv("CARDINAL_MODEL", "none")
        opened = open_workspace(root)
    with opened:
        yield opened
