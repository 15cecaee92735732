"""Scala."""

from cardinal.languages.record import Grammar, Language, Testing

GRAMMAR = Grammar(
    "scala", "tree_sitter_scala:language", "cardinal.languages.scala.definitions:RULES"
)
SCALA = Language(
    "scala",
    endings=(".scala", ".sc", ".sbt"),
    interpreters=("scala",),
    grammars=(GRAMMAR,),
    runtime="jvm",
    constructors=("this",),
    testing=Testing(files=r"[a-z0-9](Tests?|Spec|Suite|IT)\.scala$"),
)
LANGUAGES = (SCALA,)
