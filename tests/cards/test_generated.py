"""What `init` and `generate` write."""

import hashlib
import json
import re
from pathlib import Path

import pytest

from cardinal.cards.catalog import generate, module_names, prompt_prefix
from cardinal.cards.rules.repository import findings_of
from cardinal.cards.scaffold import TASK, initialize
from cardinal.cli.cards.reports import finding_line
from cardinal.errors import CardinalError
from tests.cards.support import card, deck_of, write

FILES = {
    "b.ts": card("port.fee.sum", "rel=policy>port.fee"),
    "a.ts": card("port.fee", stability="architecture") + card("tide.x", stability="implementation"),
}
CATALOG = ".cardinal/catalog"


def contents(root):
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in root.rglob("*") if p.is_file()}


def test_catalogs_are_deterministic_and_match_their_manifest(tmp_path):
    for name in ("one", "two"):
        generate(deck_of(tmp_path / name, FILES))
    files = contents(tmp_path / "one")
    assert files == contents(tmp_path / "two")
    listed = json.loads(files.pop(f"{CATALOG}/manifest.json"))["files"]
    written = {path: data for path, data in files.items() if path.startswith(CATALOG)}
    assert listed == {path: hashlib.sha256(data).hexdigest() for path, data in written.items()}
    assert re.findall(rb"@(\S+)", files[f"{CATALOG}/repo-core.txt"]) == [b"port.fee"]
    assert [path for path in written if "modules" in path] == [f"{CATALOG}/modules/port.fee.txt"]


def test_a_prompt_prefix_takes_the_callers_texts_and_modules(tmp_path):
    deck = deck_of(tmp_path, FILES | {"c.ts": card("quay.side")})
    assert module_names(deck) == ["port.fee", "quay.side"]
    parts = prompt_prefix(deck, {"package:tools": "[]"}, ["quay.side"])["partitions"]
    assert [(part["id"], part["contentType"]) for part in parts] == [
        ("package:tools", "application/json"),
        ("repository:core", "text/plain"),
        ("module:quay.side", "text/plain"),
    ]


def test_the_registry_and_the_order_only_grow(tmp_path):
    kept = {
        ".llmnav/ids.jsonl": '# ours\r\n{"id": "tide.x", "state": "active"}',
        ".llmnav/order.lock": "tide.x\nlong.gone\n",
        ".llmnav/cache/index.json": "theirs",
    }
    generate(deck_of(tmp_path, FILES | kept))
    files = {path: data.decode() for path, data in contents(tmp_path).items()}
    assert files[".llmnav/order.lock"] == "tide.x\nlong.gone\nport.fee\nport.fee.sum\n"
    assert files[".llmnav/ids.jsonl"] == kept[".llmnav/ids.jsonl"] + (
        '\r\n{"id":"port.fee","state":"active"}\r\n{"id":"port.fee.sum","state":"active"}\r\n'
    )
    assert files[".llmnav/cache/index.json"] == "theirs"
    assert json.loads(files[f"{CATALOG}/cards.jsonl"].split("\n")[0])["id"] == "tide.x"


def test_ids_are_registered_in_source_order_and_locked_in_sorted_order(tmp_path):
    generate(deck_of(tmp_path, {"a.ts": card("z.z"), "b.ts": card("b.b")}))
    assert list(deck_of(tmp_path, {}).registry.records) == ["z.z", "b.b"]
    assert (tmp_path / ".llmnav/order.lock").read_text("utf-8") == "b.b\nz.z\n"


def test_drift_is_reported_without_writing_and_then_replaced_whole(tmp_path):
    generate(deck_of(tmp_path, FILES))
    core = tmp_path / CATALOG / "repo-core.txt"
    core.write_bytes(core.read_bytes().replace(b"\n", b"\r\n"))
    assert generate(deck_of(tmp_path, {}), write=False).changed == ()
    deck = deck_of(tmp_path, {f"{CATALOG}/stray.txt": "", "b.ts": card("port.fee.sum")})
    before = contents(tmp_path)
    assert {f"{CATALOG}/stray.txt", f"{CATALOG}/graph.json"} < {
        *generate(deck, write=False).changed
    }
    assert contents(tmp_path) == before
    generate(deck)
    assert generate(deck, write=False).changed == ()
    assert [path.name for path in (tmp_path / ".cardinal").iterdir()] == ["catalog"]


def test_errors_and_failed_writes_leave_the_catalogs_alone(tmp_path, monkeypatch):
    generate(deck_of(tmp_path, FILES))
    broken = deck_of(tmp_path, {"b.ts": card("port.new", stability="x")})
    before = contents(tmp_path / ".cardinal")
    assert not generate(broken).report.ok
    rename = Path.rename

    def fail_to_swap_in(path, target):
        if (path / "modules/port.new.txt").exists():
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", fail_to_swap_in)
    with pytest.raises(CardinalError, match="No space"):
        generate(deck_of(tmp_path, {"b.ts": card("port.new")}))
    assert contents(tmp_path / ".cardinal") == before


def test_init_writes_only_the_configuration_unless_asked(tmp_path):
    write(tmp_path, {"package.json": '{"name": "@us/2 Harbors"}'})
    assert initialize(tmp_path) == [".llmnav/config.json", ".llmnav/schema/config.schema.json"]
    assert deck_of(tmp_path, {}).config.repository_id == "repo-2-harbors"
    assert initialize(tmp_path, force=True) == []


def test_init_merges_and_then_changes_nothing(tmp_path):
    tasks = '{\n\t// ours, "really"\n\t"tasks": [\n\t\t{"label": "a // b"} // last\n\t],\n}\n'
    write(
        tmp_path,
        {
            ".llmnav/config.json": '{"repositoryId": "ours"}',
            "AGENTS.md": "\ufeffTop\r\n<!-- llmnav:start -->\r\nold\r\n<!-- llmnav:end -->\r\nEnd",
            "CLAUDE.md": "Ours",
            ".vscode/tasks.json": tasks,
            "package.json": '{\n    "scripts": {\n        "cards:check": "ours"\n    }\n}\n',
        },
    )
    options = {"task": True, "package_scripts": True, "force": True}
    initialize(tmp_path, ["agents", "claude", "cursor"], **options)
    files = {path: data.decode() for path, data in contents(tmp_path).items()}
    assert re.fullmatch(r"(?s)\ufeffTop\r\n.*cardinal check.*-->\r\nEnd", files["AGENTS.md"])
    assert "\r\nold" not in files["AGENTS.md"]
    assert files["CLAUDE.md"].startswith("Ours\n\n## Cards")
    assert files[".cursor/rules/llmnav.mdc"].startswith("---\n")
    assert json.loads(files[".llmnav/config.json"])["repositoryId"] == "ours"
    assert (
        '"cards:check": "ours",\n        "cards:format": "cardinal format"' in files["package.json"]
    )
    bare = files[".vscode/tasks.json"].replace('// ours, "really"', "", 1).replace("// last", "", 1)
    assert len(bare) == len(files[".vscode/tasks.json"]) - 24
    assert json.loads(bare) == {"tasks": [{"label": "a // b"}, TASK], "version": "2.0.0"}
    assert initialize(tmp_path, ["agents", "claude", "cursor"], **options) == []


def test_init_writes_nothing_if_a_file_cannot_be_merged(tmp_path):
    write(tmp_path, {".vscode/tasks.json": '{"tasks": [}'})
    with pytest.raises(CardinalError, match=r"tasks\.json cannot be merged"):
        initialize(tmp_path, task=True)
    assert list(contents(tmp_path)) == [".vscode/tasks.json"]


def test_the_problem_matcher_reads_checks_output(tmp_path):
    (finding,) = findings_of(deck_of(tmp_path, {"my dir/a.ts": card(stability="x")}))
    found = re.match(TASK["problemMatcher"]["pattern"]["regexp"], finding_line(finding))
    assert found.groups() == ("my dir/a.ts", "4", "11", "error", "LNV005", finding.message)
