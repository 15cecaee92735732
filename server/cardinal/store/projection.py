"""Shorter vectors for a local Chroma folder, which would otherwise be almost half of an index.

A project's vectors lie close to a few of the model's axes. Along those alone, a query's neighbours
are still near the top, and their whole vectors in SQLite then put them in order.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np

from cardinal.store.geometry import Matrix

# Of the default model's 384 axes, 160 hold nine tenths of a project's vectors.
_KEPT_SHARE = 160 / 384
_MIN_AXES = 160


def fit(sample: Matrix) -> Matrix:
    """The axes along which the rows of `sample` reach furthest, one in each column."""
    kept = max(_MIN_AXES, round(_KEPT_SHARE * sample.shape[1]))
    _, axes = np.linalg.eigh(sample.T @ sample)
    return np.ascontiguousarray(axes[:, -kept:], np.float32)


def save(file: Path, axes: Matrix) -> None:
    # An archive has a checksum, so that damage to it is noticed.
    np.savez(file, axes=axes)


def load(file: Path) -> Matrix:
    with np.load(file) as archive:
        axes: Matrix = archive["axes"]
    return axes
