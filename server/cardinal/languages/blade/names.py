"""What Laravel makes of the names of views and components."""

from __future__ import annotations

import re

from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression
from cardinal.syntax.links.keys import TEMPLATE
from cardinal.syntax.tags import pascal_case


def view_key(name: str) -> Expression:
    """`shop::cart.show` is `cart/show` among a package's views, unless the project replaces it."""
    package, _, view = name.replace(".", "/").rpartition("::")
    own = x.key(TEMPLATE, view)
    return x.first(x.key(TEMPLATE, f"vendor/{package}/{view}"), own) if package else own


def livewire_class(name: str) -> Expression:
    dotted = ".".join(map(pascal_case, re.split(r"[./]", name)))
    return x.module(f"App.Livewire.{dotted}|App.Http.Livewire.{dotted}")
