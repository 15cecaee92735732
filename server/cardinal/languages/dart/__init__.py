"""Dart."""

from cardinal.languages.record import QUOTED, TRIPLE_QUOTED, Grammar, Language, Notation, Testing

_RAW = r"""\br(?:'{3}.*?'{3}|"{3}.*?"{3}|'[^'\n]*'|"[^"\n]*")"""

GRAMMAR = Grammar("dart", "tree_sitter_dart:language", "cardinal.languages.dart.definitions:RULES")
DART = Language(
    "dart",
    endings=(".dart",),
    aliases=("flutter",),
    grammars=(GRAMMAR,),
    notation=Notation(string=f"{_RAW}|{TRIPLE_QUOTED}|{QUOTED}"),
    family="dart",
    manifests=("pubspec.yaml",),
    testing=Testing(runs_any_file=False),
)
LANGUAGES = (DART,)
