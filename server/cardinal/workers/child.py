"""A worker's main loop: read a call, make it, write the outcome."""

from __future__ import annotations

import contextlib
import gc
import itertools
import os
import pickle
import signal
import sys

from cardinal.workers.launch import claim_stdio
from cardinal.workers.priority import lower_thread
from cardinal.workers.processor_time import limit_own


def main() -> None:
    if "--background" in sys.argv:
        lower_thread()
    # Ctrl-C reaches the whole process group, and the parent decides what happens to its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A crash is expected now and then, and must leave neither a dialog nor a core file.
    if sys.platform == "win32":
        import msvcrt

        msvcrt.SetErrorMode(msvcrt.SEM_FAILCRITICALERRORS | msvcrt.SEM_NOGPFAULTERRORBOX)
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Workers allocate many short-lived objects and few cycles.
    gc.set_threshold(50_000)
    reader, writer = claim_stdio()
    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        for number in itertools.count():
            function, arguments, timeout = pickle.load(reader)
            if number == 0:
                # The call's time begins now, with Python started and the function's module loaded.
                pickle.dump(None, writer)
                writer.flush()
            limit_own(timeout)
            try:
                outcome = pickle.dumps((True, function(*arguments)), pickle.HIGHEST_PROTOCOL)
            except Exception as error:
                import traceback

                failure = (f"{type(error).__name__}: {error}", traceback.format_exc())
                outcome = pickle.dumps((False, failure))
            limit_own(None)
            writer.write(outcome)
            writer.flush()
    # Native libraries can take seconds to unload, and nothing is left to save.
    os._exit(0)


if __name__ == "__main__":
    main()
