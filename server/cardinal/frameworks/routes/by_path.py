"""Routes that a file's path declares: Next.js, Nuxt and SvelteKit.

Any project may have a folder called `pages`, so those routes count only where the framework's own
configuration stands above them.
"""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.places import FileLayout, Site
from cardinal.frameworks.routes.routers import ANY, VERBS
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.facts import Body, SourceFile
from cardinal.syntax.links.keys import ENTRY_POINT, MIDDLEWARE, application

_SCRIPT = r"\.[cm]?[jt]sx?$"
_NEXT_APP = re.compile(rf"((?:.*/)?)(route|page){_SCRIPT}")
_NUXT_SERVER = re.compile(
    rf"(?:^|/)server/(?:routes/|(?=api/))(.*?)(?:\.({'|'.join(VERBS)}))?{_SCRIPT}"
)
_SVELTE = re.compile(r"(?:^|/)src/routes/((?:.*/)?)\+(server|page)(@[^./]*)?(\.server)?\.(\w+)$")
_MIDDLEWARE = re.compile(
    rf"(?:^|/)(?:middleware|proxy|hooks\.server|server/middleware/[^/]+){_SCRIPT}"
)
_PARAMETER = re.compile(r"\[(\[?)(\.\.\.)?(\w*)(?:=\w+)?\]\]?")
_AROUND_PAGE = re.compile(
    r"(^|/)app/(.*/)?(page|layout|template|loading|error|not-found|sitemap|robots)\.[jt]sx?$"
    r"|(^|/)pages/_(app|document|error)\.[jt]sx?$|/\+(page|layout|error)[^/]*$"
)
_HOOKS = ("load", "metadata", "generateMetadata", "generateStaticParams", "viewport")
_BASE_PATH = re.compile(r"""basePath: *["'](/[\w/-]*)""")


def read(source: SourceFile, body: Body) -> None:
    code, path = FileLayout(source, body), source.path
    folder, _, name = path.rpartition("/")
    if name == "package.json" or name.startswith(("next.config.", "nuxt.config.")):
        _read_configuration(code, folder, name)
    elif re.search(r"\.(test|spec|stories|d)\.", name):
        return
    elif found := _SVELTE.search(path):
        _read_svelte(code, found[1], found[2], found[3], found[5] == "svelte")
    elif (found := _NUXT_SERVER.search(path)) and code.mentions("ventHandler", "SocketHandler"):
        _add(*_default(code), (found[2] or ANY).upper(), _pattern(found[1]), x.UNKNOWN)
    elif _MIDDLEWARE.search(path) and code.mentions("next/server", "ventHandler", "resolve("):
        named = (_exported(code, each) for each in ("middleware", "proxy", "handle"))
        at, holder = next(filter(None, named), None) or _default(code)
        emit.provide(at, MIDDLEWARE, name.partition(".")[0], holder)
    else:
        _read_app_folder(code)
        _read_pages_folder(code)
    if _AROUND_PAGE.search(path):
        _read_hooks(code)


def _read_configuration(code: FileLayout, folder: str, name: str) -> None:
    text, top = code.source.text, code.place_at(0, 0)
    for word in ("next", "nuxt"):
        if name.startswith(word) or re.search(rf'"{word}3?" *: *"[\^~>\dlcw]', text):
            emit.mount(top, application(f"{word} {folder}"))
            if base := _BASE_PATH.search(text):
                emit.prefix(top, application(f"{word} {folder}"), base[1])


def _below(path: str, folder: str) -> list[tuple[str, str]]:
    """For each `folder` on a path: the root of the project that it would be in, and the rest."""
    parts = path.split("/")
    return [
        ("/".join(parts[: at - (parts[at - 1 : at] == ["src"])]), "/".join(parts[at + 1 :]))
        for at, part in enumerate(parts[:-1])
        if part == folder
    ]


def _read_app_folder(code: FileLayout) -> None:
    candidates = _below(code.path, "app")
    for root, rest in candidates:
        found, router = _NEXT_APP.fullmatch(rest), application(f"next {root}")
        if found is None or re.search(r"(^|/)(_|\(\.)", found[1]):
            continue
        if found[2] == "route":
            _read_verbs(code, _pattern(found[1]), router, needs_mount=len(candidates) > 1)
        else:
            at, handler = _default(code)
            files = [up + name for up in _ways_up(found[1]) for name in ("layout", "template")]
            through = [*_rendered(files), x.name("generateMetadata")]
            patterns = [_pattern(found[1])]
            emit.route(at, ["GET"], patterns, handler, router, "", through, needs_mount=True)


def _ways_up(folder: str) -> list[str]:
    """The relative paths from `a/b/` to itself and to each folder above it, the root last."""
    return ["../" * steps or "./" for steps in range(folder.count("/") + 1)]


def _rendered(specifiers: list[str]) -> list[Expression]:
    """What Next runs in those of the files around a page that exist."""
    exports = ("default", "generateMetadata")
    return [x.field(x.module(each), name) for each in specifiers for name in exports]


def _read_pages_folder(code: FileLayout) -> None:
    for root, rest in _below(code.path, "pages"):
        pattern = _pattern(rest.rpartition(".")[0])
        if rest.endswith(".vue"):
            for each in {root, re.sub(r"(^|/)app$", "", root)}:
                at, router = code.place_at(0, 0), application(f"nuxt {each}")
                _add(at, x.THIS_FILE, "GET", pattern, router, needs_mount=True)
        elif re.search(_SCRIPT, rest) and rest[0] != "_" and code.mentions("default", "exports"):
            method, router = ANY if rest.startswith("api/") else "GET", application(f"next {root}")
            at, handler = _default(code)
            loaders = map(x.name, ("getServerSideProps", "getStaticProps", "getStaticPaths"))
            shell = [_ways_up(rest)[-1] + name for name in ("_app", "_document") if method != ANY]
            through = (*loaders, *_rendered(shell))
            emit.route(at, [method], [pattern], handler, router, "", through, needs_mount=True)


def _pattern(path: str) -> str:
    """Groups and slots, such as `(shop)` and `@modal`, are not part of a URL."""
    segments = [each for each in path.split("/") if each and not re.fullmatch(r"\(.*\)|@\w+", each)]
    segments = segments[:-1] if segments[-1:] == ["index"] and not path.endswith("/") else segments

    def parameter(found: re.Match[str]) -> str:
        name = found[3] or "rest"
        return f"{{*{name}}}" if found[2] else f"{{{name}?}}" if found[1] else f"{{{name}}}"

    return "/" + _PARAMETER.sub(parameter, "/".join(segments))


def _read_svelte(
    code: FileLayout, folder: str, kind: str, reset: str | None, is_component: bool
) -> None:
    pattern = _pattern(folder)
    if kind == "server":
        _read_verbs(code, pattern, x.UNKNOWN)
    elif is_component:
        loads = _loads("./+page")
        handler, through = x.first(*loads, x.THIS_FILE), [*loads, x.THIS_FILE]
        # `+page@a.svelte` leaves out the layouts below the folder `a`, and `+page@.svelte` all
        # but the root's.
        names = f"/{folder}".split("/")[-2::-1]
        skipped = names.index(reset[1:]) if reset and reset[1:] in names else 0
        for up in _ways_up(folder)[skipped:]:
            through += [*_loads(f"{up}+layout"), x.module(f"{up}+layout.svelte")]
        emit.route(code.place_at(0, 0), ["GET"], [pattern], handler, through=through)
    elif actions := _exported(code, "actions"):
        _add(*actions, "POST", pattern, x.UNKNOWN)


def _loads(stem: str) -> list[Expression]:
    return [x.field(x.module(stem + ending), "load") for ending in (".server.js", ".js")]


def _read_hooks(code: FileLayout) -> None:
    """The exports that a framework calls in the files around a page."""
    found = [_exported(code, name) for name in _HOOKS]
    for at, holder in filter(None, (*found, _default(code))):
        emit.provide(at, ENTRY_POINT, "page", holder)


def _read_verbs(
    code: FileLayout, pattern: str, router: Expression, needs_mount: bool = False
) -> None:
    for name in (*map(str.upper, VERBS), "fallback"):
        if exported := _exported(code, name):
            _add(*exported, name if name.isupper() else ANY, pattern, router, needs_mount)


def _exported(code: FileLayout, name: str) -> tuple[Site, Expression] | None:
    """Where a name is exported, and what it is. `export { handler as GET }` names another."""
    for each in code.members(None):
        if each.name == name:
            return code.place(each), x.definition(name)
    listed = re.search(
        rf"export (?:const )?\{{[^{{}}]{{0,300}}?(?:(\w+) as )?\b({name})\b", code.source.text
    )
    if listed is None:
        return None
    return code.place_at(*listed.span(2)), x.first(x.name(listed[1] or name), x.THIS_FILE)


def _default(code: FileLayout) -> tuple[Site, Expression]:
    named = re.search(r"export default (?:async )?(?:function\*? *|class )?(\w*)", code.source.text)
    for each in code.members(None):
        if each.name in ("default", named[1] if named else ""):
            return code.place(each), x.definition(each.qualified_name)
    return code.place_at(*named.span() if named else (0, 0)), x.THIS_FILE


def _add(
    at: Site,
    handler: Expression,
    method: str,
    pattern: str,
    router: Expression,
    needs_mount: bool = False,
) -> None:
    emit.route(at, [method], [pattern], handler, router, needs_mount=needs_mount)
