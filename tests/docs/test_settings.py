"""Every setting is documented, and every documented one exists."""

import json
import re

from cardinal.workspace import settings, user
from tests.docs.pages import ROOT, SERVER, page, sources, spans

VARIABLE = re.compile(r"\bCARDINAL_[A-Z_]+\b")


def test_the_keys_of_the_settings_files():
    keys = {*settings.SCHEMA, *user.SCHEMA}
    text = page("settings.md")
    listed = {spans(cell)[0] for cell in re.findall(r"^\| (`[a-z_.]+`)", text, re.M)}
    assert listed == keys


def test_the_environment_variables():
    read = set(re.findall(r'"(CARDINAL_[A-Z_]+)"', sources(SERVER)))
    assert set(VARIABLE.findall(page("settings.md"))) == read


def test_the_extensions_settings():
    manifest = json.loads((ROOT / "extension/package.json").read_bytes())["contributes"]
    groups = manifest["configuration"]
    groups = groups if isinstance(groups, list) else [groups]
    declared = {name for group in groups for name in group["properties"]}
    text = page("editor.md")
    assert set(re.findall(r"^\| `(cardinal\.[\w.]+)`", text, re.M)) == declared
