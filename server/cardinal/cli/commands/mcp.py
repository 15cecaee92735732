"""`cardinal mcp`"""

from __future__ import annotations

import argparse
import signal

from cardinal.engine import claim_stdio, find_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The root is fixed at start-up, and no tool reads outside it."


def run(args: argparse.Namespace) -> int:
    root = find_root(args.root)
    reader, writer = claim_stdio()
    # A thread that waits on stdin would hold up a KeyboardInterrupt. Nothing here needs saving.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from cardinal.mcp.server import serve

    serve(reader, writer, root)
