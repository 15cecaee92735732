"""The types that JSDoc gives to JavaScript. They type values, and are never uses themselves."""

from __future__ import annotations

import re

from cardinal.languages.javascript.keys import WHOLE
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import UNKNOWN, Expression

RESULT = "@returns"

_TAG = re.compile(
    r"@(param|arg|returns?|type|typedef)\s+\{([^{}\n]{1,200})\}(?:[ \t]+\[?([\w$.]+))?"
)
_NAMED = re.compile(
    r"""(?:import\(["'](?P<module>[^"']+)["']\)\.?)?(?P<name>[\w$.]*?)"""
    r"(?:\.?<(?P<argument>.*)>)?(?P<array>\[\])?"
)
_UNINFORMATIVE = frozenset({"any", "unknown", "object", "Object", "null", "undefined", "Function"})


class JsDoc:
    def __init__(self, text: str) -> None:
        tags = _TAG.findall(text) if "@typedef" in text else ()
        self._typedefs = {name: written for tag, written, name in tags if tag == "typedef"}

    def types(self, comment: str) -> dict[str, Expression]:
        """Each parameter's type by its name, with `RESULT` and `@type`."""
        found = {}
        for tag, written, name in _TAG.findall(comment):
            key = name if tag in ("param", "arg") else RESULT if "return" in tag else "@" + tag
            found[key] = self._type(written, True)
        return found

    def _type(self, written: str, follow: bool) -> Expression:
        alternatives = [written] if "<" in written else written.split("|")
        return x.union(self._single(each.strip(" ?!=()"), follow) for each in alternatives)

    def _single(self, written: str, follow: bool) -> Expression:
        match = _NAMED.fullmatch(written)
        if (
            match is None
            or match["name"] in _UNINFORMATIVE
            or not (match["module"] or match["name"])
        ):
            return UNKNOWN
        name, parts = match["name"], match["name"].split(".")[:4]
        if match["module"]:
            named = x.member(x.module(match["module"]), parts.pop(0) or WHOLE)
        else:
            named = x.name(parts.pop(0))
        for part in parts:
            named = x.member(named, part)
        if match["argument"] and name in ("Array", "ReadonlyArray", "Set", "Iterable", "Promise"):
            item = self._type(match["argument"], follow)
            holds = item if name == "Promise" else x.items(item)
        elif follow and not match["module"] and name in self._typedefs:
            holds = self._type(self._typedefs[name], False)
        else:
            holds = x.instance(named)
        return x.items(holds) if match["array"] else holds
