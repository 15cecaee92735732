"""`cardinal doctor`"""

from __future__ import annotations

import argparse
from dataclasses import asdict

from cardinal.cli.output import paint, plain, print_json
from cardinal.engine import examine, find_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It downloads the model if that is missing, and exits with 1 if a check fails."


def run(args: argparse.Namespace) -> int:
    checks = examine(find_root(args.root))
    ok = all(check.ok for check in checks)
    if args.json:
        print_json({"ok": ok, "checks": list(map(asdict, checks))})
    else:
        width = max(len(check.name) for check in checks)
        for check in checks:
            verdict = paint("ok  ", "green") if check.ok else paint("FAIL", "red")
            print(f"{verdict}  {check.name:{width}}  {plain(check.message)}")
    return int(not ok)
