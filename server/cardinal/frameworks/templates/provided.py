"""A template provides the names by which code asks for it."""

from __future__ import annotations

import re

from cardinal.languages import language_for
from cardinal.languages.razor.names import is_razor, view_name
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import ENTRY_POINT, TEMPLATE, Key

# The folders from which frameworks count a template's name. Inertia's pages are components.
_ROOT = re.compile(r"(?:^|(?<=/))(?:templates?|[vV]iews|jinja2|WEB-INF/jsp|Pages|js/pages)/")
_SCRIPTED_PAGES = re.compile(r"resources/js/[Pp]ages/|(frontend|javascript)/pages/")
# Pages for errors, and replacements for the templates of a framework or a library.
_BY_ITSELF = re.compile(
    r"(?:templates|views)/(?:errors/)?(?:[45]\d\d|error)\.|templates/(?:bundles|registration)/"
    r"|views/(?:vendor|devise|kaminari)/"
)
# Without such a folder, the name may be counted from any of the nearest ones.
_MAX_FOLDERS = 3


def read(source: SourceFile, body: Body) -> None:
    path = source.path
    language = language_for(path, source.text)
    # Code in a folder of that name is a package of handlers, except where a view is plain PHP.
    is_plain_view = "?>" in source.text and language.family == "php"
    is_code = language.family and not (language.is_template or is_plain_view)
    if is_code and not _SCRIPTED_PAGES.search(path):
        return
    if _BY_ITSELF.search(path):
        body.keys.append(Key(ENTRY_POINT, "framework", (1, 0, 0), x.THIS_FILE))
    names = (
        [view_name(path)]
        if is_razor(path)
        else [path[root.end() :] for root in _ROOT.finditer(path)]
    )
    if not names and language.is_template:
        parts = path.split("/")
        names = ["/".join(parts[-count:]) for count in range(1, _MAX_FOLDERS + 2)]
    for name in dict.fromkeys(spelling for each in names for spelling in (each, _bare(each))):
        body.keys.append(Key(TEMPLATE, name, (1, 0, 0), x.THIS_FILE))


def _bare(name: str) -> str:
    """`issues/show` for `issues/show.html.erb`."""
    folder, slash, file = name.rpartition("/")
    return folder + slash + file.partition(".")[0]
