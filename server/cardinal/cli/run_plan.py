"""Print the commands that run the affected tests, or run them."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from cardinal.cli.dependents import gaps_json
from cardinal.cli.output import counted, plain, print_json, warn
from cardinal.engine import Reach, RunnerCommand, RunPlan, run_command
from cardinal.errors import CardinalError


def plan_json(plan: RunPlan) -> dict[str, Any]:
    return {
        "commands": [_command_json(each) for each in plan.commands],
        "widened": plan.widened,
        "without_runner": plan.without_runner,
        "left_out": plan.left_out,
    }


def print_commands(root: Path, found: Reach, as_json: bool) -> int:
    plan = found.run_plan
    if as_json:
        print_json({**plan_json(plan), **gaps_json(found)})
    else:
        for command in plan.commands:
            print(_line(root, command))
        _explain(found)
        if plan.shortfall:
            warn(plan.shortfall)
    return int(plan.shortfall is not None)


def run_commands(root: Path, found: Reach, as_json: bool) -> int:
    """Every command runs, whatever became of those before it."""
    plan = found.run_plan
    _explain(found)
    statuses = [_run(root, each, as_json) for each in plan.commands]
    failed = [each for each, status in zip(plan.commands, statuses, strict=True) if status != 0]
    if failed:
        title = f"{len(failed):,} of {counted(len(statuses), 'command')} failed:"
        warn("\n  ".join([title, *(_line(root, each) for each in failed)]))
    if plan.shortfall:
        warn(plan.shortfall)
    is_ok = not failed and not plan.shortfall
    if as_json:
        report = plan_json(plan)
        for row, status in zip(report["commands"], statuses, strict=True):
            row["exit_status"] = status
        print_json({"ok": is_ok, **report, **gaps_json(found)})
    return int(not is_ok)


def _run(root: Path, command: RunnerCommand, as_json: bool) -> int | None:
    """None if it did not start."""
    print(f"$ {_line(root, command)}", file=sys.stderr, flush=True)
    try:
        return run_command(root, command, to_stderr=as_json)
    except CardinalError as error:
        warn(str(error))
        return None


def _explain(found: Reach) -> None:
    plan = found.run_plan
    for note in found.notes:
        warn(note)
    if plan.commands and plan.widened:
        warn(plan.widened)
    elif not plan.commands and not plan.shortfall:
        warn("No test is affected, so there is nothing to run.")
    if plan.omission:
        warn(plan.omission)


def _line(root: Path, command: RunnerCommand) -> str:
    """It works in the folder where the user is."""
    is_in_root = Path.cwd() == root
    return plain(command.text if is_in_root else command.text_in(str(root / command.folder)))


def _command_json(command: RunnerCommand) -> dict[str, Any]:
    return {
        "runner": command.runner,
        "folder": command.folder,
        "arguments": command.arguments,
        "environment": dict(command.environment),
        "text": command.text,
    }
