"""PHP."""

from cardinal.languages.record import TEST_CLASS_FILES, UNDECLARED_ARGUMENTS, Grammar, Language

# In the order in which PHPUnit looks for them.
PHPUNIT_CONFIGS = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")
GRAMMAR = Grammar("php", "tree_sitter_php:language_php", "cardinal.languages.php.definitions:RULES")
PHP = Language(
    "php",
    endings=(".php", ".phtml"),
    grammars=(GRAMMAR,),
    interpreters=("php",),
    code_tags=("<?php", "?>"),
    family="php",
    manifests=("composer.json", *PHPUNIT_CONFIGS),
    implicit_names=r"jsonSerialize|offset[A-Z]|getIterator|retryUntil|unique(Id|For|Via)|backoff$",
    constructors=("__construct",),
    testing=TEST_CLASS_FILES._replace(functions=r"\.test\w"),
    documenting=UNDECLARED_ARGUMENTS,
)
LANGUAGES = (PHP,)
