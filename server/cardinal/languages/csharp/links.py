"""Imports and references in C#."""

from cardinal.languages.csharp.body import read_body
from cardinal.languages.csharp.surface import read_manifest, read_surface

__all__ = ["read_body", "read_manifest", "read_surface"]
