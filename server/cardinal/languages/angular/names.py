"""How a template in a file of its own finds its component."""

from __future__ import annotations


def owner_key(template_path: str) -> str:
    """The key that a component provides for its `templateUrl`. No selector can equal it."""
    return f"/{template_path}"
