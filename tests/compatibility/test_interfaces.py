"""A program that was written against an earlier release must keep working."""

import argparse

import pytest

from tests.compatibility.pins import RELEASES, Pins
from tests.compatibility.survey import survey, survey_flags, survey_signature, survey_tools


def test_nothing_that_a_release_offered_is_gone_or_changed(model, tmp_path):
    today = survey(tmp_path)
    files = sorted(RELEASES.glob("*/interfaces.jsonl"))
    assert files
    for file in files:
        breaks = Pins.load(file).breaks(today)
        assert not breaks, "\n".join([f"Since {file.parent.name}:", *breaks])


def of_json(value):
    pins = Pins()
    pins.add_json("reply", value)
    return pins


def of_flags(**flags):
    pins, parser = Pins(), argparse.ArgumentParser()
    for name, options in flags.items():
        parser.add_argument(f"--{name}", **options)
    survey_flags(pins, parser)
    return pins


def of_function(function):
    pins = Pins()
    survey_signature(pins, "f", function)
    return pins


def of_tool(required=(), gives="string", **inputs):
    pins = Pins()
    takes = {"type": "object", "properties": inputs, "required": required}
    survey_tools(pins, [{"name": "t", "inputSchema": takes, "outputSchema": {"type": gives}}])
    return pins


REPLY = of_json({"rows": [{"line": 1}]})
FLAGS = of_flags(format={"choices": ["a", "b"]})
FUNCTION = of_function(lambda query, limit=10: 0)
LIMIT = {"type": "integer", "maximum": 50}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (REPLY, of_json({"rows": [{"row": 1}]})),
        (REPLY, of_json({"rows": [{"line": "1"}]})),
        (REPLY, of_json({"rows": [{"line": 1}, {"line": None}]})),
        (REPLY, of_json({"rows": {"line": 1}})),
        (FLAGS, of_flags(form={"choices": ["a", "b"]})),
        (FLAGS, of_flags(format={"choices": ["a"]})),
        (FLAGS, of_flags(format={"choices": ["a", "b"], "required": True})),
        (of_flags(all={"action": "store_true"}), of_flags(all={})),
        (FUNCTION, of_function(lambda text, limit=10: 0)),
        (FUNCTION, of_function(lambda query, limit=5: 0)),
        (FUNCTION, of_function(lambda query, *, limit=10: 0)),
        (FUNCTION, of_function(lambda query, limit=10, *, root: 0)),
        (of_tool(limit=LIMIT), of_tool(top=LIMIT)),
        (of_tool(limit=LIMIT), of_tool(limit=LIMIT | {"maximum": 20})),
        (of_tool(limit=LIMIT), of_tool(["limit"], limit=LIMIT)),
        (of_tool(), of_tool(gives=["string", "null"])),
    ],
)
def test_a_break_is_noticed(old, new, tmp_path):
    old.save(tmp_path / "pins")
    assert Pins.load(tmp_path / "pins").breaks(new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (REPLY, of_json({"rows": [{"line": 2.5, "column": 1}], "gaps": []})),
        (FLAGS, of_flags(format={"choices": ["a", "b", "c"], "nargs": "?"}, more={})),
        (FUNCTION, of_function(lambda query, limit=10, offset=0: 0)),
        (of_tool(limit=LIMIT), of_tool(limit={"type": "integer"}, top=LIMIT)),
    ],
)
def test_an_addition_is_no_break(old, new, tmp_path):
    old.save(tmp_path / "pins")
    assert Pins.load(tmp_path / "pins").breaks(new) == []
