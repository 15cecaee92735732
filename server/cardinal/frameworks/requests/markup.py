"""URLs in markup: links, forms and htmx's attributes, in templates, components and JSX."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.literals import HOLE
from cardinal.frameworks.places import FileLayout
from cardinal.syntax.links.facts import Body, SourceFile

_ATTRIBUTE = re.compile(
    r"(?P<name>href|action|to|routerLink|hx-(?P<verb>get|post|put|patch|delete))\]?="
    r"""(?:"(?P<a>(?:<%[^%\n]{0,200}%>|\{\{[^{}\n]{0,200}\}\}|[^"\n]){1,300}+)"|'(?P<b>[^'\n]{1,300}+)'"""
    r"|\{(?P<c>[`'\"][^\n]{0,300}?[`'\"])\})"
)
_PREFIX = re.compile(r"(?:\s|data-|th:|:|\[|form)\Z")
# What the template languages put into text.
_EXPRESSION = re.compile(
    r"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|<\?.*?\?>|[$#]?\{[^{}]*\}|@\([^()]*\)|@[\w.]+"
)
_THYMELEAF = re.compile(r"@\{(?:__)?([^()]*)(?:\(.*\))?\}")
_METHOD = re.compile(r"""\bmethod=["']?(\w*)""", re.I)
_OVERRIDE = re.compile(r"""(?:@method\(|name=["']_method["'] value=)["'](\w+)""")
_ASSET = re.compile(r"\.(css|m?js|ico|png|jpe?g|gif|svg|webp|woff2?|webmanifest)([?#]|$)")
_REACH = 600


def read(source: SourceFile, body: Body) -> None:
    code, text = FileLayout(source, body), source.text
    for found in _ATTRIBUTE.finditer(text):
        group = "a" if found["a"] else "b" if found["b"] else "c"
        before = text[max(found.start() - _REACH, 0) : found.start()]
        url = _url_of(found[group])
        if not _PREFIX.search(before[-5:]) or not url or _ASSET.search(url):
            continue
        at = code.place_at(*found.span(group))
        if found["verb"]:
            emit.request(at, found["verb"].upper(), url)
        elif found["name"] != "action":
            emit.request(at, "GET", url, kind="link")
        elif (start := before.lower().rfind("<form")) >= 0:
            after = text[found.end() : found.end() + _REACH].partition("</form")[0]
            emit.request(at, _form_method(before[start:], after), url)


def _url_of(written: str) -> str:
    if thymeleaf := _THYMELEAF.fullmatch(written):
        written = thymeleaf[1]
    elif written[0] in "`'\"":
        # A bound attribute, whose value is a string in code.
        inner, _, rest = written[1:].partition(written[0])
        written = inner + HOLE * bool(rest)
    url = _EXPRESSION.sub(HOLE, written)
    is_path = url.lstrip(HOLE).startswith("/") and not url.startswith("//") and " " not in url
    return url if is_path else ""


def _form_method(before: str, after: str) -> str:
    given = _OVERRIDE.search(after) or _METHOD.search(before + after.partition(">")[0])
    return given[1].upper() if given else "GET"
