"""Imports and references in Python."""

from cardinal.syntax.links.python.body import read_body
from cardinal.syntax.links.python.manifest import read_manifest
from cardinal.syntax.links.python.surface import read_surface

__all__ = ["read_body", "read_manifest", "read_surface"]
