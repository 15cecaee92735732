"""Score dependents on applications, where templates, routes and configuration use code too.

Usage: python -m tests.benchmarks.spelling [--verbose] [APPLICATION ...]

No compiler sees those uses, so the truth is spelling. For a seeded sample of definitions whose name
is compound and defined once, a user is any other file of code or markup that spells the name
outside comment lines. That overcounts a little, since some spell a library's namesake.

  silent zero   Definitions that have users, for which the answer has no dependent and no gap.
  listed        Users that are listed as dependents, of any grade.
  certain       Users that are listed as certain.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cardinal import open_workspace
from cardinal.engine import Cursor
from tests.benchmarks.corpus import fresh_text_index, materialize

APPLICATIONS = Path(__file__).with_name("applications.json")
SAMPLE = 250
MAX_USERS = 30
MAX_BYTES = 300_000

CODE = {".py", ".rb", ".go", ".php", ".js", ".jsx", ".ts", ".tsx", ".cs", ".java", ".kt", ".rs"}
MARKUP = {".erb", ".html", ".vue", ".svelte", ".razor", ".cshtml", ".ejs", ".jinja", ".twig"}
LEFT_OUT = re.compile(
    r"(^|/)(vendor|third_party|node_modules|dist|build|migrations?)/|\.min\.|\.d\.ts$"
)
TEST = re.compile(r"(^|/)(tests?|specs?|testing)(/|\.)|[._-](test|spec)s?\.|(^|/)test_", re.I)
COMMENT = re.compile(r"\s*(#|//|/\*|\*|<!--|<%#)")
WORD = re.compile(r"[A-Za-z_]\w*")
COMPOUND = re.compile(r"[a-z][A-Z]|[a-z]_[a-z]")
# A path or a remark spells a name without using it.
NO_USE = re.compile(r"""(?<=from )["'][^"']*["']|(?<=require\()["'][^"']*["']|\s(?://|#) .*""")
# Other ways to declare a name: as a type, a variable, a key, a field or a method without a keyword.
NAMESAKE = re.compile(
    r"\b(?:interface|type|enum|const|let|var|struct|record) (\w+)"
    r"|^\s*(\w+)(?:\??:(?!:)|\s+[\w*\[][\w.*\[\]]*\s*(?:`.*`)?$)"
    r"|^\s*(?:async |get )?(\w+)\([^()]*\)(?:: [^{]+)? \{$"
)
DEFINITION = re.compile(
    r"\s*(?:(?:export|default|async|public|private|protected|internal|static|sealed|abstract"
    r"|pub) )*"
    r"(?:def (?:self\.)?|function |class |fn |fun |func (?:\([^)]*\) )?"
    r"|(?<=static )[\w<>\[\]]+ (?=\w+\()|(?<=public )[\w<>\[\]]+ (?=\w+\())(\w+)"
)


@dataclass(frozen=True)
class Definition:
    name: str
    path: str
    line: int
    column: int


def sample(root: Path) -> Iterator[tuple[Definition, set[str]]]:
    """Yield definitions with the other files that spell their names."""
    definitions: dict[str, list[Definition]] = defaultdict(list)
    spellers: dict[str, set[str]] = defaultdict(set)
    ambiguous: set[str | None] = set()
    for file in sorted(root.rglob("*")):
        path = file.relative_to(root).as_posix()
        if file.suffix not in CODE | MARKUP or LEFT_OUT.search(path) or not file.is_file():
            continue
        text = file.read_text("utf-8", "replace")
        if len(text) > min(MAX_BYTES, 200 * (text.count("\n") + 1)):
            continue
        for number, line in enumerate(text.split("\n")):
            if COMMENT.match(line):
                continue
            for word in WORD.findall(NO_USE.sub("", line)):
                spellers[word].add(path)
            if found := DEFINITION.match(line):
                definitions[found[1]].append(Definition(found[1], path, number, found.start(1)))
            elif file.suffix != ".rb" and (found := NAMESAKE.search(line)):
                ambiguous.update(found.groups())
    usable = [
        (only, users)
        for name, (only, *namesakes) in sorted(definitions.items())
        if not namesakes and name not in ambiguous and len(name) >= 10 and COMPOUND.search(name)
        if Path(only.path).suffix in CODE and not TEST.search(only.path)
        if 0 < len(users := spellers[name] - {only.path}) <= MAX_USERS
    ]
    yield from random.Random(0).sample(usable, min(SAMPLE, len(usable)))


def judge(root, verbose):
    counts = Counter()
    with open_workspace(root) as engine:
        for definition, users in sample(root):
            impact = engine.impact(Cursor(definition.path, definition.line + 1, definition.column))
            is_certain = {each.path: each.certain for each in impact.dependents}
            counts.update(
                definitions=1,
                silent=not is_certain and not impact.own_uses and impact.known,
                users=len(users),
                listed=len(users & is_certain.keys()),
                certain=sum(is_certain.get(user, False) for user in users),
            )
            if verbose and (missed := sorted(u for u in users if not is_certain.get(u))):
                print(f"  {definition.path}:{definition.line + 1} {definition.name}", *missed[:3])
    return counts


def report(name, counts):
    print(
        f"{name:18}{counts['definitions']:5} definitions",
        f"silent zero {counts['silent'] / counts['definitions']:.3f}",
        *(f"{word} {counts[word] / counts['users']:.3f}" for word in ("listed", "certain")),
        sep="  ",
        flush=True,
    )


def main():
    applications = {each["name"]: each for each in json.loads(APPLICATIONS.read_bytes())}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="APPLICATION", help=", ".join(applications))
    parser.add_argument("--verbose", action="store_true", help="list users that are not certain")
    args = parser.parse_args()
    if unknown := set(args.names) - applications.keys():
        parser.error(f"{unknown.pop()} is not one of {', '.join(applications)}")
    total = Counter()
    with fresh_text_index():
        for name in args.names or applications:
            counts = judge(materialize(applications[name]), args.verbose)
            report(name, counts)
            total += counts
    report("all", total)


if __name__ == "__main__":
    main()
