"""`cardinal mcp`"""

from __future__ import annotations

import argparse
import os
import signal

from cardinal.workers.launch import claim_stdio
from cardinal.workspace.paths import find_root


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The root is fixed at start-up, and no tool reads outside it."


def run(args: argparse.Namespace) -> int:
    root = find_root(args.root)
    reader, writer = claim_stdio()
    # A thread that waits on stdin would hold up a KeyboardInterrupt. Nothing here needs saving.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from cardinal.mcp.server import serve

    # A target's path is tried from the working directory first, which an agent knows nothing of.
    os.chdir(root)
    serve(reader, writer, root)
