import pytest

from cardinal.engine.earlier import EarlierTexts
from cardinal.engine.queries.removals import removals
from tests.engine.projects import SHOP, Project
from tests.support import commit_all

TAX, CART = "shop/tax.py", "shop/cart.py"
EXEMPT = "def exempt(country):\n    return rate(country) == 0\n"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, SHOP)


@pytest.fixture(params=["unsaved", "saved"])
def edit(project, request):
    """Each rule holds before a save and after it."""

    def edit(path, old, new, others=()):
        earlier, edited = EarlierTexts(), project.edited(path, old, new)
        for each in (path, *others):
            earlier.remember(each, project.texts[each])
        if request.param == "saved":
            project.change(edited)
            edited = {}
        snapshot = project.snapshot({**edited, **dict(others)})
        return [
            (each.target.name, each.successor and each.successor.name, each.line, len(each.uses))
            for each in removals(snapshot, earlier).removals
        ]

    return edit


def test_a_rename_is_reported_on_the_new_name(edit):
    assert edit(TAX, "def exempt", "\n\ndef is_exempt") == [("exempt", "is_exempt", 21, 2)]


def test_a_removal_is_reported_where_the_definition_was(edit):
    total = '    def total(self):\n        return rate("fr")\n\n'
    assert edit(CART, total, "") == [("Cart.total", None, 5, 2)]


def test_a_type_s_members_are_not_reported_beside_it(edit):
    assert [row[:2] for row in edit(CART, "class Cart", "class Bag")] == [("Cart", "Bag")]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (CART, "def clear", "def wipe"),
        (TAX, "return RATE", "return (RATE + [ "),
        (TAX, "RATE = 2", 'RATE = """'),
        (TAX, "def exempt(country):", "def exempt(country, "),
        (TAX, EXEMPT, "from some_library import exempt\n"),
        (TAX, EXEMPT, "exempt = rate\n"),
    ],
)
def test_quiet_when_nothing_in_use_is_gone(edit, path, old, new):
    assert edit(path, old, new) == []


def test_mending_the_user_in_its_buffer_ends_it(project, edit):
    mended = project.edited("tests/test_tax.py", "exempt", "is_exempt")
    assert edit(TAX, "def exempt", "def is_exempt", mended) == []


def test_uses_in_its_own_file_count(edit):
    assert edit(TAX, "RATE = 2", "\nPERCENT = 2") == [("RATE", "PERCENT", 8, 1)]


def test_uses_in_its_own_file_are_listed_with_the_others(edit):
    assert edit(TAX, "def rate", "def levy") == [("rate", "levy", 15, 3)]


def test_a_name_that_has_become_a_parameter_is_not_stranded(project, edit):
    project.change({"own.py": "LIMIT = 1\n\n\ndef cap():\n    return LIMIT\n"})
    assert edit("own.py", "LIMIT = 1\n\n\ndef cap():", "def cap(LIMIT):") == []


def test_a_call_in_its_own_file_stays_broken_when_its_line_is_edited(project, edit):
    project.change({"own.py": "def cap(n): ...\n\n\ndef run():\n    cap(1)\n"})
    old = "cap(n): ...\n\n\ndef run():\n    cap(1)"
    new = "lid(n): ...  # Was cap.\n\n\ndef run():\n    n = cap(2)"
    assert edit("own.py", old, new) == [("cap", "lid", 1, 1)]


@pytest.mark.parametrize(
    ("ending", "owner", "user"),
    [
        ("py", "def cap(): ...\n", "from own import cap\n\n\ndef run():\n    return cap()\n"),
        ("py", "def cap(): ...\n", "from own import (\n    cap,\n)\ncap()\n"),
        ("ts", "export function cap() {}\n", "import { cap } from './own'\ncap()\n"),
    ],
)
def test_mending_only_the_import_does_not_end_it(project, edit, ending, owner, user):
    project.change({f"own.{ending}": owner, f"user.{ending}": user})
    half_mended = {f"user.{ending}": "\n" + user.replace("cap", "lid", 1)}
    assert edit(f"own.{ending}", "cap", "lid", half_mended) == [("cap", "lid", 1, 1)]


@pytest.mark.parametrize(
    "mended",
    [
        "from library import cap\ncap()\n",
        "from library import *\ncap()\n",
        "from own import lid as cap\ncap()\n",
        "def run(cap):\n    cap()\n",
        "from own import lid\nlid()  # Was cap().\n",
    ],
)
def test_a_name_that_now_means_something_else_is_mended(project, edit, mended):
    project.change({"own.py": "def cap(): ...\n", "user.py": "from own import cap\ncap()\n"})
    assert edit("own.py", "cap", "lid", {"user.py": mended}) == []


def test_a_definition_that_is_no_longer_exported(project, edit):
    user = "import { cap } from './own'\ncap()\n"
    project.change({"own.ts": "export function cap() {}\nexport const n = 1\n", "user.ts": user})
    assert edit("own.ts", "export function", "function") == [("cap", "cap", 1, 2)]


def test_an_earlier_text_is_stored_masked_for_as_long_as_a_use_is_broken(project, tmp_path):
    folder, token = tmp_path / "earlier", "ghp_" + "a1B2c3D4e5F6" * 3
    project.change({"own.py": "", "user.py": "from own import cap\n"})
    earlier = EarlierTexts(folder)
    earlier.remember_opened("own.py", f'def cap():\n    return "{token}"\n')
    removals(project.snapshot(), earlier)
    (record,) = folder.iterdir()
    assert token not in record.read_text()

    (folder / "damaged.json").write_text("{")
    assert not removals(project.snapshot({"user.py": "\n"}), EarlierTexts(folder)).removals
    (found,) = removals(project.snapshot(), EarlierTexts(folder)).removals
    assert found.target.name == "cap"
    project.change({"user.py": ""})
    removals(project.snapshot(), EarlierTexts(folder))
    assert not record.exists()


def test_files_that_were_only_touched_do_not_count_as_changed(project):
    commit_all(project.root)
    project.change({TAX: project.texts[TAX], CART: ""})
    earlier = EarlierTexts()
    earlier.remember_committed(project.root)
    assert [each.path for each in earlier] == [CART]
