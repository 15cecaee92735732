"""Angular's templates. Those within a script are cut by TypeScript's record."""

from cardinal.languages.javascript import TYPESCRIPT
from cardinal.languages.record import MARKUP_NOTATION, Claim, template

_MARK = (
    r"""\*ng(?:If|For)|\s(?:\[\(?[a-z][\w.-]{0,40}\)?\]|\([a-z][\w.]{0,40}\))=["']"""
    r"|\n[ \t]*+@(?:if|for|switch) \(|<router-outlet|<ng-(?:container|content)"
)
_BY_CONVENTION = r"\.component\.html$|^(?!.*templates/)(.*/)?src/app/"

LANGUAGES = (
    template("angular", TYPESCRIPT, "angular.cutter:cut")._replace(
        claims=(Claim(".html", "", _BY_CONVENTION), Claim(".html", _MARK)),
        dialect_of="html",
        notation=MARKUP_NOTATION,
    ),
)
