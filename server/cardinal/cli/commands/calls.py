"""`cardinal calls`"""

from __future__ import annotations

import argparse
from typing import Any

from cardinal.cli import dependents as shared
from cardinal.cli.output import counted, plain, print_json
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.engine import Call, CallChain, Calls, Engine

_CALLERS = {"certain": "Called by", "possible": "Possibly called by", "mention": "Mentioned in"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_look_up_arguments(parser)
    parser.add_argument("--to", metavar="TARGET", help="show the shortest chain of calls to this")


def run(args: argparse.Namespace) -> int:
    if args.to is not None:
        if args.path:
            args.usage_error("--to takes no --path")
        return _chain(args)

    def find(engine: Engine) -> Calls:
        under = shared.path_filter(engine, args.path)
        return engine.calls(shared.typed_target(engine, args.target), under)

    found = read(args.root, "links", find)
    if args.json:
        print_json(
            {
                "target": shared.target_json(found.target),
                **shared.gaps_json(found),
                "callers": [_call_json(call) for call in found.callers],
                "callees": [_call_json(call) for call in found.callees],
            }
        )
        return 0
    shared.print_title(found.target)
    groups = {
        title: [(call, call.sites[0].line) for call in found.callers if call.grade == grade]
        for grade, title in _CALLERS.items()
    }
    groups["Calls"] = [(call, call.other.line) for call in found.callees if call.certain]
    groups["Possibly calls"] = [(c, c.other.line) for c in found.callees if not c.certain]
    for title, calls in groups.items():
        if calls:
            rows = [(f"{call.other.path}:{line}", _note(call)) for call, line in calls]
            shared.print_section(f"{title} ({len(calls):,})", rows)
    if not found.callers and not found.callees and found.known:
        print(f"\nNo calls were found{' under that path' if args.path else ''}.")
    warn_of_gaps(found)
    return 0


def _chain(args: argparse.Namespace) -> int:
    def find(engine: Engine) -> CallChain:
        return engine.call_chain(*(shared.typed_target(engine, t) for t in (args.target, args.to)))

    found = read(args.root, "links", find)
    if args.json:
        chain = [
            {**shared.use_json(e.site), "callee": shared.target_json(e.callee)} for e in found.steps
        ]
        ends = {"target": shared.target_json(found.start), "to": shared.target_json(found.end)}
        print_json({**ends, "chain": chain, **shared.gaps_json(found)})
        return 0
    shared.print_title(found.start)
    end = found.end.name or found.end.path
    rows = [
        (
            f"{step.site.path}:{step.site.line}",
            f"{step.caller.name or 'top level'} → {step.callee.name or step.callee.path}"
            + " (possibly)" * (not step.site.certain),
        )
        for step in found.steps
    ]
    if rows:
        shared.print_section(f"Reaches {end} in {counted(len(rows), 'step')}", rows)
    else:
        print(f"\n{plain(f'No chain of calls to {end} was found.')}")
    warn_of_gaps(found)
    return 0


def _note(call: Call) -> str:
    times = f", {len(call.sites):,} times" if len(call.sites) > 1 else ""
    return (call.other.name or "top level") + times


def _call_json(call: Call) -> dict[str, Any]:
    sites = [shared.use_json(site) for site in call.sites]
    return {**shared.target_json(call.other), "certain": call.certain, "sites": sites}
