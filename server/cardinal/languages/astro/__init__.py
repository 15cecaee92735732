"""Astro's components."""

from cardinal.languages.javascript import component

LANGUAGES = (component("astro"),)
