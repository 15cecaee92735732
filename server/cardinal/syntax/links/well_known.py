"""Keys that an extractor writes and its resolver reads. No name in a program can equal them.

They are here because resolvers also run in front ends, which must not load tree-sitter.
"""

import re

# Before a member's name: any member whose name starts so, as in `getattr(self, "visit_" + kind)`.
STARTING = "*"
# Before a name: it stands in a string or in text, and so may mean code in any language.
QUOTED = '"'
# Before a loose name: it reads like a path or a dotted module.
PATH_LIKE = "/"
# Stands for any fixture from outside the project, which may well start the application.
PLUGIN_FIXTURE = "(fixture of a plug-in)"
# Before a path without its ending: the file or folder of a module that is built only for tests.
TEST_MODULE = "test-module:"


_COMPOUND = re.compile(r"[^\W_]_+[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]")


def word_set(text: str) -> frozenset[str]:
    """A long list of names, written with spaces between them."""
    return frozenset(text.split())


def is_distinctive(name: str) -> bool:
    """Whether a name has several words, and so is unlikely to be prose or another's name."""
    return _COMPOUND.search(name) is not None


def key_name(namespace: str, text: str) -> str:
    """The name under which the uses of a key are stored, whoever provides it."""
    return f"<{namespace}> {text}"


def split_key_name(name: str) -> tuple[str, str] | None:
    namespace, is_key, text = name.partition("> ")
    return (namespace[1:], text) if is_key and name.startswith("<") else None


def text_key(qualified_name: str) -> str:
    """In `Body.values`: the start of a URL that a constant or a client holds, and its fillers."""
    return f"text {qualified_name}"
