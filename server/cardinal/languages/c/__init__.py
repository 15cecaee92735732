"""C and C++."""

from cardinal.languages.record import QUOTED, Claim, Documenting, Grammar, Language, Notation

_CPP_MARK = (
    r"\n[ \t]*(?:namespace\b[\w: ]*\s*\{|template ?<|class \w[\w :,<>]*\s*[{;]|using \w+ ?[ =:]"
    r"|(?:public|private|protected):|enum class |# ?include <[a-z_]+>|(?:inline )?constexpr )"
)
_NOTATION = Notation(string=QUOTED, public=r"(?![^(]*\bstatic\b)")
# A prototype may give a parameter only its type.
_DOCUMENTING = Documenting(
    open_ended=r"[(,] ?(?:const )?[\w:]+[ *&]*[,)]|\.\.\.", has_prototypes=True
)

C = Language(
    "c",
    endings=(".c", ".h"),
    grammars=(Grammar("c", "tree_sitter_c:language", "cardinal.languages.c.definitions:RULES"),),
    parse="cardinal.languages.c.parsing:parse_c",
    notation=_NOTATION,
    family="c",
    is_called_by_all=True,
    implicit_names=r"main$",
    manifests=(
        *("CMakeLists.txt", "compile_commands.json", "compile_flags.txt", "meson.build"),
        *("Makefile", "makefile", "GNUmakefile", "Makefile.am"),
    ),
    header_endings=(".h",),
    documenting=_DOCUMENTING,
)
CPP = Language(
    "cpp",
    endings=(
        *(".cc", ".cpp", ".cxx", ".c++", ".cppm", ".ixx", ".cu", ".ino"),
        *(".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc", ".cuh"),
    ),
    claims=(Claim(".h", _CPP_MARK),),
    grammars=(
        Grammar("cpp", "tree_sitter_cpp:language", "cardinal.languages.c.definitions:RULES"),
    ),
    parse="cardinal.languages.c.parsing:parse_cpp",
    notation=_NOTATION,
    family="c",
    is_called_by_all=True,
    implicit_names=r"main$",
    header_endings=(".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh"),
    documenting=_DOCUMENTING,
)
LANGUAGES = (C, CPP)
