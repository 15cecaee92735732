"""docs/agents.md, docs/python-api.md and docs/ci.md, by running what they show."""

import inspect
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import cardinal
from cardinal.mcp.tools import TOOLS
from tests.docs.pages import ROOT, blocks, page, rows, section, spans
from tests.support import commit_all, git, run, write_files

API = page("python-api.md")


def test_the_tools_and_their_inputs_are_those_served():
    table = rows(section(page("agents.md"), "Tools"))
    assert {spans(tool)[0]: spans(inputs) for tool, inputs, _ in table} == {
        name: [
            key + "?" * (not field.is_required()) for key, field in tool.input.model_fields.items()
        ]
        for name, tool in TOOLS.items()
    }


def test_the_context_example_is_what_ctx_prints(sample):
    command, _, shown = blocks(page("agents.md"), "text")[0].partition("\n")
    printed = run(sample, *command.split()[2:]).out
    # The lesser hits follow the ranking, which is free to change.
    assert printed.partition("Left out: ")[:2] == shown.partition("Left out: ")[:2]


def test_the_api_example_prints_what_the_page_says(sample, tmp_path):
    script = tmp_path / "example.py"
    script.write_text(blocks(API, "python")[0], "utf-8")
    done = subprocess.run([sys.executable, script], cwd=sample, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (blocks(API, "text")[0], "")


def test_the_apis_methods_take_the_documented_parameters():
    def parameters(function):
        found = inspect.signature(function).parameters.values()
        return [(p.name, p.default, p.kind) for p in found if p.name != "self"]

    calls = {spans(row[0])[0]: cardinal.Engine for row in rows(section(API, "Methods"))}
    calls[re.search(r"cardinal\.(open_workspace\(root.*?\))`", API)[1]] = cardinal
    for call, owner in calls.items():
        name, _, listed = call[:-1].partition("(")
        documented = parameters(eval(f"lambda {listed}: None"))
        assert parameters(getattr(owner, name))[: len(documented)] == documented, name


def test_the_apis_results_have_the_documented_attributes(sample):
    with cardinal.open_workspace(sample, wait=True) as engine:
        answer, impact = engine.search("tax"), engine.impact("sales_tax")
        context, report = engine.context("tax"), engine.check()
        with pytest.raises(cardinal.UsageError, match="could mean any of these"):
            engine.impact("__init__")
    results = [answer, answer.hits[0], impact, impact.dependents[0], context, context.parts[0]]
    results += [context.omitted, report, report.findings[0]]
    for (name, attributes, _), result in zip(rows(section(API, "Results")), results, strict=True):
        assert spans(name) == [type(result).__name__]
        assert not [each for each in spans(attributes) if not hasattr(result, each)]


def test_the_hooks_stop_a_faulty_card_and_pass_a_sound_one(sample, open_engine):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    documented = rows(section(page("ci.md"), "pre-commit"))
    assert {hook["id"] for hook in hooks} == {spans(row[0])[0] for row in documented}
    hooks += yaml.safe_load(blocks(page("ci.md"), "yaml")[0])["repos"][0]["hooks"]

    def failing():
        return {h["id"] for h in hooks if run(sample, *shlex.split(h["entry"])[1:]).status}

    git(sample, "init", "-q")
    open_engine(root=sample)
    assert failing() == {"cardinal-check"}
    mend_card(sample)
    assert not failing()


@pytest.mark.skipif(os.name == "nt", reason="needs bash")
def test_the_workflows_steps_report_a_branchs_reach_and_its_faulty_card(sample, tmp_path):
    commit_all(sample)
    git(sample, "switch", "-qc", "topic")
    write_files(sample, {"shop/tax.py": "def sales_tax(amount, country): ...\n"})
    commit_all(sample)
    summary = tmp_path / "summary.md"
    variables = {
        "BASE": "main",
        "GITHUB_STEP_SUMMARY": str(summary),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }

    def run_step(step):
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        env = os.environ | variables
        return subprocess.run(command, cwd=sample, env=env, capture_output=True, text=True)

    workflow = yaml.safe_load(blocks(page("ci.md"), "yaml")[-1])
    *_, report, check, tests = workflow["jobs"]["cardinal"]["steps"]
    broken = run_step(tests)
    assert broken.returncode == 1
    assert "FAILED tests/test_checkout.py" in broken.stdout
    assert "test_money.py" not in broken.stdout
    assert run_step(report).returncode == 0
    assert re.search(r"^ {4,}tests/test_checkout\.py", summary.read_text("utf-8"), re.M)
    failed = run_step(check)
    assert failed.returncode == 1
    assert failed.stdout.startswith("::error file=shop/shipping.py,line=5,")
    mend_card(sample)
    assert run_step(check).returncode == 0


def mend_card(sample):
    file = sample / "shop/shipping.py"
    file.write_text(file.read_text("utf-8").replace("contrat", "contract"), "utf-8")
