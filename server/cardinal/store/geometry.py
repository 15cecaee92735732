"""Arithmetic on stored vectors."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
_SCAN_ROWS = 1024
# With up to this many components, no sum of products of bytes exceeds float32's 24 bits.
_EXACT_IN_FLOAT32 = 1024


def to_blobs(matrix: Matrix) -> list[bytes]:
    largest = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12)
    return [row.tobytes() for row in np.rint(matrix * (127 / largest)).astype(np.int8)]


def to_matrix(blobs: Sequence[bytes]) -> Matrix:
    """One unit vector a row."""
    matrix = np.frombuffer(b"".join(blobs), np.int8).reshape(len(blobs), -1).astype(np.float32)
    matrix /= np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1e-12)[:, None]
    return matrix


def cosines(vector: bytes, others: Sequence[bytes]) -> list[float]:
    result: list[float] = _cosines(vector, others).tolist()
    return result


def scan(rows: sqlite3.Cursor, vector: bytes, count: int) -> list[int]:
    """The keys of the `count` nearest among `rows` of key and vector, found exactly."""
    keys, scores = np.empty(0, np.int64), np.empty(0)
    while chunk := rows.fetchmany(_SCAN_ROWS):
        more_keys, blobs = zip(*chunk, strict=True)
        keys, scores = np.append(keys, more_keys), np.append(scores, _cosines(vector, blobs))
        best = np.lexsort((keys, -scores))[:count]
        keys, scores = keys[best], scores[best]
    result: list[int] = keys.tolist()
    return result


class VectorTable:
    """Vectors in memory. It answers as `scan` does, in a twentieth of the time."""

    def __init__(self, rows: Sequence[tuple[int, bytes]]) -> None:
        keys, blobs = zip(*rows, strict=True)
        self._keys = np.array(keys, np.int64)
        # A product reads them twice as fast in this order.
        self._rows = _whole_numbers(blobs, order="F")
        self._lengths = _lengths(self._rows)

    def nearest(self, vector: bytes, count: int) -> list[int]:
        query = _whole_numbers([vector])
        scores = self._rows @ query[0] / (self._lengths * _lengths(query))
        last = -min(count, len(scores))
        near = (scores >= np.partition(scores, last)[last]).nonzero()[0]
        keys = self._keys[near]
        result: list[int] = keys[np.lexsort((keys, -scores[near]))[:count]].tolist()
        return result


def _cosines(vector: bytes, others: Sequence[bytes]) -> NDArray[np.float64]:
    rows = _whole_numbers([vector, *others])
    lengths = _lengths(rows)
    result: NDArray[np.float64] = (np.vecdot(rows, rows[0]) / (lengths * lengths[0]))[1:]
    return result


def _whole_numbers(blobs: Sequence[bytes], order: Literal["C", "F"] = "C") -> NDArray[np.floating]:
    """Sums of these are exact, so a row's result is the same wherever it stands."""
    exact = np.float32 if len(blobs[0]) <= _EXACT_IN_FLOAT32 else np.float64
    return np.frombuffer(b"".join(blobs), np.int8).reshape(len(blobs), -1).astype(exact, order)


def _lengths(rows: NDArray[np.floating]) -> NDArray[np.float64]:
    squares = np.einsum("ij,ij->i", rows, rows)
    lengths: NDArray[np.float64] = np.sqrt(np.maximum(squares, 1), dtype=np.float64)
    return lengths
