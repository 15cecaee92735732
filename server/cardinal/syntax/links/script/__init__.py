"""Imports and references in TypeScript and JavaScript, and in the scripts of components."""

from cardinal.syntax.links.script.body import read_body
from cardinal.syntax.links.script.manifest import read_manifest
from cardinal.syntax.links.script.surface import read_surface

__all__ = ["read_body", "read_manifest", "read_surface"]
