"""The command line, the editor, agents and scripts get one answer, with the same gaps."""

import asyncio

import pytest

from cardinal import Engine
from cardinal.engine import Cursor
from tests.engine.interfaces import every_interface
from tests.engine.projects import SHOP
from tests.support import await_status, commit_all, run, write_files

FILES = {
    **SHOP,
    "shop/hooks.py": "def send_receipt(): ...\n\n\ndef never_called(): ...\n",
    "shop/plugin.py": "def start(): ...\n",
    "jobs.yaml": "nightly: send_receipt\nload: shop/plugin.py\n",
}
CRASHING_RESOLVER = """
    from cardinal.languages.python.resolver import PythonResolver

    sound = PythonResolver.imported


    def imported(self, path, statement):
        if path == "shop/cart.py":
            raise RecursionError
        return sound(self, path, statement)


    PythonResolver.imported = imported
"""


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "project", FILES)


def kinds(gaps):
    return [kind for kind, _ in gaps]


async def test_whole_answers_and_what_cannot_be_followed(root):
    commit_all(root)
    async with every_interface(root) as ask:
        total = await ask.impact("shop/cart.py", 5)
        assert total.dependents == {
            "shop/checkout.py": "certain",
            "tests/test_cart.py": "certain",
            "shop/loose.py": "possible",
        }
        assert (total.tests, total.gaps) == (["tests/test_cart.py"], [])
        assert await ask.impact("shop/hooks.py", 1) == ({"jobs.yaml": "mention"}, [], [])
        assert await ask.impact("shop/hooks.py", 4) == ({}, [], [])
        assert kinds((await ask.impact("docs/guide.md")).gaps) == ["unsupported"]
        found = await ask.search("rate for a country")
        assert (found.places[0], found.gaps) == (("shop/tax.py", 15), [])
        text, gaps = await ask.context("rate for a country")
        assert "def rate(country)" in text and not gaps

        write_files(root, {"shop/tax.py": FILES["shop/tax.py"].replace("return RATE", "return 3")})
        write_files(root, {"rates.csv": "fr,20\n"})
        ask.engine.catch_up("vectors")
        await ask.settle()
        change = await ask.diff()
        assert sorted(change.tests) == ["tests/test_cart.py", "tests/test_tax.py"]
        assert kinds(change.gaps) == ["unfollowed"] and "rates.csv" in change.gaps[0][1]


async def test_a_mention_is_never_worded_as_unused(root):
    async with every_interface(root) as ask:
        assert await ask.editor.hover("shop/hooks.py", 0, 6) == (
            rf"**send\_receipt** · mentioned in [jobs.yaml]({ask.editor.uri('jobs.yaml')}#L1)"
        )
        for command, title in [("impact", "Mentioned in"), ("refs", "Mentions"), ("calls", "Ment")]:
            printed = run(root, command, "send_receipt").out
            assert f"\n{title}" in printed and "jobs.yaml:1" in printed
            assert "No other file" not in printed and "were found" not in printed
        assert "No other file was found" in run(root, "impact", "never_called").out
        assert "[leaf]" not in run(root, "sym", "start").out
        assert "[leaf]" in run(root, "sym", "guess").out


async def test_a_resolver_that_crashes(root, tmp_path, monkeypatch):
    # Python loads this module as it starts, so the fault is in the real indexer.
    write_files(tmp_path / "faults", {"sitecustomize.py": CRASHING_RESOLVER})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "faults"))
    async with every_interface(root) as ask:
        found = await ask.impact("shop/tax.py", 15)
        message = "Cardinal could not analyse shop/cart.py, so results may be missing."
        assert "shop/cart.py" not in found.dependents
        assert found.gaps == [("link_failed", message)]
        assert (await ask.context("rate"))[1] == found.gaps
        assert "could not analyse" in await ask.editor.hover("shop/hooks.py", 3, 6)
        assert (await ask.editor.request("cardinal/graph"))["gaps"][0]["message"] == message
        for command in (["refs", "rate"], ["calls", "rate"], ["impact", "--untested"], ["graph"]):
            assert run(root, *command, "--json").json["gaps"][0]["message"] == message
        assert "No other file" not in run(root, "impact", "never_called").out
        assert "[leaf]" not in run(root, "sym", "guess").out


async def test_a_paused_index(root):
    async with every_interface(root) as ask:
        ask.engine.pause(True)
        await asyncio.to_thread(await_status, ask.engine, lambda status: status.paused)
        await ask.settle()
        paused = [("indexing", "Indexing is paused, so results may be missing.")]
        assert (await ask.impact("shop/tax.py")).gaps == paused
        assert (await ask.search("rate")).gaps == paused

        write_files(root, {"shop/late.py": "from shop.hooks import never_called\n"})
        assert run(root, "refs", "never_called", "--json").json["coverage"] == "indexing"


async def test_a_model_that_does_not_load(root, tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_MODEL", str(tmp_path / "no-model"))
    async with every_interface(root) as ask:
        found = await ask.search("rate for a country")
        assert found.places and kinds(found.gaps) == ["vectors_pending"]
        assert not (await ask.impact("shop/tax.py")).gaps


def test_an_index_that_nothing_keeps_up_to_date(root, open_engine):
    engine = open_engine(root=root)
    write_files(root, {"cardinal.toml": "nonsense = ["})
    found = engine.when_fresh("links", lambda engine: engine.impact("rate"))
    assert found.dependents and [gap.kind for gap in found.gaps] == ["stalled"]
    assert "cardinal.toml" in found.reason

    engine.close()
    run(root, "stop")
    with Engine(root) as unkept:
        assert [gap.kind for gap in unkept.search("rate").gaps] == ["stalled"]


async def test_only_a_hover_cuts_the_search_for_tests_short(tmp_path):
    files = {"tax.py": "def rate():\n    return 1\n"}
    for n in range(150):
        files[f"m{n}.py"] = f"from tax import rate\ndef f{n}():\n    return rate()\n"
        files[f"tests/test_m{n}.py"] = f"from m{n} import f{n}\ndef test_it():\n    f{n}()\n"
    async with every_interface(write_files(tmp_path, files)) as ask:
        found = await ask.impact("tax.py", 1)
        assert (len(found.tests), found.gaps) == (150, [])
        hover = ask.engine.hover(Cursor("tax.py", 1, 5))
        assert hover.tests.total < 150 and not hover.are_tests_exact
        assert rf"{hover.tests.total}\+ test files" in await ask.editor.hover("tax.py", 0, 5)


def test_a_name_too_common_to_list(open_engine):
    files = {f"job{n}.yaml": "task: sweep\n" for n in range(30)}
    found = open_engine({**files, "tasks.py": "def sweep(): ...\n"}).impact("sweep")
    assert [gap.kind for gap in found.gaps] == ["cut_short"]
    assert found.coverage != "complete"
