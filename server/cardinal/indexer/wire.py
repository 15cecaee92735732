"""How clients reach an indexer: JSON messages over a Unix socket or a Windows named pipe.

The address and a secret token stand in the index's folder, which only its user can read.
"""

from __future__ import annotations

import json
import os
import socket
import sys
import time
from multiprocessing.connection import Client, Connection, Listener
from typing import Any, NamedTuple

from cardinal.store.location import Location, delete_shared, read_shared, write_atomically

# The status with which an indexer exits when another one holds the lock.
ALREADY_RUNNING = 75
_MAX_MESSAGE_BYTES = 8_000_000
_MAX_SOCKET_PATH_BYTES = 100
_MAX_TEMP_PATH_BYTES = 60
_CONNECT_PAUSES = (0.01, 0.05, 0.2, 0.5)

Message = dict[str, Any]


class Endpoint(NamedTuple):
    address: str
    token: str
    pid: int


class Frozen(Exception):
    """The indexer exists, but has long stopped accepting connections."""


def send(connection: Connection, message: Message) -> None:
    connection.send_bytes(json.dumps(message).encode())


def receive(connection: Connection) -> Message:
    return dict(json.loads(connection.recv_bytes(_MAX_MESSAGE_BYTES)))


def read_endpoint(location: Location) -> Endpoint | None:
    try:
        return Endpoint(**json.loads(read_shared(location.folder / "endpoint.json")))
    except (OSError, ValueError, TypeError):
        return None


def dial(location: Location, client: str = "") -> Connection | None:
    """Connect to the running indexer, if any. One client's connections share a name."""
    endpoint = read_endpoint(location)
    if endpoint is None:
        return None
    try:
        connection = _connect(endpoint.address)
        send(connection, {"token": endpoint.token, "client": client})
    except (OSError, ValueError):
        return None
    return connection


def _connect(address: str) -> Connection:
    if sys.platform == "win32":
        return Client(address)
    for pause in _CONNECT_PAUSES:
        with socket.socket(socket.AF_UNIX) as own:
            # With the listener's backlog full, a blocking connect would wait for ever.
            own.setblocking(False)
            try:
                own.connect(address)
            except BlockingIOError:
                time.sleep(pause)
                continue
            own.setblocking(True)
            return Connection(own.detach())
    raise Frozen


def is_deleted(endpoint: Endpoint) -> bool:
    """Cleaners of the temporary folder remove sockets that are in use."""
    return sys.platform != "win32" and not os.path.exists(endpoint.address)


def listen(location: Location) -> tuple[Listener, Endpoint]:
    """The caller holds the index's lock."""
    withdraw(location)
    if sys.platform == "win32":
        address = rf"\\.\pipe\cardinal-{os.urandom(16).hex()}"
    else:
        address = str(location.folder / "socket")
        if len(os.fsencode(address)) > _MAX_SOCKET_PATH_BYTES:
            import tempfile

            short = "/tmp" if len(tempfile.gettempdirb()) > _MAX_TEMP_PATH_BYTES else None
            address = os.path.join(tempfile.mkdtemp(prefix="cardinal-", dir=short), "socket")
    listener = Listener(address, backlog=32)
    endpoint = Endpoint(address, os.urandom(16).hex(), os.getpid())
    write_atomically(location.folder / "endpoint.json", json.dumps(endpoint._asdict()).encode())
    return listener, endpoint


def withdraw(location: Location) -> None:
    """Remove the endpoint, whether this indexer's or a killed one's."""
    endpoint = read_endpoint(location)
    delete_shared(location.folder / "endpoint.json")
    (location.folder / "socket").unlink(missing_ok=True)
    if endpoint and os.path.basename(os.path.dirname(endpoint.address)).startswith("cardinal-"):
        try:
            os.unlink(endpoint.address)
            os.rmdir(os.path.dirname(endpoint.address))
        except OSError:
            pass
