"""Imports and references in TypeScript and JavaScript, and in the scripts of components."""

from cardinal.languages.javascript.body import read_body
from cardinal.languages.javascript.manifest import read_manifest
from cardinal.languages.javascript.surface import read_surface

__all__ = ["read_body", "read_manifest", "read_surface"]
