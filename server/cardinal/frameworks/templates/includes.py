"""The includes of templates whose code is not read: Pug, Handlebars, Mustache, JSP and Go's."""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.places import FileLayout
from cardinal.linking.paths import folder_of, join
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import TEMPLATE

_BY_PATH = re.compile(
    r"""(?:^[ \t]*+(?:include|extends) ++|<(?:%@ *+|jsp:)include ++(?:file|page)=["'])"""
    r"([\w./-]++)",
    re.M,
)
_BY_NAME = re.compile(r"""(?:\{\{~?(?:#?>|!<)|\{\{-? *+template ) *+["']?([\w./-]++)""")


def read(source: SourceFile, body: Body) -> None:
    layout, path = FileLayout(source, body), source.path
    for found in _BY_PATH.finditer(source.text) if path.endswith((".pug", ".jade", ".jsp")) else ():
        name = found[1]
        ending = "" if "." in name.rpartition("/")[2] else "." + path.rpartition(".")[2]
        beside = x.within("jinja", "file", join(folder_of(path), name + ending))
        rooted = x.key(TEMPLATE, name.lstrip("/").removeprefix("WEB-INF/jsp/"))
        emit.refer(layout.place_at(*found.span(1)), rooted if name[0] == "/" else beside, "include")
    for found in _BY_NAME.finditer(source.text):
        keys = (x.key(TEMPLATE, folder + found[1]) for folder in ("partials/", "", "layouts/"))
        emit.refer(layout.place_at(*found.span(1)), x.first(*keys), "include")
