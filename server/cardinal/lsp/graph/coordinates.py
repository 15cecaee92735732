"""Between one folder's answers and the client's URIs and positions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from lsprotocol import types

from cardinal.engine import Cursor, Target, Use, cell_at, has_cells, of_index
from cardinal.lazy import lazy
from cardinal.lsp.folders import Folder
from cardinal.lsp.positions import PLAIN_CHAR_BYTES, Lines, cell_json
from cardinal.lsp.server import Server

Value = TypeVar("Value")
Json = dict[str, Any]


class Coordinates:
    """Lasts for one request, on one thread."""

    def __init__(self, server: Server, folder: Folder) -> None:
        self.folder = folder
        self.engine = folder.require_engine()
        self._server = server
        self._lines: dict[str, Lines] = {}
        self._uris: dict[str, str] = {}

    def uri(self, path: str) -> str:
        if path not in self._uris:
            self._uris[path] = self.folder.uri_of(path)
        return self._uris[path]

    def lines(self, path: str) -> Lines:
        if path not in self._lines:
            self._lines[path] = self._server.lines(self.folder, path)
        return self._lines[path]

    def cursor(self, path: str, position: types.Position) -> Cursor:
        line, column = self.lines(path).locate(position)
        return Cursor(path, line, max(0, column - self._mark(path, line)))

    def range(self, path: str, line: int, column: int = 0, end_column: int = 0) -> types.Range:
        start, end = self._columns(path, line, column, end_column)
        return types.Range(types.Position(line - 1, start), types.Position(line - 1, end))

    def plain_range(self, path: str, line: int, column: int = 0, end_column: int = 0) -> Json:
        """Serialising thousands of lsprotocol's objects would take longer than finding them."""
        start, end = self._columns(path, line, column, end_column)
        return {
            "start": {"line": line - 1, "character": start},
            "end": {"line": line - 1, "character": end},
        }

    def cell(self, path: str, line: int, column: int) -> Json:
        if not line or not has_cells(path):
            return {}
        found = cell_at(path, self.lines(path).text, line, column)
        return cell_json(found, self._server.documents.encoding)

    def name_range(self, target: Target) -> types.Range:
        end = target.column + len(target.short_name)
        return self.range(target.path, target.line, target.column, end)

    def use_range(self, use: Use) -> types.Range:
        return self.range(use.path, use.line, use.column, use.end_column)

    def location(self, use: Use) -> types.Location:
        return types.Location(self.uri(use.path), self.use_range(use))

    def plain_location(self, use: Use) -> Json:
        span = self.plain_range(use.path, use.line, use.column, use.end_column)
        return {"uri": self.uri(use.path), "range": span}

    def _columns(self, path: str, line: int, column: int, end_column: int) -> tuple[int, int]:
        if path not in self._to_read:
            return column, end_column
        mark = self._mark(path, line)
        span = self.lines(path).range(line, column + mark, line, end_column + mark)
        return span.start.character, span.end.character

    @lazy
    def _to_read(self) -> frozenset[str]:
        """The files whose columns may differ in the client."""
        wide = self.engine.wide_files(PLAIN_CHAR_BYTES[self._server.documents.encoding])
        return wide.union(self.folder.files.open_paths)

    def _mark(self, path: str, line: int) -> int:
        """A byte-order mark takes a column in the client, and none in the engine."""
        return int(line == 1 and self.lines(path).line(1).startswith("\ufeff"))


async def in_folder(
    server: Server, folder: Folder, reader: Callable[[Coordinates], Value]
) -> Value:
    """Run `reader` off the event loop."""
    return await server.run(lambda: reader(Coordinates(server, folder)))


async def in_file(
    server: Server, uri: str, reader: Callable[[Coordinates, str], Value]
) -> Value | None:
    """`reader` also gets the file's path. None for a document outside every open folder."""
    place = server.folders.find(uri)
    if place is None or place[0].engine is None:
        return None
    folder, path = place
    return await in_folder(server, folder, lambda at: reader(at, path))


def on_graph_change(server: Server, listener: Callable[[], None]) -> None:
    """Call `listener` when files or links have changed, and not for each batch of vectors."""
    seen: WeakKeyDictionary[Folder, tuple[int, bool]] = WeakKeyDictionary()

    def on_status(folder: Folder) -> None:
        state = (folder.status.revision, not of_index(folder.status))
        if seen.get(folder) != state:
            seen[folder] = state
            listener()

    server.listeners.status_changed.append(on_status)
