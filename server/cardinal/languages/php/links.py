"""Imports and references in PHP."""

from cardinal.languages.php.body import read_body
from cardinal.languages.php.surface import read_manifest, read_surface

__all__ = ["read_body", "read_manifest", "read_surface"]
