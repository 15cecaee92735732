"""A search or a hover on an unfinished index has its files taken out of their turn."""

import contextlib

import pytest

from cardinal.engine import Cursor, Engine
from cardinal.engine.inquiring import inquiry_of_hover, inquiry_of_search
from cardinal.frameworks.routes.rough_count import count_routes
from cardinal.graph.graph import Graph
from cardinal.indexer.changes import compare_all
from cardinal.indexer.generation import Generation
from cardinal.indexer.inquiries import Inquiries, Inquiry
from cardinal.indexer.inquiry_stage import InquiryStage
from cardinal.indexer.skim import Skim
from cardinal.search.cache import SearchCache
from cardinal.search.corpus import Corpus
from cardinal.store import links, listings, vectors
from cardinal.store.database import get_meta
from cardinal.workspace.fileset import FileSet
from cardinal.workspace.settings import load_settings
from cardinal.workspace.view import FileView
from tests.indexer.support import contents, fresh_contents, project
from tests.lsp.editor import editor_on
from tests.mcp.agent import agent_on
from tests.support import run, write_files

QUERY = "where are sourdough bakeries fermenting"
# These come last in the order of paths.
BAKERY = {
    "zoo/__init__.py": "",
    "zoo/bakery.py": "def ferment(sourdough):\n    return sourdough\n",
    "zoo/oven.py": "from zoo.bakery import ferment\n\n\ndef bake():\n    ferment(1)\n",
}


class ReadingAhead:
    """Like the real pool, it works on items before their results are asked for."""

    size = 1

    def map(self, function, items, *_, **__):
        running = []
        for item in items:
            running.append((item, function(item)))
            if len(running) > 20:
                yield running.pop(0)
        yield from running


class Indexing:
    """A first index that goes on only when it is told to."""

    def __init__(self, folder, files):
        self.root = write_files(folder / "project", files)
        self.live = Generation(folder, self.root, ReadingAhead(), is_new=True)
        self.db, self.inquiries = self.live.db, Inquiries()
        self.stage = InquiryStage(self.root, self.inquiries, ReadingAhead())
        settings = load_settings(self.root)
        self.live.begin(
            compare_all(self.db, FileSet(self.root, settings).walk(), settings.roles),
            with_gists=False,
        )

    def serve(self, inquiry):
        self.inquiries.add(inquiry)
        assert self.stage.step(self.live)
        assert self.inquiries.await_served(inquiry, 0)

    def corpus(self):
        return Corpus(self.db, self.root, {}, SearchCache(self.db), Graph(self.db, self.root, {}))

    def finish_text(self):
        while self.live.step_text():
            pass

    def assert_ends_as_usual(self):
        while self.live.step_text() or self.live.step_gists() or self.live.step_links():
            pass
        assert contents(self.db) == fresh_contents(self.root)


@pytest.fixture
def indexing(tmp_path):
    found = Indexing(tmp_path, {**project(30, functions=1), **BAKERY})
    with contextlib.closing(found.db):
        yield found


def ranked(root, files, query):
    return Skim(write_files(root, files), sorted(files)).ranked(inquiry_of_search(query))


def test_a_search_has_its_files_read_and_embedded_first(indexing):
    indexing.serve(inquiry_of_search(QUERY))
    assert listings.paths(indexing.db) == ["zoo/bakery.py", "zoo/oven.py"]
    assert indexing.live.job.pending == 31
    indexing.assert_ends_as_usual()
    assert all("ferment" in gist for gist in vectors.next_queued(indexing.db, 4, ()).values())


def test_rarity_goes_by_the_whole_project_and_not_by_the_files_that_were_picked(tmp_path):
    filler = "    pass\n" * 60
    files = {f"m{n}.py": f"def load_{n}():\n{filler}" for n in range(300)}
    files |= {f"z{n}.py": f"def ferment_{n}():\n{filler}" for n in range(5)}
    indexing = Indexing(tmp_path, {**files, "zz.py": "def load_ferment(): ...\n"})
    with contextlib.closing(indexing.db):
        indexing.serve(inquiry_of_search("ferment"))
        early = indexing.corpus()
        assert len(listings.paths(indexing.db)) == 6
        assert early.statistics.files == 306
        assert early.entries_with("load") == pytest.approx(301, rel=0.3)
        assert early.entry_rarity("ferment") > 3 * early.entry_rarity("load")
        indexing.finish_text()
        assert indexing.corpus().statistics.entries == 612
        assert indexing.corpus().entries_with("load") == 301
        assert get_meta(indexing.db, "estimate") is None


ROUTES = "from flask import Flask\napp = Flask(__name__)\n" + "".join(
    f'@app.route("/p{n}")\ndef page_{n}(): ...\n' for n in range(12)
)


@pytest.mark.parametrize(
    ("unread", "is_application"),
    [
        ({"shop/routes.py": ROUTES}, True),
        ({f"templates/p{n}.html": "<p>{{ price }}</p>" for n in range(4)}, True),
        ({f"ui/c{n}/c.{end}": "" for n in range(240) for end in ("css", "html", "js")}, True),
        ({"tests/routes.py": ROUTES}, False),
    ],
)
def test_an_application_is_ranked_as_one_from_the_first_answer(tmp_path, unread, is_application):
    indexing = Indexing(tmp_path, {**project(30), **BAKERY, **unread})
    with contextlib.closing(indexing.db):
        indexing.serve(inquiry_of_search("ferment"))
        assert unread.keys().isdisjoint(listings.paths(indexing.db))
        assert indexing.corpus().is_application == is_application
        indexing.finish_text()
        assert indexing.corpus().is_application == is_application
        indexing.assert_ends_as_usual()
        assert indexing.corpus().is_application == is_application


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ('path("cart/", views.cart),', 1),
        ("resources :carts", 1),
        ("Route::get('cart', CartController::class);", 1),
        ('@GetMapping("/cart")', 1),
        ('[HttpGet("cart")]', 1),
        ("router.post('/cart', add)", 1),
        ('mux.HandleFunc("GET /cart", show)', 1),
        ('prices.get("cart")', 0),
        ('# @app.route("/cart")', 0),
    ],
)
def test_routes_are_counted_in_raw_text(line, count):
    assert count_routes(f"first\n    {line}\n".encode()) == count


def test_the_estimate_keeps_no_word_of_a_file_that_is_unread(tmp_path):
    indexing = Indexing(tmp_path, {**project(30), **BAKERY, "a.py": "swordfish = 1\n" * 200})
    with contextlib.closing(indexing.db):
        indexing.serve(inquiry_of_search("ferment"))
        assert "return" in get_meta(indexing.db, "estimate")
        assert "swordfish" not in get_meta(indexing.db, "estimate")


def test_once_the_text_is_in_the_latest_search_is_embedded_first(indexing):
    indexing.finish_text()
    indexing.serve(inquiry_of_search("shop"))
    indexing.serve(inquiry_of_search("sourdough"))
    assert all("bakery" in gist for gist in vectors.next_queued(indexing.db, 2, ()).values())


def test_a_file_that_is_already_on_its_way_is_stored_once(indexing, monkeypatch):
    monkeypatch.setattr("cardinal.indexer.text_stage._COMMIT_FILES", 2)
    while not listings.paths(indexing.db):
        indexing.live.step_text()
    path = indexing.live.job.paths[10]
    (indexing.root / path).write_text("def ferment_again(): ...\n")
    indexing.serve(inquiry_of_search("ferment_again"))
    assert path in listings.paths(indexing.db)
    indexing.assert_ends_as_usual()


@pytest.mark.parametrize("has_text", [False, True])
def test_a_hover_has_the_files_that_spell_its_name_linked_first(indexing, has_text):
    if has_text:
        indexing.finish_text()
    indexing.serve(Inquiry("ferment", "zoo/bakery.py"))
    graph = Graph(indexing.db, indexing.root, {})
    assert list(graph.dependents(graph.target("zoo/bakery.py", "ferment")).files) == ["zoo/oven.py"]
    assert not graph.is_complete
    assert links.count_pending(indexing.db) == len(listings.paths(indexing.db))
    indexing.assert_ends_as_usual()


def test_what_there_was_no_time_to_skim_is_found_by_asking_again(indexing, monkeypatch):
    inquiry = inquiry_of_search("sourdough")
    with monkeypatch.context() as patched:
        patched.setattr("cardinal.indexer.skim._READ_SECONDS", -1)
        indexing.serve(inquiry)
    assert not listings.paths(indexing.db)
    while indexing.stage.step(indexing.live):
        pass
    indexing.serve(inquiry)
    assert listings.paths(indexing.db) == ["zoo/bakery.py"]


def test_a_use_whose_target_is_unread_goes_by_the_word_under_the_pointer(tmp_path):
    view = FileView(write_files(tmp_path, BAKERY))
    assert inquiry_of_hover(Cursor("zoo/oven.py", 5, 6), None, view).text == "ferment"
    assert inquiry_of_hover(Cursor("zoo/oven.py", 5, 1), None, view) is None


def test_the_latest_search_comes_before_earlier_ones_and_before_hovers():
    inquiries, order = Inquiries(), []
    asked = [Inquiry("fe"), Inquiry("a", "a.py"), Inquiry("ferment"), Inquiry("b", "b.py")]
    for each in asked:
        inquiries.add(each)
    while each := inquiries.next(hovers=True):
        order.append(each.text)
        inquiries.note_served(each)
    assert order == ["ferment", "fe", "b"]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("retry policies", "c.py"),
        ("RetryPolicy", "c.py"),
        ("retry path:legacy/*.go", "legacy/d.go"),
        ("retry lang:go", "legacy/d.go"),
        ("invoice", "invoice.py"),
        ("重试", "e.py"),
    ],
)
def test_files_are_guessed_from_paths_and_raw_text(tmp_path, query, best):
    files = {
        "a.py": "retry()\n" + "pass\n" * 300 + "policy()\ninvoice()\n",
        "b/test_b.py": "class RetryPolicy: ...\n",
        "c.py": "class RetryPolicy: ...\n",
        "e.py": "# 重试\n",
        "invoice.py": "def total(invoice): ...\n",
        "legacy/d.go": "package d\n" * 50 + "// Retry.\n",
    }
    assert ranked(tmp_path, files, query)[0] == best


def test_the_file_that_defines_a_name_leads_the_hundreds_that_use_it(tmp_path):
    files = {f"use{n}.py": "from lib import get_session\nget_session()\n" for n in range(400)}
    files["lib.py"] = "pass\n" * 3000 + "def get_session(): ...\n"
    files["other.py"] = "def get_session_id(): ...\ndef forget_session(): ...\n"
    assert ranked(tmp_path, files, "get_session")[0] == "lib.py"


def test_a_file_whose_name_the_query_spells_leads(tmp_path):
    files = dict.fromkeys(["a_list_of_media_sources.py", "media_source.py"], "media source\n")
    assert ranked(tmp_path, files, "media source")[0] == "media_source.py"


@pytest.mark.parametrize("query", ["((", "kind:class", "a" * 5000, "\ud800 \\b*", "path:{ x"])
def test_odd_searches_and_vanished_files_do_no_harm(indexing, query):
    (indexing.root / "zoo/oven.py").unlink()
    indexing.serve(inquiry_of_search(query))
    indexing.finish_text()
    indexing.inquiries.forget_served()
    indexing.serve(inquiry_of_search(query))
    assert len(listings.paths(indexing.db)) == 32


@pytest.fixture
def large(tmp_path):
    return write_files(tmp_path / "large", {**project(2000), **BAKERY})


async def test_an_editors_first_search_finds_a_file_whose_turn_is_last(large):
    async with editor_on(large) as editor:
        reply = await editor.search(QUERY)
    assert reply["results"][0]["name"] == "ferment"
    assert [gap["kind"] for gap in reply["gaps"]] == ["indexing"]


def test_a_hover_in_an_editor_gains_dependents_ahead_of_the_rest(large):
    with Engine(large, interactive=True) as engine:
        engine.view.set_text("zoo/bakery.py", BAKERY["zoo/bakery.py"])
        engine.refresh()
        while not (found := engine.hover(Cursor("zoo/bakery.py", 1, 5))).dependents.total:
            assert engine.await_status().state == "scanning"
        assert [gap.kind for gap in found.gaps] == ["indexing"]


async def test_an_agents_first_search_finds_it_and_says_that_it_is_partial(large):
    async with agent_on(large) as agent:
        found = await agent.ask("search", query=QUERY)
    assert found["results"][0]["qualified_name"] == "ferment"
    assert [gap["kind"] for gap in found["gaps"]] == ["indexing"]


def test_the_command_line_answers_early_only_if_told_to(large):
    early = run(large, "search", QUERY, "--no-wait", "--json").json
    assert early["results"][0]["symbol_name"] == "ferment"
    assert [gap["kind"] for gap in early["gaps"]] == ["indexing"]
    refused = run(large, "search", QUERY, "--no-wait", "--wait")
    assert "exclude each other" in refused.err
