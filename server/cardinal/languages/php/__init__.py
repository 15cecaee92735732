"""PHP."""

from cardinal.languages.record import TEST_CLASS_FILES, UNDECLARED_ARGUMENTS, Grammar, Language

GRAMMAR = Grammar("php", "tree_sitter_php:language_php", "cardinal.languages.php.definitions:RULES")
PHP = Language(
    "php",
    endings=(".php", ".phtml"),
    grammars=(GRAMMAR,),
    interpreters=("php",),
    family="php",
    manifests=("composer.json",),
    constructors=("__construct",),
    testing=TEST_CLASS_FILES,
    documenting=UNDECLARED_ARGUMENTS,
)
LANGUAGES = (PHP,)
