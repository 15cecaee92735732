"""Thymeleaf."""

from cardinal.languages.java import JAVA
from cardinal.languages.record import MARKUP_NOTATION, Claim, template

LANGUAGES = (
    template("thymeleaf", JAVA, "thymeleaf.cutter:cut")._replace(
        claims=(Claim(".html", r"\s(?:th:|data-th-|layout:)[a-z]+="),),
        dialect_of="html",
        notation=MARKUP_NOTATION,
    ),
)
