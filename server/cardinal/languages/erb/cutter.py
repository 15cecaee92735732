"""An ERB template's Ruby."""

from __future__ import annotations

from cardinal.languages.erb.components import with_component
from cardinal.syntax.cutout import Cutout
from cardinal.syntax.percent_tags import percent_tags


def cut(path: str, text: str) -> Cutout:
    cutout = Cutout(text, "ruby")
    for _, start, end in percent_tags(text):
        cutout.wrap("", start, end, "\n")
    return with_component(path, cutout)
