"""Django's templates, Jinja and Nunjucks."""

from cardinal.languages.javascript import JAVASCRIPT
from cardinal.languages.python import PYTHON
from cardinal.languages.record import MARKUP_NOTATION, Claim, template

_STATEMENT = r"\{%[-+]? *[a-z]"
# Go's and Handlebars' templates have the same braces, with other things in them.
_OUTPUT = r"(?s)\A(?!.*\{\{-? ?(?:[.$#/>]|end\b|template |define )).*?\{\{"
_IN_FOLDER = r"(^|/)(templates|jinja2)/"

JINJA = template("jinja", PYTHON, "jinja.cutter:cut", ".j2", ".jinja", ".jinja2", ".djhtml")
LANGUAGES = (
    JINJA._replace(
        claims=(
            *(Claim(ending, _STATEMENT) for ending in (".html", ".htm")),
            *(Claim(ending, _OUTPUT, _IN_FOLDER) for ending in (".html", ".htm", ".txt")),
            *(Claim(ending, _STATEMENT, _IN_FOLDER) for ending in (".txt", ".xml")),
        ),
        aliases=("django",),
        dialect_of="html",
        notation=MARKUP_NOTATION,
    ),
    template("nunjucks", JAVASCRIPT, "jinja.cutter:cut_nunjucks", ".njk"),
)
