import ast
import subprocess
import sys
from pathlib import Path

import pytest

from cardinal import languages
from cardinal.languages import (
    FOLDERS,
    GRAMMARS,
    LANGUAGES,
    callable_families,
    language_named,
    load,
    manifest_family,
)
from cardinal.linking.facts import extractor
from cardinal.linking.resolver import resolver_class
from cardinal.syntax.definitions.walk import DefinitionRules
from cardinal.syntax.grammars import parser_for

FOLDER = Path(languages.__file__).parent


def test_every_folder_is_listed():
    assert sorted(FOLDERS) == sorted(each.parent.name for each in FOLDER.glob("*/__init__.py"))


def test_everything_that_a_record_names_exists():
    for grammar in GRAMMARS.values():
        assert parser_for(grammar.name).parse(b"x").root_node.end_byte == 1
        assert isinstance(load(grammar.rules), DefinitionRules)
    for language in LANGUAGES.values():
        assert all(callable(load(hook)) for hook in (language.parse, language.sections) if hook)
        if language.family:
            assert extractor(language.family).read_body and resolver_class(language.family)


def test_the_list_loads_only_records():
    code = "import sys, cardinal; a = {*sys.modules};"
    code += "import cardinal.languages; print(*{*sys.modules} - a)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = {name for name in loaded if name.startswith(("cardinal.", "tree_sitter"))}
    records = {f"cardinal.languages.{name}" for name in (*FOLDERS, "record")}
    assert ours == {"cardinal.languages", *records}


@pytest.mark.parametrize(
    ("path", "family"),
    [
        ("a/composer.json", "php"),
        ("a/compile_commands.json", "c"),
        ("tsconfig.base.json", "javascript"),
        ("App.Core.csproj", "csharp"),
        ("notes.toml", None),
    ],
)
def test_a_manifests_whole_name_wins_over_its_ending(path, family):
    assert manifest_family(path) == family


def test_families_call_only_those_on_their_runtime():
    assert callable_families("java") == callable_families("kotlin") >= {"java", "kotlin"}
    assert callable_families("python") == {"python"}


@pytest.mark.parametrize(
    ("word", "name"), [("C#", "csharp"), ("golang", "go"), (".py", "python"), ("c++", "cpp")]
)
def test_a_language_is_known_by_its_aliases_and_endings(word, name):
    assert language_named(word).name == name


def test_no_language_is_named_outside_its_folder():
    code = [each for each in LANGUAGES.values() if each.grammars or each.sections]
    # These two also name a format of output, and an argument of `completion`.
    words = {word for each in code for word in (each.name, *each.endings)} - {"markdown", "shell"}
    # A framework or a test runner belongs to one language by its nature.
    exempt = ("languages", "frameworks", "runners")
    named = [
        f"{path}:{node.lineno} {node.value}"
        for path in FOLDER.parent.rglob("*.py")
        if path.relative_to(FOLDER.parent).parts[0] not in exempt
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in words
    ]
    assert named == [], "Put what differs between languages in their records"
