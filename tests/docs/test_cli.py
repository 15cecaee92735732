"""The commands in the documentation against the real ones."""

import re
import shlex

from tests.docs.cli_reference import command_parsers, updated_page
from tests.docs.pages import ROOT, page, rows, section, spans
from tests.support import commit_all, run, write_files


def test_the_reference_is_current():
    assert page("cli.md") == updated_page(), "Run: python -m tests.docs.cli_reference"


def test_every_command_and_flag_that_a_page_mentions_exists():
    parsers, faults = command_parsers(), []
    for file in [ROOT / "README.md", ROOT / "extension/README.md", *ROOT.glob("docs/*.md")]:
        text = re.sub(r'"[^"\n]*"', "", file.read_text("utf-8"))
        for command, rest in re.findall(
            r"(?:^|[`(]|\$ |: |-- )cardinal ([a-z]+)([^`|#\n]*)", text, re.M
        ):
            known = parsers[command]._option_string_actions if command in parsers else None
            if known is None and command not in ("help", "version"):
                faults.append(f"{file.name}: {command}")
            flags = re.findall(r"(?<!\S)--[a-z-]+", rest) if known else []
            faults += [f"{file.name}: {command} {flag}" for flag in flags if flag not in known]
    assert not faults


def test_the_documented_json_fields_are_printed(sample, open_engine):
    write_files(sample, {".env": "KEY=1\n"})
    commit_all(sample)
    open_engine(root=sample)
    for examples, fields in rows(section(page("cli.md"), "JSON")):
        for example in spans(examples):
            printed = run(sample, *shlex.split(example), "--json").json
            for name, *inner in map(spans, fields.split(";")):
                value = printed[name]
                if inner:
                    item = value[0] if isinstance(value, list) else value
                    assert set(inner) <= item.keys(), (example, name)
