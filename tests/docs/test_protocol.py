"""docs/protocol.md against the server and the extension."""

import re
from typing import get_args

from cardinal.lsp.main import create_server
from cardinal.lsp.switches import Feature
from tests.docs.pages import ROOT, SERVER, blocks, page, rows, section, sources, spans
from tests.lsp.editor import editor_on
from tests.support import commit_all, write_files

PAGE = page("protocol.md")
REQUESTS = {
    spans(method)[0]: ([name.rstrip("?") for name in spans(params)], spans(result)[0])
    for method, params, result, _ in rows(section(PAGE, "Custom requests"))
}
# These only keep the server in step with the client.
HOUSEKEEPING = re.compile(r"initialize|shutdown|exit|/did[A-Z]|/cancel$|/windowFocused$")
PLAIN_TYPES = {
    "string": str,
    "number": int | float,
    "boolean": bool,
    "null": type(None),
    "Position": dict,
    "Range": dict,
    "Location": dict,
    "[number, number]": list,
    "[string, string]": list,
}


def read_interfaces():
    """For each interface, its fields' types. An optional field's name ends in "?"."""
    found = {}
    for name, base, body in re.findall(
        r"interface (\w+)(?: extends (\w+))? {(.*?)\n}", "".join(blocks(PAGE, "ts")), re.S
    ):
        found[name] = found.get(base, {}) | dict(re.findall(r"^  (\w+\??): (.+?);", body, re.M))
    return found


INTERFACES = read_interfaces()


def check_type(value, declared, seen):
    if declared.endswith("[]"):
        for item in value:
            check_type(item, declared[:-2], seen)
    elif declared.removesuffix(" | null") in INTERFACES and (value or declared in INTERFACES):
        declared = declared.removesuffix(" | null")
        seen.add(declared)
        fields = {name.rstrip("?"): kind for name, kind in INTERFACES[declared].items()}
        assert fields.keys() & INTERFACES[declared].keys() <= value.keys() <= fields.keys(), (
            declared
        )
        for name, item in value.items():
            check_type(item, fields[name], seen)
    else:
        assert any(
            each == f'"{value}"' or isinstance(value, PLAIN_TYPES.get(each, ()))
            for each in declared.split(" | ")
        ), (value, declared)


def test_the_methods_are_those_that_the_server_handles():
    standard = {name for row in rows(section(PAGE, "Standard features")) for name in spans(row[0])}
    sent = {"textDocument/publishDiagnostics", "$/progress"}
    handled = {m for m in create_server().protocol.fm.features if not HOUSEKEEPING.search(m)}
    assert handled == (standard - sent) | REQUESTS.keys()


def test_the_params_options_and_commands_are_those_in_the_code():
    code = sources(SERVER / "lsp")
    read = re.findall(r'[pP]arams(?:\(\w+\))?\.(?:text|flag|whole|fraction|has)\("(\w+)"', code)
    documented = {name for params, _ in REQUESTS.values() for name in params}
    assert {*read, "textDocument", "position"} == documented
    options = [spans(row[0])[0] for row in rows(section(PAGE, "Initialization options"))]
    assert options == list(get_args(Feature))
    assert set(re.findall(r'"(cardinal\.[a-z]+[A-Z]\w+)"', code)) <= set(spans(PAGE))
    assert re.findall(r"\.notify\((\w+)", code) == ["STATUS"]


def test_the_extension_relies_on_nothing_undocumented():
    code = (ROOT / "extension/src/protocol.ts").read_text("utf-8")
    assert set(re.findall(r'"(\w+/\w+)"', code)) - {"cardinal/windowFocused"} <= REQUESTS.keys()
    code = re.sub(r"/\*.*?\*/|^  \w+: request|^const .*?$", "", code, flags=re.S | re.M)
    documented = {name for params, _ in REQUESTS.values() for name in params}
    documented |= {name.rstrip("?") for fields in INTERFACES.values() for name in fields}
    assert set(re.findall(r"(\w+)\??: ", code)) <= documented


async def test_every_reply_has_its_documented_type(sample):
    commit_all(sample)
    write_files(sample, {"shop/tax.py": "def tax_rate(): ...\n", "rates.csv": "fr,20\n"})
    write_files(sample, {"a.ipynb": '{"cells": [{"cell_type": "code", "source": "money = 1"}]}'})
    values = {
        "query": "money",
        "task": "money",
        "pattern": "money",
        "textDocument": {"uri": (sample / "shop/money.py").as_uri()},
        "position": {"line": 27, "character": 9},
        "paused": False,
    }
    seen = set()
    async with editor_on(sample) as editor:
        await editor.until_ready()
        check_type(editor.statuses[-1], "IndexStatus", seen)
        for method, (params, result) in REQUESTS.items():
            given = {name: values.get(name) for name in params}
            check_type(await editor.request(method, **given), result, seen)
    assert seen == INTERFACES.keys()
