"""Vue's components."""

from cardinal.languages.javascript import component

LANGUAGES = (component("vue"),)
