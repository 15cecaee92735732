"""Imports and references in Python."""

from cardinal.languages.python.body import read_body
from cardinal.languages.python.manifest import read_manifest
from cardinal.languages.python.surface import read_surface

__all__ = ["read_body", "read_manifest", "read_surface"]
