"""`cardinal calls`"""

from __future__ import annotations

import argparse
from typing import Any

from cardinal.cli import dependents as shared
from cardinal.cli.output import print_json
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.engine import Call, Calls, Engine

_CALLERS = {"certain": "Called by", "possible": "Possibly called by", "mention": "Mentioned in"}

add_arguments = shared.add_look_up_arguments


def run(args: argparse.Namespace) -> int:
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


def _note(call: Call) -> str:
    times = f", {len(call.sites):,} times" if len(call.sites) > 1 else ""
    return (call.other.name or "top level") + times


def _call_json(call: Call) -> dict[str, Any]:
    sites = [shared.use_json(site) for site in call.sites]
    return {**shared.target_json(call.other), "certain": call.certain, "sites": sites}
