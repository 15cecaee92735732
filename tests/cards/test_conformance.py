"""Repositories whose right answer is llmnav 0.9.2's, except where a case says that it `differs`."""

import json
from pathlib import Path

import pytest

from cardinal.cards.check import check
from cardinal.cards.formatter import format_files
from tests.cards.support import write

pytestmark = pytest.mark.usefixtures("in_process")


def cases(name):
    listed = json.loads((Path(__file__).parent / "conformance" / name).read_text("utf-8"))
    return [pytest.param(case, id=case["name"]) for case in listed]


@pytest.mark.parametrize("case", cases("cases.json"))
def test_check(case, tmp_path):
    write(tmp_path, case["files"])
    report = check(tmp_path)
    if "fatal" in case:
        assert {(f.path, f.code) for f in report.findings} == {(".llmnav/config.json", "CONFIG")}
        assert not report.ok
        return
    found = [(f.path, f.reported_span.line, f.code, f.severity) for f in report.findings]
    wanted = [(e["path"], e["line"], e["code"], e["severity"]) for e in case["expect"]]
    assert sorted(item for item in found if item[2].startswith("LNV")) == sorted(wanted)
    assert report.card_count == case["cards"]


@pytest.mark.parametrize("case", cases("format-cases.json"))
def test_format(case, tmp_path):
    write(tmp_path, case["files"])
    assert bool(format_files(tmp_path).refusals) == bool(case["exit"])
    assert {p: (tmp_path / p).read_bytes().decode() for p in case["files"]} == case["formatted"]
