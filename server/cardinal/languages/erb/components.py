"""ViewComponent, whose templates lie beside their class and run as its methods."""

from __future__ import annotations

from cardinal.syntax.cutout import Cutout
from cardinal.syntax.links import expressions as x
from cardinal.syntax.links.expressions import Expression


def with_component(path: str, cutout: Cutout) -> Cutout:
    if "components/" in path and "/views/" not in path:
        cutout.mean(_meaning)
    return cutout


def _meaning(part: Expression) -> Expression | None:
    return x.within("erb", "of_component", part[1]) if part[0] == x.NAME else None
