"""A model hub on loopback that serves the real default model, and can be made to fail."""

import contextlib
import hashlib
import json
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from cardinal.embedding.model_files import locate
from cardinal.workspace.user import DEFAULT_REVISION, ModelChoice
from tests.support import serving


def default_model(home):
    """The default model's files by name, downloaded once into the Hugging Face cache."""
    files = locate(ModelChoice(revision=DEFAULT_REVISION), Path(home), lambda _: None)
    return {"tokenizer.json": files.tokenizer, "onnx/model_quantized.onnx": files.network}


class Hub:
    def __init__(self, files):
        self.files = files
        self.is_down = False
        self.requests = []


@contextlib.contextmanager
def hub_with(files, folder, monkeypatch):
    """Every repository on it holds `files`. Processes started from now on use it."""
    hub = Hub(files)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.requests.append(self.path)
            name = self.path.partition("/resolve/")[2].partition("/")[2]
            if self.path.startswith("/api/models/"):
                siblings = [{"rfilename": each} for each in hub.files]
                body = json.dumps({"id": "a/b", "siblings": siblings}).encode()
            else:
                body = hub.files.get(name)
            if hub.is_down or body is None:
                self.send_error(403 if hub.is_down else 404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
            self.send_header("X-Repo-Commit", DEFAULT_REVISION)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

    with serving(Handler) as port:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(folder))
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        yield hub
