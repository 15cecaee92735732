"""`impact --commands` and `--run`, and the same commands in the other interfaces."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from cardinal.errors import CardinalError
from cardinal.runners.commands import RunnerCommand
from cardinal.runners.running import run_command
from tests.lsp.editor import editor_on
from tests.mcp.agent import agent_on
from tests.support import commit_all, run, write_files

FILES = {
    "README.md": "# Shop\n",
    "api/pyproject.toml": "",
    "api/rates.csv": "1\n",
    "api/tax.py": "def rate():\n    return 1\n",
    "api/plugin.py": "def unseen():\n    return 1\n",
    "api/tests/test_tax.py": "from tax import rate\n\ndef test_rate():\n    assert rate() > 0\n",
    "api/tests/test_other.py": "def test_other():\n    open('ran', 'w')\n",
    "web/package.json": "{}",
    "web/a.test.js": "require('node:test').test('a', () => {});\n",
}
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
CHANGE = {"api/tax.py": "def rate():\n    return 2\n"}


def line(folder, words):
    """For this system's shell."""
    return RunnerCommand("", str(folder), tuple(words.split())).text


SELECTED = line("api", "python -m pytest tests/test_tax.py")
PYTHON, NODE = line("api", "python -m pytest"), line("web", "node --test a.test.js")


@pytest.fixture
def shop(tmp_path, monkeypatch):
    commit_all(write_files(tmp_path / "shop", FILES))
    monkeypatch.chdir(tmp_path / "shop")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path / "shop"


@pytest.mark.parametrize(
    ("change", "lines", "why"),
    [
        (CHANGE, [SELECTED], ""),
        ({"README.md": "# Store\n"}, [], "nothing to run"),
        (CHANGE | {"api/rates.csv": "2\n"}, [SELECTED, PYTHON, NODE], "api/rates.csv"),
        ({"api/plugin.py": "def unseen(): ...\n"}, [PYTHON], "to reach api/plugin.py"),
        (
            CHANGE | {"api/plugin.py": "def unseen(): ...\n"},
            [SELECTED, PYTHON],
            "to reach api/plugin.py.",
        ),
        ({"tool.go": "package main\n"}, [PYTHON, NODE], "to reach tool.go"),
    ],
)
def test_the_commands_widen_where_cardinal_cannot_tell(shop, change, lines, why):
    printed = run(write_files(shop, change), "impact", "--diff", "--commands")
    assert (printed.status, printed.out.splitlines()) == (0, lines)
    assert why in printed.err if why else not printed.err


def test_a_deleted_test_runs_nothing(shop):
    (shop / "api/tests/test_other.py").unlink()
    assert run(shop, "impact", "--diff", "--commands")[:2] == (0, "")


def test_a_target_without_tests_fails(shop):
    assert run(shop, "impact", "unseen", "--run") == (
        1,
        "",
        "cardinal: No test was found to run.\n",
    )


def test_the_commands_work_in_any_folder(shop, monkeypatch):
    monkeypatch.chdir(shop / "web")
    printed = run(shop, "impact", "rate", "--commands").out
    assert printed == line(shop / "api", "python -m pytest tests/test_tax.py") + "\n"


def test_a_run_passes_with_the_affected_tests_alone(shop):
    report = run(write_files(shop, CHANGE), "impact", "--diff", "--run", "--json")
    assert (report.status, report.json["ok"]) == (0, True)
    assert [(each["text"], each["exit_status"]) for each in report.json["commands"]] == [
        (SELECTED, 0)
    ]
    assert not (shop / "api/ran").exists()


@needs_node
def test_a_run_goes_on_after_a_failure_and_fails(shop):
    write_files(shop, {"api/tax.py": "def rate():\n    return 0\n", "api/rates.csv": ""})
    report = run(shop, "impact", "--diff", "--run", "--json")
    assert report.status == 1
    assert [each["exit_status"] for each in report.json["commands"]] == [1, 1, 0]
    assert (shop / "api/ran").exists()


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"tests/test_a.c": "int main() {}\n"}, "No test runner is known for tests/test_a.c."),
        ({"settings.ini": "a = 1\n"}, "No test suite was found"),
        ({"jest.config.js": "", "a.test.js": ""}, "Cannot find node_modules/.bin/jest."),
    ],
)
def test_a_run_that_could_run_nothing_fails(tmp_path, monkeypatch, files, why):
    monkeypatch.setenv("PATH", os.path.dirname(shutil.which("git")))
    commit_all(write_files(tmp_path, {}))
    outcome = run(write_files(tmp_path, files), "impact", "--diff", "--run")
    assert outcome.status == 1
    assert why in outcome.err


@pytest.mark.skipif(os.name != "nt", reason="only Windows has batch files")
def test_a_packages_program_is_started_by_its_batch_file(tmp_path):
    jest = "node_modules/.bin/jest"
    write_files(tmp_path, {jest: "#!/bin/sh\n", f"{jest}.cmd": b"@exit /b 7\r\n"})
    assert run_command(tmp_path, RunnerCommand("jest", ".", (jest, "a.test.js"))) == 7
    with pytest.raises(CardinalError, match="would misread"):
        run_command(tmp_path, RunnerCommand("jest", ".", (jest, "a&b.test.js")))


@needs_node
def test_a_test_outside_testpaths_runs_if_affected_and_is_named_if_not(shop):
    files = {
        "api/pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
        "api/int/test_b.py": "from tax import rate\n\ndef test_b():\n    assert rate() == 1\n",
        "api/int/test_c.py": "def test_c(): ...\n",
    }
    commit_all(write_files(shop, files))
    write_files(shop, CHANGE | {"api/rates.csv": ""})
    report = run(shop, "impact", "--diff", "--run", "--json")
    assert (report.status, report.json["left_out"]) == (1, ["api/int/test_c.py"])
    assert "leave out api/int/test_c.py" in report.err


def test_it_fails_if_no_affected_test_is_built_here(tmp_path):
    commit_all(write_files(tmp_path, {"go.mod": "module a\n"}))
    test = 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}\n'
    printed = run(
        write_files(tmp_path, {"a_plan9_test.go": test}), "impact", "--diff", "--commands"
    )
    assert printed.status == 1
    assert "leave out a_plan9_test.go" in printed.err
    printed = run(write_files(tmp_path, {"b_test.go": test}), "impact", "--diff", "--commands")
    assert printed.status == 0
    assert "leave out a_plan9_test.go" in printed.err


async def test_the_editor_and_agents_get_the_commands_and_nothing_runs(shop):
    write_files(shop, CHANGE | {"api/rates.csv": "2\n"})
    async with editor_on(shop) as editor, agent_on(shop) as agent:
        await editor.until_ready()
        reply, answer = await editor.request("cardinal/diffImpact"), await agent.ask("impact")
    assert [each["text"] for each in reply["commands"]] == answer["commands"]
    assert answer["commands"] == [SELECTED, PYTHON, NODE]
    assert reply["commandNotes"] == answer["command_notes"] != []
    (command,) = (each["command"] for each in reply["tests"])
    assert command["folder"] == (shop / "api").as_uri()
    assert command["arguments"] == ["python", "-m", "pytest", "tests/test_tax.py"]
    assert not (shop / "api/ran").exists()
