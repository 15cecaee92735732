"""Haml and Slim."""

from cardinal.languages.record import template
from cardinal.languages.ruby import RUBY

LANGUAGES = (
    template("haml", RUBY, "haml.cutter:cut_haml", ".haml"),
    template("slim", RUBY, "haml.cutter:cut_slim", ".slim"),
)
