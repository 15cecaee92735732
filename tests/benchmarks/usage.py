"""Follow the memory and processor time of a language server, an indexer and their children."""

import contextlib
import json
import threading

import psutil

_SAMPLE_SECONDS = 0.25


class Usage:
    """Memory is resident set sizes added up, so shared libraries count once for each process."""

    def __init__(self, home):
        self.peak_bytes = 0
        self.peak_server_bytes = 0
        self._home = home
        self._seconds = {}
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._follow)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()

    @property
    def processor_seconds(self):
        return sum(self._seconds.values())

    def sample(self):
        total = 0
        for process in self._processes():
            with contextlib.suppress(psutil.Error), process.oneshot():
                resident = process.memory_info().rss
                total += resident
                self._seconds[process.pid] = sum(process.cpu_times()[:2])
                if process.cmdline()[-1:] == ["lsp"]:
                    self.peak_server_bytes = max(self.peak_server_bytes, resident)
        self.peak_bytes = max(self.peak_bytes, total)

    def _follow(self):
        while not self._done.wait(_SAMPLE_SECONDS):
            self.sample()

    def _processes(self):
        found = set(psutil.Process().children(recursive=True))
        # An indexer that an earlier command started is nobody's child.
        for endpoint in self._home.glob("indexes/*/*/endpoint.json"):
            with contextlib.suppress(OSError, psutil.Error):
                indexer = psutil.Process(json.loads(endpoint.read_bytes())["pid"])
                if indexer not in found:
                    found |= {indexer, *indexer.children()}
        return found
