"""Arithmetic on stored vectors."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
_SCAN_ROWS = 4096


def to_blobs(matrix: Matrix) -> list[bytes]:
    largest = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12)
    return [row.tobytes() for row in np.rint(matrix * (127 / largest)).astype(np.int8)]


def to_matrix(blobs: Sequence[bytes]) -> Matrix:
    """One unit vector a row."""
    matrix = np.frombuffer(b"".join(blobs), np.int8).reshape(len(blobs), -1).astype(np.float32)
    matrix /= np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1e-12)[:, None]
    return matrix


def cosines(vector: bytes, others: Sequence[bytes]) -> list[float]:
    if not others:
        return []
    # Sums of whole numbers are exact, so a row's result is the same wherever it stands.
    rows = np.frombuffer(b"".join([vector, *others]), np.int8).reshape(len(others) + 1, -1)
    products = np.einsum("ij,j->i", rows, rows[0], dtype=np.int32)
    lengths = np.sqrt(np.maximum(np.einsum("ij,ij->i", rows, rows, dtype=np.int32), 1))
    result: list[float] = (products / (lengths * lengths[0]))[1:].tolist()
    return result


def scan(rows: sqlite3.Cursor, vector: bytes, count: int) -> list[int]:
    """The keys of the `count` nearest among `rows` of key and vector, found exactly."""
    best: list[tuple[float, int]] = []
    while chunk := rows.fetchmany(_SCAN_ROWS):
        scores = np.array(cosines(vector, [row[1] for row in chunk]))
        best += [(-scores[i], chunk[i][0]) for i in np.argsort(-scores, kind="stable")[:count]]
    return [key for _, key in sorted(best)[:count]]
