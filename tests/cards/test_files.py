"""Reading and rewriting real files."""

import os
import shutil

import pytest

from cardinal.cards.check import check
from cardinal.cards.config import ConfigError
from cardinal.cards.formatter import format_files
from cardinal.cards.loader import Loader, load_deck
from cardinal.cards.rules.repository import findings_of
from cardinal.cards.sources import MAX_FILE_BYTES
from cardinal.errors import CardinalError, UsageError
from tests.cards.support import card, deck_of, write

pytestmark = pytest.mark.usefixtures("in_process")
UNTIDY = card("a.b", "owns=é | b", opener="#")
TIDY = card("a.b", "owns=é|b", opener="#")
CONFIG = ".llmnav/config.json"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_any_encoding_is_checked_and_survives_formatting(tmp_path, codec, newline):
    def stored(text):
        return f"{text}s = 'größe'\n".replace("\n", newline).encode(codec)

    write(tmp_path, {"a.py": stored(UNTIDY), CONFIG: "{ }\n".encode(codec)})
    (tmp_path / "a.py").chmod(0o751)
    mode = (tmp_path / "a.py").stat().st_mode
    assert [(f.code, f.span.line) for f in check(tmp_path).findings] == [("LNV010", 4)]
    assert format_files(tmp_path).changed == ("a.py",)
    assert (tmp_path / "a.py").read_bytes() == stored(TIDY)
    assert (tmp_path / "a.py").stat().st_mode == mode
    assert sorted(os.listdir(tmp_path)) == [".llmnav", "a.py"]


def test_stray_bytes_and_a_copy_in_a_string_survive_formatting(tmp_path):
    before = "# ééé ".encode() + b"\xff\n" + f'A = """\n{UNTIDY}"""\n'.encode()
    write(tmp_path, {"a.py": before + UNTIDY.encode()})
    format_files(tmp_path)
    assert (tmp_path / "a.py").read_bytes() == before + TIDY.encode()


def test_a_card_with_stray_bytes_is_left_alone(tmp_path):
    data = "# ééé\n".encode() + UNTIDY.encode().replace(b"berth", b"b\xffrth")
    write(tmp_path, {"a.py": data})
    assert "not valid utf-8" in format_files(tmp_path).refusals[0].message
    assert (tmp_path / "a.py").read_bytes() == data


def test_format_can_report_only_and_keep_to_paths(tmp_path):
    write(tmp_path, {"a/x.py": UNTIDY, "ab/y.py": UNTIDY})
    assert format_files(tmp_path, ["a"], write=False).changed == ("a/x.py",)
    assert (tmp_path / "a/x.py").read_text("utf-8") == UNTIDY


def test_a_named_path_is_checked_against_the_whole_repository(tmp_path):
    files = {"a.ts": card("a.b", "rel=policy>c.d"), "c.ts": card("c.d", stability="x")}
    write(tmp_path, {**files, "dist/e.ts": card("e.f")})
    report = check(tmp_path, ["a.ts", str(tmp_path / "dist")])
    assert (report.findings, report.card_count) == ((), 2)
    for wrong in ("absent.ts", "../a.ts"):
        with pytest.raises(UsageError, match=wrong):
            check(tmp_path, [wrong])


@pytest.mark.skipif(os.name == "nt", reason="Wine makes no links, and Windows no pipes in folders")
def test_links_and_pipes_are_passed_over(tmp_path):
    write(tmp_path, {"src/a.ts": card()})
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "b.ts").symlink_to(tmp_path / "src/a.ts")
    os.mkfifo(tmp_path / "pipe.ts")
    assert check(tmp_path).card_count == 1
    write(tmp_path, {CONFIG: '{"graph": {"indexFiles": ["b.ts", "pipe.ts"]}}'})
    assert [f.code for f in check(tmp_path).findings] == ["LNV014", "LNV014"]
    write(tmp_path, {CONFIG: '{"sourceRoots": ["loop/src"]}'})
    with pytest.raises(CardinalError, match="symbolic link"):
        check(tmp_path)


def test_an_oversized_file_stops_a_check(tmp_path):
    with open(tmp_path / "a.sql", "wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(CardinalError, match="excludeFiles"):
        check(tmp_path)
    assert findings_of(deck_of(tmp_path, {}), for_editor=True) == []
    (finding,) = findings_of(deck_of(tmp_path, {"b.ts": card()}), for_editor=True)
    assert finding.code == "CRD004"


def test_a_file_that_crashes_its_grammar_is_still_checked(tmp_path):
    nested = "".join(" " * depth + "if a:\n" for depth in range(700)) + " " * 700 + "'a'\n"
    write(tmp_path, {"a.py": card(scope="symbol", opener="#") + "def f(): ...\n" + nested})
    assert load_deck(tmp_path).cards[0].declaration.name == "f"


def test_a_loader_follows_buffers_and_the_disk(tmp_path):
    write(tmp_path, {"a.ts": card("a.one"), "sub/b.ts": card("b.one")})
    loader = Loader(tmp_path, None)
    first = loader.load()

    def ids(*arguments):
        return [each.id for each in loader.load(*arguments).cards]

    assert loader.load({}, ["notes.txt"]) is first
    buffers = {"a.ts": card("a.two"), "New.ts": card("n.one"), "dist/c.ts": card("c.one")}
    assert ids(buffers, []) == ["n.one", "a.two", "b.one"]
    assert ids({}, []) == ["a.one", "b.one"]

    # The same size and timestamp.
    status = (tmp_path / "a.ts").stat()
    write(tmp_path, {"a.ts": card("a.six")})
    os.utime(tmp_path / "a.ts", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert ids() == ["a.six", "b.one"]

    (tmp_path / "sub").rename(tmp_path / "Moved")
    assert ids({}, ["sub", "Moved"]) == ["b.one", "a.six"]
    shutil.rmtree(tmp_path / "Moved")
    with pytest.raises(ConfigError):
        loader.load({CONFIG: "{"}, ["Moved"])
    assert ids({}, []) == ["a.six"]
    assert ids({CONFIG: '{"excludeFiles": ["a.*"]}'}, []) == []
    assert [each.id for each in first.cards] == ["a.one", "b.one"]
