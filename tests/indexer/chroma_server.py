"""A real `chroma run` on loopback, behind a gate that stands for a team's proxy."""

import contextlib
import datetime
import http.client
import ipaddress
import json
import socket
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support import serving, until

TOKEN = "team-token"
COLLECTIONS = "/api/v2/tenants/default_tenant/databases/default_database/collections"


def call(port, method, path, body=None):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request(method, path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, response.read()


@contextlib.contextmanager
def chroma_run(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Not its script, which the environment under Wine lacks.
    program = [sys.executable, "-c", "from chromadb.cli.cli import app; app()"]
    line = [*program, "run", "--host", "127.0.0.1", "--port", str(port), "--path", folder]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.DEVNULL) as process:

        def is_up():
            assert process.poll() is None
            with contextlib.suppress(OSError):
                return call(port, "GET", "/api/v2/heartbeat")

        try:
            until(is_up)
            yield port
        finally:
            process.kill()


class Gate:
    """Ends TLS, checks the token, and records each request."""

    def __init__(self, port):
        self.port = port
        self.requests = []
        # How many of the next requests get a 503.
        self.refusals = 0
        self.is_answering = threading.Event()
        self.is_answering.set()

    def bodies(self, action):
        return [json.loads(body) for path, body in self.requests if path.endswith(f"/{action}")]

    def counts(self):
        """How many vectors each collection holds, by name."""
        listed = json.loads(call(self.port, "GET", COLLECTIONS)[1])
        count = f"{COLLECTIONS}/{{id}}/count"
        return {c["name"]: int(call(self.port, "GET", count.format(**c))[1]) for c in listed}


@contextlib.contextmanager
def gate_before(port, folder):
    gate = Gate(port)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            gate.requests.append((self.path, body))
            gate.is_answering.wait()
            if self.headers.get("X-Chroma-Token") != TOKEN:
                status, answer = 401, b'{"error": "AuthError", "message": "Unauthorized"}'
            elif gate.refusals:
                gate.refusals -= 1
                status, answer = 503, b"Service Unavailable"
            else:
                status, answer = call(port, self.command, self.path, body)
            with contextlib.suppress(OSError):
                self.send_response(status)
                self.send_header("Content-Length", str(len(answer)))
                self.end_headers()
                self.wfile.write(answer)

        do_POST = do_DELETE = do_GET

    gate.ca_file = _make_certificate(folder / "gate.pem")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(gate.ca_file)
    with serving(Handler, tls) as own_port:
        gate.url = f"https://127.0.0.1:{own_port}"
        try:
            yield gate
        finally:
            gate.is_answering.set()
            for name in gate.counts():
                call(port, "DELETE", f"{COLLECTIONS}/{name}")


def _make_certificate(file):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=gate")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    file.write_bytes(secret + certificate.public_bytes(pem))
    return file
