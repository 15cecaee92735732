"""Links to ASP.NET's actions and pages: tag helpers, `Url.Action` and redirects."""

from __future__ import annotations

import posixpath
import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code
from cardinal.frameworks.literals import constant
from cardinal.frameworks.routes.aspnet import action_name
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import ROUTE_NAME

_TAG = re.compile(r'<(\w+)((?:"[^"\n]{0,300}+"|[^<>"]){1,600}+)')
_HELPER = re.compile(r'asp-(action|controller|page|route)="([\w/.]+)"')
_VIEW_FOLDER = re.compile(r"(?:^|/)Views/(\w+)/")
# The position of the action's name. The controller's follows it.
_BUILDERS = {
    **dict.fromkeys(("RedirectToAction", "CreatedAtAction", "AcceptedAtAction", "Action"), 0),
    **dict.fromkeys(("BeginForm", "RedirectToActionPermanent"), 0),
    "ActionLink": 1,
}


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    folder = _VIEW_FOLDER.search(code.path)
    for call in code.calls(*_BUILDERS):
        written = call.argument(_BUILDERS[call.name], "actionName", "action")
        given = constant(call.argument(_BUILDERS[call.name] + 1, "controllerName", "controller"))
        own = call.class_.name if call.class_ else folder[1] if folder else ""
        if (action := constant(written)) and (given or own):
            emit.use(written, ROUTE_NAME, action_name(given or own, action), "link")
    for call in code.calls("RedirectToPage", "Page"):
        emit.use(call.argument(0), ROUTE_NAME, _page(code, constant(call.argument(0))), "link")
    for tag in _TAG.finditer(source.text) if code.mentions("asp-") else ():
        found = {each[1]: each for each in _HELPER.finditer(source.text, *tag.span(2))}
        controller = (
            found["controller"][2] if "controller" in found else folder[1] if folder else ""
        )
        if written_name := found.get("action") or found.get("page") or found.get("route"):
            name = {
                "action": action_name(controller, written_name[2]),
                "page": _page(code, written_name[2]),
                "route": written_name[2],
            }[written_name[1]]
            is_posted = tag[1] in ("form", "button") and 'method="get"' not in tag[2].lower()
            key = x.key(ROUTE_NAME, name, "POST" if is_posted else "GET")
            emit.refer(
                code.place_at(*written_name.span(2)), key, "request" if is_posted else "link"
            )


def _page(code: Code, written: str) -> str:
    """A page's name, which may be relative to this page's folder."""
    if not written or written.startswith("/"):
        return written
    folder = code.path.rpartition("Pages/")[2].rpartition("/")[0]
    return posixpath.normpath(posixpath.join("/", folder, written))
