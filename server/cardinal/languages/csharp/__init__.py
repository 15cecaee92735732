"""C#."""

from cardinal.languages.record import MARKED_EXPORTS, TEST_CLASS_FILES, Grammar, Language, Notation

GRAMMAR = Grammar(
    "csharp", "tree_sitter_c_sharp:language", "cardinal.languages.csharp.definitions:RULES"
)
CSHARP = Language(
    "csharp",
    endings=(".cs", ".csx"),
    grammars=(GRAMMAR,),
    notation=Notation(public=r"[^(]*\bpublic\b"),
    aliases=("c#",),
    family="csharp",
    implicit_names=r"Main$|ToString|GetHashCode|GetEnumerator|Configure|InvokeAsync",
    manifests=("*.csproj",),
    testing=TEST_CLASS_FILES,
    documenting=MARKED_EXPORTS,
)
LANGUAGES = (CSHARP,)
