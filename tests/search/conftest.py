import pytest

from cardinal.analysis.source import FileText, analyse
from cardinal.graph.graph import Graph
from cardinal.search.cache import SearchCache
from cardinal.search.corpus import Corpus
from cardinal.search.searcher import Searcher
from cardinal.store import files
from cardinal.store.schema import empty_index
from cardinal.store.text_index import TextChanges
from cardinal.workspace.identity import digest_of
from cardinal.workspace.screening import read_source
from tests.support import write_files


class Project:
    """A text index in memory, over real files."""

    def __init__(self, root, sources):
        self.root = write_files(root, sources)
        db, changes = empty_index(), TextChanges()
        for path in sources:
            text = read_source(root, path)
            analysis = analyse(FileText(path, text))
            files.save_file(db, changes, path, digest_of(text), "", analysis)
        changes.save(db)
        self.corpus = Corpus(db, root, {}, SearchCache(db), Graph(db, root, {}))

    def search(self, query, limit=10):
        return Searcher(self.corpus, None).search(query, limit)

    def names(self, query, limit=10):
        return [hit.qualified_name for hit in self.search(query, limit).hits]

    def paths(self, query, limit=10):
        return list(dict.fromkeys(hit.path for hit in self.search(query, limit).hits))


@pytest.fixture
def project(tmp_path_factory):
    return lambda sources: Project(tmp_path_factory.mktemp("project"), sources)
