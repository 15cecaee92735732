"""A client that writes bytes to a real server, for what a well-behaved client would never send."""

import json
import subprocess

from tests.support import CARDINAL


class RawClient:
    def __init__(self, root, **options):
        self.root = root
        self.process = subprocess.Popen(
            [*CARDINAL, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
        )

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.process.kill()
        self.process.__exit__(*details)

    def initialize(self, **params):
        self.request("initialize", {"rootUri": self.root.as_uri(), "capabilities": {}, **params})
        self.send({"method": "initialized", "params": {}})

    def send(self, message):
        if isinstance(message, dict):
            message = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(message), message))
        self.process.stdin.flush()

    def request(self, method, params=None):
        self.send({"id": 1, "method": method} | ({} if params is None else {"params": params}))
        return self.response()

    def response(self):
        while "method" in (message := self._receive()):
            pass
        return message

    def _receive(self):
        headers = dict(
            line.split(b": ") for line in iter(lambda: self.process.stdout.readline().strip(), b"")
        )
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
