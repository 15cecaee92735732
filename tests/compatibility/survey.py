"""Ask the Cardinal that this interpreter imports what it offers."""

import argparse
import inspect
import json
import os
import re
import shlex
from pathlib import Path
from typing import get_args
from unittest import mock

import cardinal
from cardinal.cli.main import build_parser
from cardinal.lsp.switches import Feature
from cardinal.workspace.settings import load_settings
from cardinal.workspace.user import load_user_settings
from tests.compatibility.pins import Pins
from tests.lsp.raw import RawClient
from tests.support import commit_all, copy_sample, run, until, write_files

PACKAGE = Path(cardinal.__file__).parent
EXTRA_FILES = {
    ".env": "KEY=1\n",
    ".llmnav/eval/queries.jsonl": '{"query": "place an order", "expected": ["shop.checkout"]}\n',
    "cardinal.toml": "[graph]\ncore_dependents = 3\n",
    "docs/old.md": "See `shop/vanished.py`.\n",
    "shop/top.py": "import shop.a\n",
    "settings.yaml": "colour: red\n",
    "shop/labels.py": "def label(): ...\n\n\ndef caption(): ...\n",
    **{f"shop/{name}.py": "from shop.labels import label\n\nlabel()\n" for name in "abc"},
}
# Each runs with --json. Those of one command are pinned together, unless a flag changes the shape.
EXAMPLES = {
    "search": ["search tax", "search money --explain --with-tests --with-docs", "search zzqx"],
    "similar": ["similar sales_tax --explain --with-tests --with-docs", "similar shop/tax.py"],
    "sym": ["sym Money", "sym Monei"],
    "ctx": ["ctx 'place an order' --explain", "ctx money --budget 400"],
    "impact": ["impact shop/money.py", "impact sales_tax", "impact shop/checkout.py"],
    "impact --tests-only": ["impact sales_tax --tests-only"],
    "impact --untested": ["impact --untested --min-dependents 1"],
    "refs": ["refs Money", "refs shop/tax.py"],
    "calls": ["calls order_total"],
    "graph": ["graph"],
    "check": ["check", "check --docs"],
    "check --format sarif": ["check --format sarif"],
    "query": ["query order"],
    "show": ["show shop.checkout", "show shop.payments.charge"],
    "context": ["context shop.checkout"],
    "eval": ["eval"],
    "audit": ["audit"],
    "audit --summary": ["audit --summary"],
    "index": ["index"],
    "index --dry-run": ["index --dry-run"],
    "files": ["files"],
    "files PATH": ["files .env", "files shop/tax.py"],
    "status": ["status"],
    "doctor": ["doctor"],
}
EXAMPLES_AFTER_AN_EDIT = {
    "impact --diff": ["impact --diff"],
    "impact --diff --tests-only": ["impact --diff --tests-only"],
}
EXAMPLES_THAT_WRITE = {
    "init": ["init"],
    "format": ["format --check", "format"],
    "generate": ["generate --check", "generate"],
    "bundle": ["bundle --all"],
    "stop": ["stop"],
    "clean": ["clean"],
}
FAILURES = ["impact", "impact no_such_name", "search tax --top 0", "show no.such.card", "sym"]
WORKSPACE_SETTINGS = [
    "files.exclude = ['a/']",
    "files.include = ['b/']",
    "files.max_bytes = 1000",
    "files.max_bytes = 16000000",
    "search.threshold = 0.5",
    "search.threshold = 1",
    "graph.core_dependents = 1",
    "diagnostics.disable = ['CRD001']",
]
USER_SETTINGS = [
    "model.name = 'none'",
    "model.revision = 'main'",
    "model.file = 'a.onnx'",
    *(f"model.pooling = '{name}'" for name in ("mean", "cls", "last")),
    "model.query_prefix = 'q: '",
    "model.document_prefix = 'd: '",
    "model.max_tokens = 16",
    "model.max_tokens = 8192",
    "model.provider = 'CPUExecutionProvider'",
    "chroma.tenant = 'a'",
    "chroma.database = 'a'",
    "chroma.ca_file = 'a.pem'",
    "chroma.search = 'server'",
    "chroma.timeout_seconds = 600",
]
PYTHON_METHODS = ["__init__", "search", "impact", "context", "check", "catch_up", "close"]
UNDOCUMENTED = {"__init__(interactive)", "catch_up(report)", "search(cancelled)", "search(explain)"}
# The attributes that docs/python-api.md names, as paths from each method's result.
PYTHON_RESULTS = {
    "search": """semantic weak hits.path hits.kind hits.name hits.qualified_name hits.purpose
        hits.start_line hits.end_line hits.score hits.similarity hits.dependents hits.is_core
        hits.is_stale""",
    "impact": """target.path coverage dependents.path dependents.certain dependents.is_test
        dependencies transitive.path tests.path docs.path cards.path is_core_module""",
    "context": """text tokens parts.path parts.name parts.kind parts.start_line parts.end_line
        parts.is_whole parts.reason omitted.hits omitted.lines omitted.links omitted.cautions""",
    "check": """ok counts card_count findings.path findings.span.line findings.code
        findings.severity findings.message""",
}


def survey(folder):
    """It works in `folder`, with the default model and the environment's CARDINAL_HOME."""
    pins = Pins()
    root = write_files(copy_sample(folder / "sample"), EXTRA_FILES)
    commit_all(root)
    survey_flags(pins, build_parser())
    survey_settings(pins, folder / "settings")
    survey_extension(pins, json.loads((PACKAGE.parents[1] / "extension/package.json").read_bytes()))
    survey_tools(pins, run(root, "tools").json["tools"])
    with cardinal.open_workspace(root, wait=True) as engine:
        survey_python(pins, engine)
        survey_json(pins, root, EXAMPLES)
        pins.facts |= {f"cli {e} exits with {run(root, *e.split()).status}" for e in FAILURES}
        _replace(root / "shop/labels.py", "def label(): ...\n\n\n", "")
        _replace(root / "shop/retry.py", "return ", "return not ")
        _replace(root / "shop/checkout.py", "coupon: str", "code: int = 0, coupon: str")
        _replace(root / "settings.yaml", "red", "blue")
        survey_json(pins, root, EXAMPLES_AFTER_AN_EDIT)
        survey_language_server(pins, root)
    _replace(root / "shop/shipping.py", "contrat", "contract")
    _replace(root / "shop/shipping.py", "# role=", "#   role=")
    survey_json(pins, root, EXAMPLES_THAT_WRITE)
    return pins


def _replace(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def survey_flags(pins, parser, name="cli"):
    positionals = [action for action in parser._actions if not action.option_strings]
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command, own in action.choices.items():
                survey_flags(pins, own, f"{name} {command}")
            continue
        counts = {None: [1, 1], "?": [0, 1], "*": [0, None], "+": [1, None]}
        for flag in action.option_strings or [f"argument {positionals.index(action) + 1}"]:
            pins.ranges[f"{name} {flag} values"] = counts.get(action.nargs, [action.nargs] * 2)
            pins.facts |= {f"{name} {flag} takes {choice}" for choice in action.choices or ()}
    required = (action for action in parser._actions if action.required and action.nargs != "*")
    pins.close(
        f"{name} requires",
        (
            each.option_strings[0] if each.option_strings else str(positionals.index(each) + 1)
            for each in required
        ),
    )


def survey_json(pins, root, examples):
    for name, commands in examples.items():
        for command in commands:
            flags = [] if "--format" in command else ["--json"]
            outcome = run(root, *shlex.split(command), *flags)
            pins.facts.add(f"cli {command} exits with {outcome.status}")
            if outcome.out:
                pins.add_json(f"json {name}: ", outcome.json)


def survey_settings(pins, folder):
    """A setting counts if it is accepted and makes a difference. No server is contacted."""

    def load(file, text, **variables):
        write_files(folder, {"cardinal.toml": "", "config.toml": "", file: f"version = 1\n{text}"})
        with mock.patch.dict(os.environ, CARDINAL_CONFIG=str(folder / "config.toml"), **variables):
            try:
                return load_settings(folder), load_user_settings()
            except cardinal.CardinalError:
                return None

    def note(fact, loaded, without):
        if loaded not in (None, without):
            pins.facts.add(fact)

    plain, server = load("config.toml", ""), "chroma.url = 'https://chroma.invalid'\n"
    with_server = load("config.toml", server)
    note("config.toml chroma.url", with_server, plain)
    for line in WORKSPACE_SETTINGS:
        note(f"cardinal.toml {line}", load("cardinal.toml", line), plain)
    for line in USER_SETTINGS:
        note(f"config.toml {line}", load("config.toml", server + line), with_server)
    for name, value in [
        ("CARDINAL_HOME", str(folder)),
        ("CARDINAL_MODEL", "none"),
        ("CARDINAL_LINGER", "1.5"),
        ("CARDINAL_CHROMA_URL", "none"),
    ]:
        note(
            f"environment {name} applies", load("config.toml", server, **{name: value}), with_server
        )
    for file in PACKAGE.rglob("*.py"):
        names = re.findall(r'"(CARDINAL_[A-Z_]+)"', file.read_text("utf-8"))
        pins.facts |= {f"environment {name}" for name in names}


def survey_extension(pins, manifest):
    offered = manifest["contributes"]
    pins.facts.add(f"extension {manifest['publisher']}.{manifest['name']}")
    pins.facts |= {f"extension command {each['command']}" for each in offered["commands"]}
    pins.facts |= {f"extension view {v['id']}" for each in offered["views"].values() for v in each}
    for group in offered["configuration"]:
        for name, schema in group["properties"].items():
            _survey_input(pins, f"extension setting {name}", schema)


def survey_tools(pins, tools):
    for tool in tools:
        _survey_input(pins, f"mcp {tool['name']} input", tool["inputSchema"])
        _survey_output(pins, f"mcp {tool['name']} output", tool["outputSchema"])


def _types(schema):
    kinds = schema.get("type", [])
    return [kinds] if isinstance(kinds, str) else kinds


def _survey_input(pins, name, schema):
    for each in schema.get("anyOf", [schema]):
        pins.facts |= {f"{name} takes {value}" for value in [*_types(each), *each.get("enum", ())]}
        if "string" in _types(each):
            pins.ranges[f"{name} length"] = [each.get("minLength"), each.get("maxLength")]
        if {"integer", "number"} & set(_types(each)):
            pins.ranges[f"{name} value"] = [each.get("minimum"), each.get("maximum")]
        if "items" in each:
            _survey_input(pins, f"{name}[]", each["items"])
        if "properties" in each:
            pins.close(f"{name} requires", each.get("required", ()))
            for key, inner in each["properties"].items():
                _survey_input(pins, f"{name}.{key}", inner)


def _survey_output(pins, name, schema, whole=None):
    whole = whole or schema
    for each in schema.get("anyOf", [schema]):
        if "$ref" in each:
            each = whole["$defs"][each["$ref"].rpartition("/")[2]]
        pins.close(name, _types(each))
        pins.facts |= {f"{name} always has {key}" for key in each.get("required", ())}
        if "items" in each:
            _survey_output(pins, f"{name}[]", each["items"], whole)
        for key, inner in each.get("properties", {}).items():
            _survey_output(pins, f"{name}.{key}", inner, whole)


def survey_python(pins, engine):
    pins.facts |= {
        f"python cardinal.{name}" for name in cardinal.__all__ if getattr(cardinal, name)
    }
    if issubclass(cardinal.UsageError, cardinal.CardinalError):
        pins.facts.add("python UsageError is a CardinalError")
    survey_signature(pins, "open_workspace", cardinal.open_workspace)
    for name in PYTHON_METHODS:
        survey_signature(pins, name, getattr(engine, name))
    for stage in ("text", "links", "vectors"):
        engine.catch_up(stage)
    results = {
        "search": [engine.search("work out the sales tax", 3, 0.0)],
        "impact": [engine.impact(each, 3, True) for each in ("shop/money.py", "shop.checkout")],
        "context": [
            engine.context("place an order", 1000, format=each, explain=True)
            for each in ("markdown", "text", "json")
        ],
        "check": [engine.check(["shop"])],
    }
    pins.facts.add(f"python impact.coverage is {results['impact'][0].coverage}")
    for method, paths in PYTHON_RESULTS.items():
        for path in paths.split():
            for result in results[method]:
                _survey_attribute(pins, f"python {method}()", result, path.split("."))


def survey_signature(pins, name, function):
    parameters = inspect.signature(function).parameters.values()
    pins.close(f"python {name} requires", (p.name for p in parameters if p.default is p.empty))
    for at, each in enumerate(parameters):
        if f"{name}({each.name})" in UNDOCUMENTED:
            continue
        if each.kind is not each.KEYWORD_ONLY:
            pins.facts.add(f"python {name} takes {each.name} at {at}")
        if each.kind is not each.POSITIONAL_ONLY:
            default = "" if each.default is each.empty else repr(each.default)
            pins.facts.add(f"python {name} takes {each.name}={default}")


def _survey_attribute(pins, name, value, path):
    kinds = (bool, int, float, str, tuple, list, dict)
    kind = next((each.__name__ for each in kinds if isinstance(value, each)), "object")
    # A named tuple is a record, and may become any other.
    kind = "null" if value is None else "object" if hasattr(value, "_fields") else kind
    pins.close(name, [kind])
    if kind in ("tuple", "list"):
        for item in value:
            _survey_attribute(pins, f"{name}[]", item, path)
    elif path and hasattr(value, path[0]):
        _survey_attribute(pins, f"{name}.{path[0]}", getattr(value, path[0]), path[1:])


def survey_language_server(pins, root):
    def at(path, word):
        lines = (root / path).read_text("utf-8").splitlines()
        line = next(number for number, text in enumerate(lines) if word in text)
        position = {"line": line, "character": lines[line].index(word) + 1}
        return {"textDocument": {"uri": (root / path).as_uri()}, "position": position}

    tax, total = at("shop/tax.py", "sales_tax"), at("shop/checkout.py", "order_total")
    money = {"textDocument": {"uri": (root / "shop/money.py").as_uri()}}
    requests = [
        ("workspace/semanticSearch", {"query": "money", "limit": 500, "threshold": 0}),
        ("cardinal/similar", {**tax, "limit": 5}),
        ("cardinal/context", {"task": "money", "budget": 500}),
        ("cardinal/impact", money),
        ("cardinal/impact", {**tax, "depth": 3}),
        ("cardinal/impact", {**at("shop/checkout.py", "goods ="), "enclosing": True}),
        ("cardinal/diffImpact", {"revision": "HEAD", "depth": 3}),
        ("cardinal/graph", money),
        ("cardinal/coreModules", None),
        ("cardinal/status", None),
        ("cardinal/explainFile", money),
        ("cardinal/explainFile", {"textDocument": {"uri": (root / ".env").as_uri()}}),
        ("cardinal/doctor", None),
        ("textDocument/hover", tax),
        ("textDocument/codeLens", money),
        ("textDocument/references", {**tax, "context": {"includeDeclaration": False}}),
        ("textDocument/prepareCallHierarchy", total),
        ("workspace/symbol", {"query": "Money"}),
        ("cardinal/pause", {"paused": False}),
        ("cardinal/rebuild", None),
    ]
    failures = [
        ("workspace/semanticSearch", {"query": "money", "limit": 0}),
        ("cardinal/impact", {}),
        ("cardinal/diffImpact", {"revision": "no-such-revision"}),
    ]
    pins.facts |= {f"lsp option {name}" for name in get_args(Feature)}
    with RawClient(root) as client:
        options = {name: {"enabled": True} for name in get_args(Feature)}
        start = {"rootUri": root.as_uri(), "capabilities": {}, "initializationOptions": options}
        capabilities = client.request("initialize", start)["result"]["capabilities"]
        pins.facts |= {f"lsp capability {name}" for name, value in capabilities.items() if value}
        client.send({"method": "initialized", "params": {}})
        until(lambda: client.request("cardinal/status")["result"]["state"] == "ready")
        for method, params in failures:
            code = client.request(method, params).get("error", {}).get("code")
            pins.facts.add(f"lsp {method} {json.dumps(params)} fails with {code}")
        for method, params in requests:
            reply = client.request(method, params)
            if "result" not in reply:
                continue
            # LSP itself fixes the shape of a standard request's result.
            if method.startswith("cardinal/") or method == "workspace/semanticSearch":
                pins.add_json(f"lsp {method}: ", reply["result"])
            elif reply["result"]:
                pins.facts.add(f"lsp {method} answers")
