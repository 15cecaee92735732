"""Laravel's Blade."""

from cardinal.languages.php import PHP
from cardinal.languages.record import template

LANGUAGES = (
    template("blade", PHP, "blade.cutter:cut", ".blade.php")._replace(
        dialect_of="php", notation=PHP.notation
    ),
)
