"""Twig."""

from cardinal.languages.php import PHP
from cardinal.languages.record import template

LANGUAGES = (template("twig", PHP, "twig.cutter:cut", ".twig"),)
