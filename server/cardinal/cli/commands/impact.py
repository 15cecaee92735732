"""`cardinal impact`"""

from __future__ import annotations

import argparse
from pathlib import Path

from cardinal.cli import dependents as shared
from cardinal.cli import reach
from cardinal.cli.options import whole_number
from cardinal.cli.output import counted, plain, print_json, warn
from cardinal.cli.reading import read, warn_of_gaps
from cardinal.cli.review import review_lines
from cardinal.cli.run_plan import print_commands, run_commands
from cardinal.engine import MAX_DEPTH, Engine, Reach, Untested

_ROWS = 10
_WIDELY_USED = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", nargs="?", metavar="TARGET", help=shared.TARGET_HELP)
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument(
        "--diff",
        nargs="?",
        const="HEAD",
        metavar="REV",
        help="follow the change since REV (default: HEAD); `main...` starts where the branch "
        "left main",
    )
    modes.add_argument(
        "--untested",
        action="store_true",
        help="list widely used definitions that no test reaches; TARGET may name a folder or file",
    )
    modes.add_argument(
        "--unused",
        action="store_true",
        help="list definitions with no use, mention, entry point or public export; TARGET may name "
        "a folder or file",
    )
    parser.add_argument(
        "--depth", type=whole_number(1, MAX_DEPTH), metavar="N", help="follow at most N steps"
    )
    tests = parser.add_mutually_exclusive_group()
    tests.add_argument("--tests-only", action="store_true", help="print only the tests' paths")
    tests.add_argument(
        "--commands", action="store_true", help="print the commands that run the affected tests"
    )
    tests.add_argument(
        "--run",
        dest="run_tests",
        action="store_true",
        help="run those commands, and fail if one does or a test has no known runner",
    )
    parser.add_argument(
        "--min-dependents",
        type=whole_number(1, 1_000_000),
        metavar="N",
        help=f"with --untested, the least number of dependents (default: {_WIDELY_USED})",
    )
    parser.add_argument(
        "--format",
        choices=("text", "json", "markdown"),
        default="text",
        help="markdown writes a summary of --diff for a pull request (default: text)",
    )
    parser.add_argument("--all", action="store_true", help=f"do not cut lists at {_ROWS} rows")


def run(args: argparse.Namespace) -> int:
    is_other_output = args.json or args.tests_only or args.commands or args.run_tests
    if args.format == "markdown" and (args.diff is None or is_other_output):
        args.usage_error(
            "--format markdown needs --diff, and takes none of --json, --tests-only, --commands "
            "and --run"
        )
    args.json = args.json or args.format == "json"
    if args.min_dependents and not args.untested:
        args.usage_error("--min-dependents belongs to --untested")
    if args.untested or args.unused:
        mode = "--untested" if args.untested else "--unused"
        if args.tests_only or args.commands or args.run_tests or args.depth:
            args.usage_error(f"{mode} takes none of --tests-only, --commands, --run and --depth")
        return _untested(args) if args.untested else _unused(args)
    if (args.target is None) == (args.diff is None):
        args.usage_error("give either a TARGET, --diff, --untested or --unused")
    if args.commands or args.run_tests:
        return _commands(args)
    return _target(args) if args.diff is None else _diff(args)


def _commands(args: argparse.Namespace) -> int:
    def find(engine: Engine) -> tuple[Path, Reach]:
        if args.diff is None:
            return engine.root, engine.impact(shared.typed_target(engine, args.target))
        return engine.root, engine.diff_impact(args.diff)

    root, found = read(args.root, "links", find)
    return (run_commands if args.run_tests else print_commands)(root, found, args.json)


def _target(args: argparse.Namespace) -> int:
    found = read(
        args.root,
        "links",
        lambda engine: engine.impact(shared.typed_target(engine, args.target), args.depth),
    )
    if args.json and not args.tests_only:
        print_json(reach.impact_json(found))
        return 0
    if args.tests_only:
        _print_tests(found, args.json)
    else:
        shared.print_title(found.target)
        if found.providers:
            rows = [(shared.holder_text(each), "") for each in found.providers]
            shared.print_section("Provided by", rows, _most(args))
        reach.print_reach(found, _most(args), found.own_uses)
    warn_of_gaps(found)
    return 0


def _diff(args: argparse.Namespace) -> int:
    found = read(args.root, "links", lambda engine: engine.diff_impact(args.diff, args.depth))
    if args.json and not args.tests_only:
        print_json(reach.diff_json(found))
        return 0
    if args.format == "markdown":
        print(*map(plain, review_lines(found, _most(args))), sep="\n")
        return 0
    if args.tests_only:
        _print_tests(found, args.json)
    elif found.changes:
        reach.print_diff(found, _most(args))
    else:
        print(plain(f"Nothing has changed since {args.diff}."))
    warn_of_gaps(found)
    return 0


def _print_tests(found: Reach, as_json: bool) -> None:
    if as_json:
        print_json(
            {"tests": [reach.test_json(test) for test in found.tests], **shared.gaps_json(found)}
        )
        return
    for test in found.tests:
        # A runner would take such a path for an option.
        print(plain(f"./{test.path}" if test.path.startswith("-") else test.path))
    if not found.tests:
        warn("No affected test was found.")


def _untested(args: argparse.Namespace) -> int:
    least = args.min_dependents or _WIDELY_USED

    def find(engine: Engine) -> Untested:
        return engine.untested(least, shared.path_filter(engine, args.target))

    found = read(args.root, "links", find)
    if args.json:
        rows = [
            {**shared.target_json(e.target), "dependents_count": e.dependents}
            for e in found.definitions
        ]
        print_json({"untested": rows, **shared.gaps_json(found)})
        return 0
    if found.definitions:
        verdict = "and reached by no test" if found.known else "with no test found"
        shared.print_section(
            f"Used by {least} or more files, {verdict} ({len(found.definitions):,})",
            (
                (
                    f"{each.target.path}:{each.target.line}",
                    f"{each.target.name}, {counted(each.dependents, 'dependent')}",
                )
                for each in found.definitions
            ),
            _most(args),
        )
    else:
        print(f"No definition that {least} or more files use was found without a test.")
    warn_of_gaps(found)
    return 0


def _unused(args: argparse.Namespace) -> int:
    found = read(args.root, "links", lambda e: e.unused(shared.path_filter(e, args.target)))
    if args.json:
        unsure = [{**shared.target_json(e.target), "caveat": e.caveat} for e in found.unsure]
        unused = list(map(shared.target_json, found.definitions))
        print_json({"unused": unused, "unsure": unsure, **shared.gaps_json(found)})
        return 0
    sections = {
        "Unused" if found.known else "No use was found": [
            (each, each.kind) for each in found.definitions
        ],
        "No use was found, but there may be one": [(e.target, e.caveat) for e in found.unsure],
    }
    for title, listed in sections.items():
        if rows := [(f"{t.path}:{t.line}", f"{t.name}: {note}") for t, note in listed]:
            shared.print_section(f"{title} ({len(rows):,})", rows, _most(args))
    if not found.definitions and not found.unsure:
        print("No unused definition was found.")
    warn_of_gaps(found)
    return 0


def _most(args: argparse.Namespace) -> int | None:
    return None if args.all else _ROWS
