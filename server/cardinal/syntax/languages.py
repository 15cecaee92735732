"""Which language a file is written in. Front ends import this, so it stays light."""

from __future__ import annotations

import re

_EXTENSIONS = {
    "python": "py pyi pyw",
    "typescript": "ts tsx mts cts",
    "javascript": "js jsx mjs cjs",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "c": "c h",
    "cpp": "cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp tcc cppm ixx cu cuh ino",
    "csharp": "cs csx",
    "ruby": "rb rake gemspec ru",
    "php": "php phtml",
    "kotlin": "kt kts",
    "swift": "swift",
    "shell": "sh bash zsh ksh",
    "sql": "sql",
    "vue": "vue",
    "svelte": "svelte",
    "astro": "astro",
    "markdown": "md markdown mdx",
    "rst": "rst",
    "json": "json jsonc json5",
    "yaml": "yaml yml",
    "toml": "toml",
    "xml": "xml xsd csproj props targets",
    "html": "html htm",
    "css": "css scss sass less",
}
BY_EXTENSION = {
    extension: language for language, listed in _EXTENSIONS.items() for extension in listed.split()
}
_BY_NAME = {
    **dict.fromkeys(("gemfile", "rakefile", "guardfile", "podfile", "vagrantfile"), "ruby"),
    **dict.fromkeys((".bashrc", ".bash_profile", ".zshrc", ".profile"), "shell"),
}
_BY_INTERPRETER = {
    "python": "python",
    "node": "javascript",
    "ruby": "ruby",
    "php": "php",
    **dict.fromkeys(("sh", "bash", "dash", "ksh", "zsh"), "shell"),
}
_SHEBANG = re.compile(r"#! ?(?:\S*/)?(?:env +(?:-\S+ +)*)?([a-z]+)")
_CPP_MARK = re.compile(
    r"\n[ \t]*(?:namespace\b[\w: ]*\s*\{|template ?<|class \w[\w :,<>]*\s*[{;]|using \w+ ?[ =:]"
    r"|(?:public|private|protected):|enum class |# ?include <[a-z_]+>|(?:inline )?constexpr )"
)

LANGUAGES = (*_EXTENSIONS, "text")
# The languages that have a grammar, and so definitions.
CODE_LANGUAGES = frozenset(LANGUAGES[: LANGUAGES.index("markdown")])
# Markup whose script blocks are its code.
COMPONENT_LANGUAGES = ("vue", "svelte", "astro")


def language_of(path: str, text: str = "") -> str:
    """Name a file's language. `text` settles scripts without an extension, and C++ in a `.h`."""
    name = path.rpartition("/")[2].lower()
    _, dot, extension = name.rpartition(".")
    if dot and extension == "h" and _CPP_MARK.search("\n" + text):
        return "cpp"
    if dot and extension in BY_EXTENSION:
        return BY_EXTENSION[extension]
    if name in _BY_NAME:
        return _BY_NAME[name]
    shebang = _SHEBANG.match(text)
    return _BY_INTERPRETER.get(shebang[1], "text") if shebang else "text"
