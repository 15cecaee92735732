"""Django's settings: the modules that give them, and the code that reads or overrides them."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import constant
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import SETTING

_PATH = re.compile(r"(^|/)(\w*settings\w*|conf|config)(/[\w/]+)?\.py$")
_STOCK = re.compile(
    r"\n(INSTALLED_APPS|DATABASES|ROOT_URLCONF|MIDDLEWARE|SECRET_KEY|ALLOWED_HOSTS)\b"
    r"|\nfrom [\w.]*(base|common|settings|defaults?) import \*"
)
_IMPORT = re.compile(r"from django\.conf import [\w, ]*?\bsettings\b(?: as (\w+))?")
_NAME = re.compile(r"[A-Z][A-Z0-9_]+")


def is_settings_module(code: Code) -> bool:
    return bool(_PATH.search(code.path) and _STOCK.search("\n" + code.source.text))


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    for each in code.definitions if is_settings_module(code) else ():
        if _NAME.fullmatch(each.name) and each.kind in ("constant", "variable"):
            emit.register(code.place(each), SETTING, each.name, each)
    if imported := _IMPORT.search(source.text):
        _read_uses(code, imported[1] or "settings")
    for name in code.names("override_settings", "modify_settings") + code.names(
        "settings", after="self."
    ):
        _read_overrides(name.called)


def _read_overrides(call: Term) -> None:
    for pair in call.pairs:
        if _NAME.fullmatch(pair.name):
            emit.use(pair.label, SETTING, pair.name, "registration")


def _read_uses(code: Code, settings: str) -> None:
    member = re.compile(rf"{settings}(?<![\w.]{settings})\.([A-Z][A-Z0-9_]+)\b".encode())
    for name in code.matching(member, 1):
        if name.form == "name":
            emit.use(name, SETTING, name.text, "read")
    given = re.compile(rf"""attr\(\s*{settings},\s*(["']\w+["'])""".encode())
    for written in code.matching(given, 1):
        emit.use(written, SETTING, constant(written), "read")
