"""`cardinal lsp`"""

from __future__ import annotations

import argparse

from cardinal.cli.numpy_threads import keep_to_one_thread
from cardinal.engine import claim_stdio, find_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Editors' client libraries add these two on their own.
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    root = find_root(args.root) if args.root else None
    reader, writer = claim_stdio()
    keep_to_one_thread()
    from cardinal.lsp.main import serve

    serve(reader, writer, root)
