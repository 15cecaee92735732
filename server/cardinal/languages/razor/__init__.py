"""Razor's views, pages and components."""

from cardinal.languages.csharp import CSHARP
from cardinal.languages.record import template

LANGUAGES = (template("razor", CSHARP, "razor.cutter:cut", ".cshtml", ".razor"),)
