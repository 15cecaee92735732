"""Feed one of Cardinal's own parsers seeded nonsense, under caps on time and memory.

Usage: python -m tests.fuzz.parsers NAME [ROUNDS]
"""

import contextlib
import random
import resource
import signal
import sys
import tempfile
from pathlib import Path

from cardinal.errors import CardinalError

MEMORY_BYTES = 2 << 30
# Of processor time for one text. A linear parser needs little of it, and a quadratic one more.
SECONDS = 4
LONG_CHARS = 60_000
MARKS = [*" \n\t\\/.,:;=*?!#$@|-+_'\"`()[]{}<>^a1Aé🌊"]


def ignore_rules(text):
    from cardinal.workspace.ignore import Rules

    rules = Rules(text.split("\n"), ".gitignore")
    for path in ("a/" * 60 + "b", "a" * 250, "a/b.c"):
        rules.match(path, is_folder=True)


def card_globs(text):
    from cardinal.cards.globs import matches_glob

    for path in ("a/" * 20 + "b", "a" * 40):
        matches_glob(path, (text[:5_000],))


def queries(text):
    from cardinal.search.syntax import parse_query
    from cardinal.words.terms import terms_of

    terms_of(parse_query(text[:20_000]).text)


def cards(text):
    from cardinal.cards.locate import locate
    from cardinal.cards.parser import parse_cards

    for path, opening in (("a.py", "# llmnav/1 module\n# "), ("a.ts", "/* llmnav/1 symbol\n")):
        parse_cards(path, opening + text, locate(path, opening + text, use_tree=False))


def diffs(text):
    from cardinal.engine.edits import _compare

    # The grammar is not ours, and has a limit of its own, so it gets only one string.
    before = 'def a():\n    return """{}z"""\n'.format(text.replace('"', "'"))
    _compare("a.py", before, before.replace("a", "b", 1))
    _compare("a.txt", text, text[::-1])


def routes(text):
    from cardinal.frameworks.routes import patterns
    from cardinal.linking.urls import RouteTable

    readers = (
        patterns.from_angles,
        patterns.from_braces,
        patterns.from_colons,
        patterns.from_regex,
    )
    found = [f"GET /{pattern}" for read in readers for pattern in read(text)]
    RouteTable([*found, "GET /a/{*rest}"]).match("GET", text)


def credentials(text):
    from cardinal.workspace.screening import Skip, screen

    # Short lines, so that it does not count as minified.
    text = f"x {text}" + "\n" * (len(text) // 400)
    for path in ("a.py", "a.yml"):
        with contextlib.suppress(Skip):
            masked = screen(path, text)
            assert [*map(len, masked.split("\n"))] == [*map(len, text.split("\n"))]


def settings(text):
    from cardinal.workspace.settings import load_settings

    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(CardinalError):
        Path(folder, "cardinal.toml").write_text(f"version = {text}", encoding="utf-8")
        load_settings(Path(folder))


KEY = "-----BEGIN {}-----".format("PRIVATE KEY")
PARSERS = {
    ignore_rules: ["**/", "/**/a", "*a", "[!", "[:alpha:]", "[a-", "\\ "],
    card_globs: ["**/", "**a", "*a", "a/", "?"],
    queries: ["path:", 'lang:"', "is:test", "a*", " -a", ' "a', "Error:", "a("],
    cards: ["llmnav/1 module", "/llmnav", "\n# ", "id=a.b", "role=", "rel=a>b", "*/", "/*", "//"],
    diffs: ["a\n", "b\n", "def a():", "import a"],
    routes: ["/a", "/:a", "{a}", "{*a}", "<int:a>", "(?P<a>", "(?:", ")?", "[^/]+", "(/:a)", "{}"],
    credentials: [
        "password",
        "token=",
        'secret: "',
        "://a:",
        "Bearer ",
        "ghp_",
        "eyJ",
        "aB",
        *("a1B2", "key ", "${pass", "\nkind: Secret\ndata:\n", " a: b\n"),
        KEY,
        KEY + "\n" + "A" * 24,
    ],
    settings: ["9", "0x", "f", "[files]\n", "exclude = ["],
}


def texts(bits, chance, rounds):
    """Short mixtures find errors, and long repetitions find what is not linear."""
    for _ in range(10 * rounds):
        yield "", "".join(chance.choices(bits * 3 + MARKS, k=chance.randint(0, 40))), 1
    units = [
        "".join(chance.choices(bits * 3 + MARKS, k=chance.randint(1, 3))) for _ in range(rounds)
    ]
    for unit in (*bits, *" ([{", *units):
        yield chance.choice(["", *bits]), unit, LONG_CHARS // len(unit)


def out_of_time(*_):
    raise TimeoutError(f"over {SECONDS} seconds")


def main(name, rounds="10"):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, out_of_time)
    parser = next(each for each in PARSERS if each.__name__ == name)
    parser("")  # Loads its code.
    for opening, unit, times in texts(PARSERS[parser], random.Random(name), int(rounds)):
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        try:
            parser(opening + unit * times + "z")
        except Exception as error:
            error.add_note(f"The text was {opening!r} + {unit!r} * {times} + 'z'")
            raise


if __name__ == "__main__":
    main(*sys.argv[1:])
