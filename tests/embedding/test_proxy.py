"""The model downloads through a SOCKS proxy. The proxy and the hub are this test's own."""

import contextlib
import os
import select
import socket
import socketserver
import subprocess
import sys
import threading

from tests.embedding.hub import hub_with

DOWNLOAD = """
import sys, pathlib
from cardinal.embedding.model_files import locate
from cardinal.workspace.user import ModelChoice
print(locate(ModelChoice(), pathlib.Path(sys.argv[1]), lambda _: None).network.read_text("utf-8"))
"""


@contextlib.contextmanager
def socks_proxy(hub_port):
    """Yields its port and the ports that it was asked for. It connects to the hub alone."""
    asked = []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            client = self.request
            client.recv(512)
            client.sendall(b"\5\0")
            asked.append(int.from_bytes(client.recv(512)[-2:]))
            with socket.create_connection(("127.0.0.1", hub_port)) as hub:
                client.sendall(b"\5\0\0\1" + bytes(6))
                while True:
                    source = select.select([client, hub], [], [])[0][0]
                    if not (data := source.recv(65_536)):
                        return
                    (hub if source is client else client).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_address[1], asked
        finally:
            server.shutdown()


def test_a_download_goes_through_a_socks_proxy(tmp_path, monkeypatch):
    files = {"tokenizer.json": b"{}", "onnx/model_quantized.onnx": b"weights"}
    with hub_with(files, tmp_path / "cache", monkeypatch):
        hub_port = int(os.environ["HF_ENDPOINT"].rpartition(":")[2])
        env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        with socks_proxy(hub_port) as (port, asked):
            env["ALL_PROXY"] = f"socks5://127.0.0.1:{port}"
            command = [sys.executable, "-c", DOWNLOAD, tmp_path]
            done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.stdout == "weights\n", done.stderr
    assert set(asked) == {hub_port}
