"""What searches keep between them never outlasts the text that it came from."""

import itertools
import os
import random

import pytest

from cardinal.analysis.source import FileText, analyse
from cardinal.engine import Engine
from cardinal.engine.neighbours import IndexerSemantics
from cardinal.graph.graph import Graph
from cardinal.search import cache, texts
from cardinal.search.cache import SearchCache
from cardinal.search.channels import NEIGHBOURS
from cardinal.search.corpus import Corpus
from cardinal.search.preloading import preload
from cardinal.search.searcher import Searcher
from cardinal.search.texts import SavedTexts
from cardinal.store import files, vectors
from cardinal.store.geometry import VectorTable, scan
from cardinal.store.schema import empty_index
from cardinal.store.text_index import TextChanges
from cardinal.words.terms import terms_of
from cardinal.workspace import identity
from cardinal.workspace.identity import digest_of

WORDS = ["cart", "total", "price", "invoice", "refund", "stock"]


def save(corpus, path, text):
    changes = TextChanges()
    if text is None:
        (corpus.root / path).unlink(missing_ok=True)
        files.delete_file(corpus.db, changes, path)
    else:
        (corpus.root / path).write_text(text)
        analysis = analyse(FileText(path, text))
        files.save_file(corpus.db, changes, path, digest_of(text), "", analysis)
    changes.save(corpus.db)
    files.note_text_change(corpus.db)


def corpus_with(kept, corpus, saved=None):
    return Corpus(corpus.db, corpus.root, {}, kept, Graph(corpus.db, corpus.root, {}), saved)


def test_answers_after_any_saves_are_those_of_a_reader_that_keeps_nothing(project, monkeypatch):
    chance, first = random.Random(17), project({}).corpus
    kept, saved = SearchCache(first.db), SavedTexts()
    for _ in range(40):
        names = ["_".join(chance.sample(WORDS, 2)) for _ in range(chance.randrange(4))]
        text = "".join(f"def {name}():\n    return {chance.choice(WORDS)}\n" for name in names)
        save(first, chance.choice(["a.py", "b.py", "c.py", "test_d.py"]), text or None)
        query = " ".join(chance.sample(WORDS, 2))
        kept = SearchCache.current(first.db, kept)
        with monkeypatch.context() as patch:
            patch.setattr(cache, "MAX_KEPT_ENTRIES", -1)
            expected = Searcher(corpus_with(SearchCache(first.db), first), None).search(query, 10)
        corpus = corpus_with(kept, first, saved)
        assert Searcher(corpus, None).search(query, 10) == expected
        preload(corpus)


def test_postings_rank_and_count_as_the_stored_text_indexes_do(project):
    chance = random.Random(17)

    def function(number):
        words = chance.choices([*WORDS, "größe", "cartTotal"], k=chance.choice([1, 9, 3000]))
        body, name = "\n    ".join(words), "_".join(chance.choices(WORDS, k=2))
        card = f"# llmnav/1 symbol\n# id=f.n{number}\n# role=Keep {words[0]}.\n# /llmnav\n"
        return f"{card * (number % 7 == 0)}def {name}():\n    {body}\n"

    sources = {f"m{n}.py": "".join(map(function, range(n, n + n % 3 + 1))) for n in range(20)}
    corpus = project(sources | {f"other{n}.py": f"x = {n}\n" for n in range(40)}).corpus
    assert corpus.db.execute("SELECT 1 FROM cards").fetchone()
    assert corpus.stored.postings is None
    preload(corpus)
    postings, all_terms = (
        corpus.stored.postings,
        terms_of(" ".join([*WORDS, "größe carttotal none"])),
    )
    for terms in itertools.combinations(all_terms, 2):

        def ranked(table, weights="", terms=terms):
            query = (
                f"SELECT rowid FROM {table} WHERE {table} MATCH ? ORDER BY bm25({table}{weights})"
            )
            return [row[0] for row in corpus.db.execute(query, (" OR ".join(terms),))]

        entries, held = [*postings.best_entries(terms, 99, ())], postings.best_files(terms, 99)
        assert [each.id for each in entries] == ranked("entry_search", ", 4, 1, 1, 4")
        assert [file.id for file in held] == ranked("file_search")
        counts = [each.tolist() for each in postings.counts_in(held, terms)]
        assert counts == [[file.count(term) for file in held] for term in terms]
        shown = [each for each in entries if each.file.path != "m1.py"]
        assert [*postings.best_entries(terms, 5, {"m1.py"})] == shown[:5]


def test_a_save_keeps_the_entries_of_the_other_files(project):
    first = project({"a.py": "def pay(): ...\n", "b.py": "def ship(): ...\n"}).corpus
    kept = SearchCache(first.db)
    before = [corpus_with(kept, first).entry_at(path, 1) for path in ("a.py", "b.py")]
    save(first, "b.py", "def send(): ...\n")
    after = corpus_with(SearchCache.current(first.db, kept), first)
    assert after.entry_at("a.py", 1) is before[0]
    assert (after.entry_at("b.py", 1).name, before[1].name) == ("send", "ship")


@pytest.fixture
def settled(monkeypatch):
    """Stamps vouch for a file at once, and not only when it is two seconds old."""
    monkeypatch.setattr(identity, "is_recent", lambda *_: False)


def test_lines_are_kept_until_the_file_changes_or_goes(tmp_path, settled):
    saved, file = SavedTexts(), tmp_path / "a.py"
    file.write_text("one\ntwo")
    lines = saved.lines(tmp_path, "a.py", lambda: None)
    assert saved.lines(tmp_path, "a.py", lambda: None) is lines
    file.write_text("three")
    assert saved.lines(tmp_path, "a.py", lambda: None) == ["three"]
    os.remove(file)
    assert saved.lines(tmp_path, "a.py", lambda: None) == [""]


def test_lines_of_a_file_that_was_just_saved_are_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(identity, "is_recent", lambda *_: True)
    saved = SavedTexts()
    (tmp_path / "a.py").write_text("one")
    lines = saved.lines(tmp_path, "a.py", lambda: None)
    assert saved.lines(tmp_path, "a.py", lambda: None) is not lines


def test_the_lines_asked_for_longest_ago_make_room(tmp_path, settled, monkeypatch):
    monkeypatch.setattr(texts, "MAX_KEPT_BYTES", 10)
    saved = SavedTexts()
    for name in "abc":
        (tmp_path / name).write_text("12345")
    a, b, _, _ = (saved.lines(tmp_path, name, lambda: None) for name in "abac")
    assert saved.lines(tmp_path, "a", lambda: None) is a
    assert saved.lines(tmp_path, "b", lambda: None) is not b


def test_a_credential_stays_masked_whether_or_not_the_index_has_seen_it(project):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dF3hJ5"
    corpus = project({"old.py": f'TOKEN = "{token}"\n', "new.py": "pass\n"}).corpus
    (corpus.root / "new.py").write_text(f'TOKEN = "{token}"\n')
    for path in ("old.py", "new.py"):
        for text in (corpus.text(path), corpus.lines(path)[0]):
            assert text.startswith("TOKEN")
            assert token not in text


def test_a_passage_follows_an_edit_of_a_function_that_was_read_ahead(project, settled):
    def source(before):
        lines = ["step()"] * 180
        lines[before] = "refundVoucher(größe)"
        return "def run():\n" + "".join(f"    {line}\n" for line in lines)

    first = project({"a.py": source(90)}).corpus
    kept, saved = SearchCache(first.db), SavedTexts()
    for before in (90, 120):
        save(first, "a.py", source(before))
        os.utime(first.root / "a.py", (before, before))
        corpus = corpus_with(kept := SearchCache.current(first.db, kept), first, saved)
        preload(corpus)
        for query in ("refund a voucher", "the größe"):
            assert Searcher(corpus, None).search(query, 1).hits[0].start_line == before + 2


def test_the_vector_table_finds_what_an_exact_scan_does():
    chance, db = random.Random(17), empty_index()
    # Few different values make for ties, which go by key.
    rows = [(key - 150, bytes(chance.choices([0, 127, 129], k=4))) for key in range(300)]
    chance.shuffle(rows)
    db.executemany("INSERT INTO vectors VALUES (?, ?)", rows)
    table = VectorTable(rows)
    for count in (1, 7, 300, 999):
        query = chance.randbytes(4)
        assert table.nearest(query, count) == scan(vectors.read_all(db), query, count)


def test_an_editor_finds_neighbours_by_itself_and_follows_saves(model, open_engine, monkeypatch):
    command = open_engine({f"m{n}.py": f"def {word}(): ...\n" for n, word in enumerate(WORDS)})
    counts, nearest = [], IndexerSemantics.nearest

    def noting(self, query, count):
        counts.append(count)
        return nearest(self, query, count)

    with Engine(command.root, interactive=True) as editor:
        editor.catch_up("vectors")
        editor.warm_up()
        (editor.root / "c.py").write_text("def feed_puppy(): ...\n")
        editor.catch_up("vectors")
        monkeypatch.setattr(IndexerSemantics, "nearest", noting)
        answer, expected = (each.search("canine nourishment") for each in (editor, command))
    assert (answer.hits[0].name, answer.plan.channels) == ("feed_puppy", ("vectors",))
    assert answer.hits == expected.hits
    assert counts == [0, NEIGHBOURS]


def test_no_vector_table_is_kept_while_vectors_are_missing(project):
    corpus = project({"a.py": "def pay(): ...\n"}).corpus
    preload(corpus)
    *first, last = vectors.next_queued(corpus.db, 9, ())
    vectors.save(corpus.db, dict.fromkeys(first, b"\1\0"))
    assert first
    assert corpus.vector_table is None
    vectors.save(corpus.db, {last: b"\0\1"})
    assert corpus.vector_table.nearest(b"\0\1", 1) == [last]


def test_an_editor_leaves_the_neighbours_to_a_server_that_was_chosen_for_them(model, home, sample):
    (home / "config.toml").write_text('[chroma]\nurl = "http://127.0.0.1:1"\nsearch = "server"\n')
    with Engine(sample, interactive=True) as editor, editor.snapshot() as snapshot:
        assert not snapshot.semantics.keeps_vectors
