"""EJS."""

from cardinal.languages.javascript import JAVASCRIPT
from cardinal.languages.record import MARKUP_NOTATION, Claim, template

LANGUAGES = (
    template("ejs", JAVASCRIPT, "ejs.cutter:cut", ".ejs")._replace(
        claims=(Claim(".html", r"(?s)\A(?!.*(?:\{%|<%@| th:)).*?<%[=\-_ ]"),),
        dialect_of="html",
        notation=MARKUP_NOTATION,
    ),
)
