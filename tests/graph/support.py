"""Tiny marked-up projects, indexed in this process."""

import re
from textwrap import dedent

from cardinal.analysis.source import FileText, analyse, analyse_buffer
from cardinal.graph.graph import Graph
from cardinal.linking.linker import Linker
from cardinal.store import files as stored_files
from cardinal.store.database import connect, transaction
from cardinal.store.schema import create_schema
from cardinal.store.text_index import TextChanges

# `$0` is the cursor. Double guillemets mark each certain use of what it points at, and single ones
# each possible use. If any mention is marked, with angle brackets, all must be.
_MARK = re.compile(r"\$0|[«»‹›⟨⟩]")


class InlinePool:
    size = 1

    def map(self, function, items, *_):
        return [(item, function(item)) for item in items]


class Index:
    """The real tables and the real linker, with no child processes."""

    def __init__(self, root, files=(), pool=None):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root
        self.texts = {}
        self.db = connect(":memory:")
        create_schema(self.db)
        self.linker = Linker(self.db, root, pool or InlinePool())
        self.change(dict(files))

    def save(self, files):
        """Write and store files without linking them. None deletes one."""
        with transaction(self.db):
            for path, text in files.items():
                file = self.root / path
                if text is None:
                    del self.texts[path]
                    file.unlink()
                    stored_files.delete_file(self.db, TextChanges(), path)
                    continue
                text = self.texts[path] = clean(text)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text, encoding="utf-8")
                analysis = analyse(FileText(path, text))
                stored_files.save_file(self.db, TextChanges(), path, "", "", analysis)

    def link(self):
        self.linker.link_imports()
        while self.linker.link_uses():
            pass

    def change(self, files):
        self.save(files)
        self.link()
        return self.graph()

    def graph(self, buffers=()):
        opened = {p: analyse_buffer(FileText(p, clean(text))) for p, text in dict(buffers).items()}
        return Graph(self.db, self.root, opened)


def clean(text):
    return _MARK.sub("", dedent(text).lstrip("\n"))


def marks(files, mark):
    """The path, line and column of each `mark`."""
    return [
        (path, number, len(_MARK.sub("", line[: found.start()])))
        for path, text in files.items()
        for number, line in enumerate(dedent(text).lstrip("\n").split("\n"), 1)
        for found in re.finditer(re.escape(mark), line)
    ]


def cursor_target(graph, files):
    (cursor,) = marks(files, "$0")
    hit = graph.occurrence_at(*cursor)
    assert hit is not None, f"nothing at {cursor}"
    return hit.target


def assert_uses(graph, files):
    uses = graph.uses(cursor_target(graph, files))
    grades = [("certain", "«", "»"), ("possible", "‹", "›")]
    for grade, opening, closing in grades + [("mention", "⟨", "⟩")] * bool(marks(files, "⟨")):
        found = [use for use in uses if use.grade == grade]
        starts = [(use.path, use.line, use.column) for use in found]
        assert starts == sorted(marks(files, opening)), f"{opening} {starts}"
        ends = [(use.path, use.line, use.end_column) for use in found]
        assert ends == sorted(marks(files, closing)), f"{closing} {ends}"


def check_uses(root, files):
    """The uses of what the cursor points at are exactly the marked ones."""
    assert_uses(Index(root, files).graph(), files)


def check_imports(root, files, expected, unresolved=0):
    """Exactly these files import anything in the project, and exactly these things."""
    graph = Index(root, files).graph()
    found = {path: targets for path, targets in graph.imports().items() if targets}
    assert found == {path: sorted(targets.split()) for path, targets in expected.items()}, found
    assert graph.import_counts().unresolved == unresolved, graph.import_counts()
