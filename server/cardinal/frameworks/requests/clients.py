"""Requests that code makes: `fetch`, HTTP clients and test clients, in any language.

A call is a request only if its argument reads like a URL and its receiver like a client, since
`get("/x")` may as well read a map.
"""

from __future__ import annotations

import re

from cardinal.frameworks import emit
from cardinal.frameworks.calls import Code, Term
from cardinal.frameworks.literals import HOLE, fillers_of, join_paths, pattern_of, text_of
from cardinal.frameworks.requests.names import named_route
from cardinal.frameworks.routes import express, go
from cardinal.frameworks.routes.routers import VERBS, method_of
from cardinal.syntax.links.expressions import UNKNOWN, Expression
from cardinal.syntax.links.facts import Body, SourceFile

_VERB = "|".join(VERBS)
# `get`, `GetAsync`, `postJson`, `PutAsJsonAsync`, `getForEntity`, `$get`.
_VERB_CALL = re.compile(
    rf"(?i)\$?({_VERB}|del)(?:_?(?:as|from)?_?json|string|bytearray|stream|form|for(?:object|entity))?"
    r"(?:async)?"
)
# These take the method as an argument or an option. With neither, it is GET.
_SENDERS = frozenset(
    {"fetch", "$fetch", "ofetch", "useFetch", "useLazyFetch", "useSWR", "axios", "ky", "got"}
    | {"ajax", "$http", "inject", "urlopen", "Request", "NewRequest", "NewRequestWithContext"}
    | {"HttpRequestMessage", "EventSource", "WebSocket", "websocket_connect", "ws_connect"}
    | {"visit", "goto", "sendBeacon", "NextRequest"}
)
# The same, but only on a client.
_CLIENT_SENDERS = frozenset(
    {"request", "open", "generic", "stream", "call", "json", "exchange", "send", "Send"}
)
# A search skips ahead quickly only if every alternative starts with one plain letter.
_CANDIDATE = re.compile(
    rb"(?:get|Get|p(?:ost|ut|atch)|P(?:ost|ut|atch)|del(?:ete)?|Del(?:ete)?|head|Head"
    rb"|options|Options|fetch|Fetch|request|Request|uri|"
    + "|".join(re.escape(each) for each in sorted(_SENDERS | _CLIENT_SENDERS)).encode()
    + rb")\w{0,20}+(?=[(<]| [\"'\w])"
)
# Python's clients have few names, and patterns that start with a fixed letter are far faster.
_PYTHON_CANDIDATES = (
    re.compile(rf"\.(?:{_VERB}|request|open|generic|stream|goto|w\w+_connect)(?=\()".encode()),
    *(re.compile(word + rb"(?=\()") for word in (b"fetch", b"urlopen", b"_request")),
)
_SURE = re.compile(rb"etch|Async|(?:http|axios|api|ky)(?:Client|Instance)?\.")
_OPENING = re.compile(rb"[^\n]{0,120}+(?:(?<=[({,])\n[^\n]{0,120}+){0,3}")
_TAKES_VARIABLE = re.compile(rb"\(\$?\w{1,60}+[,)]")
_URL_LIKE = re.compile(rb"(?i)/|ur[li]|path|endpoint|reverse|route|api|href|link")
_CLIENT = re.compile(
    r"(?i)client|http|axios|(^|_)api|api$|agent|supertest|fetch|request(s|builders)?$|^(ky|got|\$|cy)$"
    r"|^(jquery|faraday|rest|resttemplate|mvc|mockmvc|xhr|inertia|browser|page|conn|given|when)$"
)
_WEB_CLIENT = re.compile(r"\$?(http|axios|api|ky)(Client|Instance)?")
_TEST_CLIENT = re.compile(r"(?i)^(c|ac|app|server|session|tester|test_?app|self|\$?this)$")
_NO_CLIENT = re.compile(
    r"(?i)^(nock|responses|respx|httpretty|pook|rsps)$|mock$|mocker$|^mock(?!mvc)|redis|cache|etcd"
    r"|^zk|s3|factory$|^rf$|settings$|config$"
)
_WRAPPER = re.compile(r"(?i)^(?!stub|mock|expect|assert)(.*fetch|.*request$|api$|http$)")
_PLAIN = re.compile(rf"[\w{HOLE}.~%@:{{}}/+,=-]*(?:[?#].*)?", re.S)
_ABSOLUTE = re.compile(rf"{HOLE}*/|(?:https?|wss?|{HOLE}):?//")
_PATH_LITERAL = re.compile(rb"""["']/[A-Za-z][\w/.?=&%{}-]{0,200}+["']""")
_METHODS = tuple(verb.upper() for verb in VERBS)
_MAX_ROW = 4
_BEFORE_URL = re.compile(r"(?i)method|ctx|context|background|todo|t")
_BASES = ("baseURL", "baseUrl", "prefixUrl", "base_url")
_ROUTE_TESTS = {"javascript": express.is_route, "go": go.is_route}


def read(source: SourceFile, body: Body) -> None:
    code = Code(source, body)
    if code.mentions(*express.FAKE_SERVERS, "routes.draw", "Route::"):
        return
    patterns = _PYTHON_CANDIDATES if code.family == "python" else (_CANDIDATE,)
    found = (each for pattern in patterns for each in pattern.finditer(code.parsed.source))
    has_table = code.is_test and bool(_PATH_LITERAL.search(code.parsed.source))
    ends = [each.end() for each in found if _is_promising(each, has_table)]
    names = dict.fromkeys(code.term_at(end - 1, end) for end in ends)
    calls = [call for name in names if name.form == "name" and (call := name.called).form == "call"]
    for call in calls:
        _read_call(call)
    if code.is_test:
        _request_listed(code, any(map(_takes_unknown_url, calls)))
    if code.is_test and any(each.kind == "fixture" for each in body.references):
        _read_wrappers(code, calls)


def _is_promising(found: re.Match[bytes], has_table: bool) -> bool:
    """Most calls of `get` are not worth a look at their nodes."""
    if has_table and _TAKES_VARIABLE.match(found.string, found.end()):
        return True
    arguments = _OPENING.match(found.string, found.end())
    callee = found.string[max(found.start() - 16, 0) : found.end()]
    return bool(_SURE.search(callee) or (arguments and _URL_LIKE.search(arguments[0])))


def base_of(made: Term) -> Term:
    """The base URL in `axios.create({ baseURL })` and its like."""
    return made.option(*_BASES) if made.form == "call" else made.code.nothing


def _read_call(call: Term) -> None:
    name, verb = call.name, _VERB_CALL.fullmatch(call.name)
    if name == "uri":
        # WebClient and RestClient: `client.get().uri("/x")`.
        if (verb := _VERB_CALL.fullmatch(call.receiver.name)) and call.receiver.form == "call":
            _request(call, verb[1].upper(), call.argument(0))
    elif verb:
        written = _url_argument(call)
        if _may_be_url(written) and _is_client(call) and not _declares_route(call):
            _request(call, "DELETE" if verb[1] == "del" else verb[1].upper(), written)
    elif name in _SENDERS or name in _CLIENT_SENDERS or _WRAPPER.search(name):
        written = _url_argument(call)
        if not _may_be_url(written) or (name in _CLIENT_SENDERS and not _is_client(call)):
            return
        if _takes_segments(call):
            _request_segments(call)
        elif name != "Request" or not call.code.mentions("scrapy"):
            _request(call, _method(call), written)


def _declares_route(call: Term) -> bool:
    test = _ROUTE_TESTS.get(call.code.family)
    return bool(test and test(call)) or (call.block.form == "function" and not call.receiver)


def _url_argument(call: Term) -> Term:
    """It comes first, or after a context and a method, or among the options."""
    for each in call.arguments[:3]:
        if not method_of(each) and not _BEFORE_URL.fullmatch(each.name):
            return each.value.keyword("url", "path", "uri") if each.value.form == "map" else each
    return call.keyword("url", "path")


def _may_be_url(written: Term) -> bool:
    return written.value.form in ("string", "sum", "format", "call", "name", "member")


def _is_client(call: Term) -> bool:
    receiver = call.receiver
    if not receiver:
        # Rails, MockMvc and Pest give their tests these as functions.
        is_plain = call.name not in _CLIENT_SENDERS or call.name == "request"
        return is_plain and (call.code.is_test or text_of(call.argument(0)) is not None)
    if receiver.name == "client":
        return True
    root = call.chain[0]
    made = receiver.value
    names = [receiver.name, made.name, made.receiver.name, root.name if root != call else ""]
    names += [root.receiver.name]
    names = [each.lstrip("@_") for each in names if each]
    if any(_NO_CLIENT.search(each) for each in names) or made.form in ("map", "list"):
        return False
    if any(_CLIENT.search(each) for each in names):
        return True
    if call.code.is_test and any(_TEST_CLIENT.match(each) for each in names):
        return True
    # A test's client is often named after its user, as in `admin.get("/users")`.
    if call.code.is_test and (text_of(call.argument(0)) or "").startswith("/"):
        return bool(_VERB_CALL.fullmatch(call.name))
    # No container is posted to.
    return call.name.lower().startswith("post")


def _method(call: Term) -> str:
    """The method that a sender is given, or "" if only running the code would tell."""
    given = call.option("method", *["type"] * (call.name == "ajax"))
    if given:
        return method_of(given)
    if named := next(filter(None, map(method_of, call.arguments[:3])), ""):
        return named
    if call.name == "sendBeacon":
        return "POST"
    options = [each.value for each in call.arguments if each != _url_argument(call)]
    is_open = any(e.form != "map" or any(p.form == "spread" for p in e.parts) for e in options)
    return "" if is_open or call.keyword("data") or call.name not in _SENDERS else "GET"


def _request(call: Term, method: str, written: Term) -> None:
    if named_route(written, method):
        return
    url, fillers = _url_of(written)
    if not url.strip(HOLE) or not _PLAIN.fullmatch(url):
        return
    # Only scripts share a client and its base URL between files.
    has_bases = call.code.family == "javascript" or call.code.mentions("base_url=")
    client = (call.receiver or call.callee) if has_bases else call.code.nothing
    takes_base = url.startswith("/") or not _ABSOLUTE.match(url)
    if not _ABSOLUTE.match(url):
        # A relative URL needs a base, and a word alone is more likely a key of some store.
        has_base = base_of(client.value) or _WEB_CLIENT.fullmatch(client.name)
        is_sure = "/" in url or call.name.endswith("Async") or has_base
        if not is_sure or url.startswith((HOLE, "#", "?")) or ":" in url.partition("/")[0]:
            return
        url, fillers = HOLE + "/" + url.lstrip("./"), [UNKNOWN, *fillers]
    held = UNKNOWN
    if takes_base and (base := base_of(client.value)):
        is_relative = url.startswith(HOLE)
        url = join_paths(pattern_of(base), url[is_relative:])
        fillers = [*fillers_of(base), *fillers[is_relative:]]
    elif takes_base and client.form in ("name", "member"):
        # A client that another file made may have a base URL.
        held = client.expression
    # A page calls its own server, and a test its own project. A server mostly calls others.
    code = call.code
    may_be_foreign = not (code.is_test or code.family == "javascript" or code.mentions("Blazor"))
    emit.request(written, method, url, fillers, client=held, may_be_foreign=may_be_foreign)


def _takes_unknown_url(call: Term) -> bool:
    written = _url_argument(call)
    is_unknown = written.value.form in ("name", "member") and text_of(written) is None
    is_verb = is_unknown and _VERB_CALL.fullmatch(call.name)
    return (is_unknown and call.name in _SENDERS) or bool(is_verb and _is_client(call))


def _request_listed(code: Code, takes_unknown_url: bool) -> None:
    """A test may take its URLs from a table, in which each path may be one.

    That is assumed if it requests an unknown URL, or if a row has a method beside its path. A
    helper that is given a client and a path, as in `check(client, "/users")`, counts as a row.
    """
    if not takes_unknown_url and not code.mentions(*_METHODS, "client,"):
        return
    used = {each.span for each in code.body.references if each.kind == "request"}
    for written in code.matching(_PATH_LITERAL):
        row = written.parent.parent if written.parent.form == "pair" else written.parent
        if written.span in used:
            continue
        if row.form == "call" and any(each.name.endswith("client") for each in row.arguments):
            emit.request(written, "", HOLE + pattern_of(written), may_be_foreign=True)
        elif row.form in ("list", "map"):
            given = [row.keyword("method")] if row.form == "map" else row.parts[:_MAX_ROW]
            method = next(filter(None, map(method_of, given)), "")
            if method or takes_unknown_url:
                emit.request(written, method, HOLE + pattern_of(written), may_be_foreign=True)


def _url_of(written: Term) -> tuple[str, list[Expression]]:
    """A function that makes a URL from a path puts a base before it."""
    held, text = written.value, text_of(written)
    if text is None and held.form == "call" and re.search(r"(?i)ur[li]", held.name):
        path = text_of(held.argument(0)) or ""
        if path.startswith("/"):
            return HOLE + path, [UNKNOWN, *fillers_of(held.argument(0))]
    return text or "", fillers_of(written) if text and HOLE in text else []


def _takes_segments(call: Term) -> bool:
    """Whether it is a test's wrapper that joins its arguments: `fetch("api", "items", id)`."""
    first = text_of(call.argument(0)) or ""
    is_given = call.name in call.function.parameters and not call.receiver
    return call.code.is_test and is_given and bool(first) and not method_of(call.argument(0))


def _request_segments(call: Term) -> None:
    url = join_paths("/", *map(pattern_of, call.arguments))
    method = method_of(call.keyword("method")) if call.keyword("method") else "GET"
    emit.request(call.argument(0), method, url)


def _read_wrappers(code: Code, known: list[Term]) -> None:
    """Whatever its name, a fixture that is called with an HTTP method makes requests."""
    pairs = (name.parent for name in code.names("method"))
    calls = (each.parent for each in pairs if each.form == "pair" and method_of(each.parts[0]))
    names = {call.name for call in calls if call.form == "call" and _takes_segments(call)}
    names -= {call.name for call in known if _WRAPPER.search(call.name)}
    for call in code.calls(*names) if names else ():
        if _takes_segments(call):
            _request_segments(call)
