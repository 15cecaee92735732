"""One open workspace. Each question's module is loaded when it is first asked."""

from __future__ import annotations

import math
import os
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cardinal.context import DEFAULT_BUDGET
from cardinal.engine.preparing import prepare_handover, prepare_search
from cardinal.engine.session import OnProgress, Session
from cardinal.indexer.status import Stage, Status
from cardinal.store.location import Location
from cardinal.workspace.paths import SETTINGS_FILE, find_root, refuse_broad_root, true_spelling
from cardinal.workspace.user import load_user_settings
from cardinal.workspace.view import FileView

if TYPE_CHECKING:
    from cardinal.cards.check import Report
    from cardinal.context.results import Context, FormatName
    from cardinal.engine.earlier import EarlierTexts
    from cardinal.engine.queries.cards.indexed import CardAudit, DocFindings, FileImports
    from cardinal.engine.queries.diff import DiffImpact
    from cardinal.engine.queries.file_graph import CoreModules, FileGraph
    from cardinal.engine.queries.hover import Hover
    from cardinal.engine.queries.impact import Impact
    from cardinal.engine.queries.inventory import Inventory, Preview
    from cardinal.engine.queries.lenses import Lenses
    from cardinal.engine.queries.removals import Removals
    from cardinal.engine.queries.search import Symbols
    from cardinal.engine.queries.status import Overview
    from cardinal.engine.queries.structure import CallChain, Cycles, Routes, Unused
    from cardinal.engine.queries.usage import Calls, References, Untested
    from cardinal.engine.snapshots import Snapshot
    from cardinal.engine.targets import Cursor, Subject
    from cardinal.graph.answers import Occurrence, Target
    from cardinal.search.results import Answer, Detail, LineMatches, Pattern

Value = TypeVar("Value")


class Engine:
    """Safe to share between threads. Paths are relative to the root, with `/`.

    Queries answer from the index as it is, and say in their `gaps` what that lacks. Ask through
    `when_fresh`, or call `catch_up` first, to include the disk's latest state.

    An `interactive` engine never waits for the model in a query, nor for the indexer, except that a
    search has its likeliest files read first if many are unread. Its owner keeps calling
    `await_status`. `view` holds the editor's open files.
    """

    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        interactive: bool = False,
        view: FileView | None = None,
    ) -> None:
        self.root = find_root(root)
        refuse_broad_root(self.root)
        self.user = load_user_settings()
        self.location = Location.of(self.root, self.user)
        self.view = view or FileView(self.root)
        self._session = Session(self.location, self.user, self.view, interactive)
        self._hands_over = False
        self._preparing: threading.Thread | None = None

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is KeyboardInterrupt:
            self._session.client.tell("leave")
        self.close()

    def close(self) -> None:
        self._session.close()

    # The indexer

    @property
    def status(self) -> Status:
        """What the indexer last reported."""
        return self._session.status

    def catch_up(self, stage: Stage = "text", report: OnProgress | None = None) -> Status:
        """Bring the index up to date with the disk as far as `stage`, building it if need be."""
        return self._session.catch_up(stage, report or _ignore)

    def when_fresh(
        self,
        stage: Stage,
        ask: Callable[[Engine], Value],
        report: OnProgress | None = None,
        patience: float = math.inf,
        is_hurried: bool = False,
        query: str | None = None,
    ) -> Value:
        """Catch up for at most `patience` seconds, then `ask`, and once more after a repair.

        It does not wait for a paused or stalled indexer, nor, if `is_hurried`, for a backlog.
        If `ask` is a search, its `query` has the files that are likeliest to answer indexed first.
        """
        return self._session.when_fresh(
            stage, lambda: ask(self), report or _ignore, patience, is_hurried, query
        )

    def index(self, force: bool = False, report: OnProgress | None = None) -> Status:
        """Bring everything up to date, and retry what failed. `force` parses every file again."""
        return self._session.catch_up("vectors", report or _ignore, retry=True, rebuild=force)

    def refresh(self, rebuild: bool = False) -> int:
        """Catch up without waiting, unless paused. `Status.ticket` reaches the result in time."""
        return self._session.refresh(rebuild)

    def sweep(self) -> None:
        """Look now for changes on disk that no event has announced. Does not wait for them."""
        self.view.sweep()
        self._session.client.tell("sweep")

    def await_status(self) -> Status:
        """Return the indexer's status once it changes, or in a second. Starts it if need be."""
        return self._session.await_status()

    def running_status(self) -> Status | None:
        """The indexer's status, or None when it is not running."""
        return self._session.running_status()

    def pause(self, paused: bool) -> None:
        """A pause outlasts the indexer. `index` also ends it."""
        self._session.client.ask("pause", paused=paused)

    def announce_open_files(self, saved: str | None = None) -> None:
        """Tell the indexer which files are open, so that they come first, and which was saved."""
        self._session.client.tell("focus", paths=self.view.open_paths)
        if saved:
            self._session.client.tell("saved", paths=[saved])

    def publish(self) -> int:
        """Send the vectors that the user's Chroma server lacks to it, and return their number."""
        from cardinal.engine.upkeep import publish

        return self._session.ask(publish, self.user)

    def snapshot(self) -> AbstractContextManager[Snapshot]:
        """For tests and benchmarks that look below the queries."""
        return self._session.snapshot()

    def check_settings(self) -> None:
        """Raise if the workspace's settings are faulty. Queries only report that as a gap."""
        if os.path.lexists(self.root / SETTINGS_FILE):
            from cardinal.workspace.settings import load_settings

            load_settings(self.root)

    # Finding code

    def expect_search(self) -> None:
        """For a process that will catch up, search once and end, and has no open files.

        An idle indexer will run the search for it. Otherwise its code is loaded during the wait.
        """
        status = self.running_status()
        self._hands_over = status is not None and status.is_idle
        if status is None:
            self._session.client.start()
        prepare = prepare_handover if self._hands_over else prepare_search
        self._preparing = threading.Thread(target=prepare)
        self._preparing.start()

    def search(
        self,
        query: str,
        limit: int = 10,
        threshold: float | None = None,
        *,
        explain: bool = True,
        details: Collection[Detail] = (),
        drafts: Mapping[str, str] | None = None,
    ) -> Answer:
        """The best matches for a description, a name or a query in the search syntax.

        Without `explain`, it is a little quicker and the hits have no `signals`. `drafts` are
        further texts to search that are no files yet, each under a path that tells its language.
        """
        if self._preparing:
            self._preparing.join()
        if self._hands_over and not drafts:
            from cardinal.engine.handover import hand_over

            client, status = self._session.client, self._session.current_status()
            if answer := hand_over(client, status, query, limit, threshold, explain, details):
                return answer
        from cardinal.engine.queries.search import search

        self._session.lead_with(query)
        with self._session.snapshot(drafts) as snapshot:
            return search(snapshot, query, limit, threshold, explain, details)

    def warm_up(self) -> None:
        """Make the next searches quick, for an owner that stays and has time to spare now."""
        from cardinal.engine.queries.search import warm_up

        self._session.ask(warm_up)

    def grep(self, pattern: Pattern, filters: str = "", limit: int | None = None) -> LineMatches:
        """Every line that matches, with its definition. `filters` are as in the search syntax."""
        from cardinal.engine.queries.search import grep

        return self._session.ask(grep, pattern, filters, limit)

    def similar(
        self,
        path: str,
        line: int | None = None,
        limit: int = 10,
        threshold: float | None = None,
        *,
        details: Collection[Detail] = (),
    ) -> Answer:
        """Code like the definition around `line`, or like the file."""
        from cardinal.engine.queries.search import similar

        return self._session.ask(similar, path, line, limit, threshold, details)

    def similar_to(
        self,
        target: str,
        limit: int = 10,
        threshold: float | None = None,
        *,
        details: Collection[Detail] = (),
    ) -> Answer:
        """As `similar`, for a target that is written as for `impact`."""
        from cardinal.engine.queries.search import similar_to

        return self._session.ask(similar_to, target, limit, threshold, details)

    def symbols(
        self, name: str, limit: int = 50, under: str = ".", partial: bool = False
    ) -> Symbols:
        """Definitions by name or qualified name. `partial` adds those that contain it."""
        from cardinal.engine.queries.search import symbols

        return self._session.ask(symbols, name, limit, true_spelling(self.root, under), partial)

    def context(
        self,
        task: str,
        budget: int = DEFAULT_BUDGET,
        *,
        format: FormatName = "markdown",
        explain: bool = False,
    ) -> Context:
        """What `task` needs, written out in at most `budget` tokens."""
        from cardinal.engine.queries.context import context

        return self._session.ask(context, task, budget, format, explain)

    # Dependents. These need the stage "links".

    def impact(self, target: Subject, depth: int | None = None, thorough: bool = False) -> Impact:
        """What a change reaches. A typed `target` is `PATH`, `PATH:LINE`, a name or a card ID.

        `thorough` changes nothing, since every trail to a test is always followed.
        """
        from cardinal.engine.queries.impact import impact

        return self._session.ask(impact, target, depth)

    def diff_impact(self, revision: str = "HEAD", depth: int | None = None) -> DiffImpact:
        """What the difference between a git revision and the work tree reaches."""
        from cardinal.engine.queries.diff import diff_impact

        return self._session.ask(diff_impact, revision, depth)

    def references(self, target: Subject, under: str = ".", with_text: bool = False) -> References:
        """The uses of a target that lie in the file or folder `under`."""
        from cardinal.engine.queries.usage import references

        return self._session.ask(references, target, true_spelling(self.root, under), with_text)

    def calls(self, target: Subject, under: str = ".", with_text: bool = False) -> Calls:
        """The callers and callees of a target that lie in the file or folder `under`."""
        from cardinal.engine.queries.usage import calls

        return self._session.ask(calls, target, true_spelling(self.root, under), with_text)

    def untested(self, least: int = 3, under: str = ".") -> Untested:
        """Definitions with at least `least` dependents that no test reaches."""
        from cardinal.engine.queries.usage import untested

        return self._session.ask(untested, least, true_spelling(self.root, under))

    def unused(self, under: str = ".") -> Unused:
        """Definitions with no use, mention, entry point or public export."""
        from cardinal.engine.queries.structure import unused

        return self._session.ask(unused, true_spelling(self.root, under))

    def routes(self, url: str | None = None, under: str = ".") -> Routes:
        """All routes, or those that serve a URL such as `POST /issues/42`."""
        from cardinal.engine.queries.structure import routes

        return self._session.ask(routes, url, true_spelling(self.root, under))

    def call_chain(self, start: Subject, end: Subject) -> CallChain:
        from cardinal.engine.queries.structure import call_chain

        return self._session.ask(call_chain, start, end)

    def cycles(self, under: str = ".", tests: bool = True) -> Cycles:
        from cardinal.engine.queries.structure import cycles

        return self._session.ask(cycles, true_spelling(self.root, under), tests)

    def file_graph(self, under: str = ".", tests: bool = True) -> FileGraph:
        from cardinal.engine.queries.file_graph import file_graph

        return self._session.ask(file_graph, true_spelling(self.root, under), tests)

    def core_modules(self) -> CoreModules:
        from cardinal.engine.queries.file_graph import core_modules

        return self._session.ask(core_modules)

    # For editors

    def occurrence_at(self, cursor: Cursor) -> Occurrence | None:
        """What the cursor points at, if Cardinal follows the uses of that."""
        from cardinal.engine.queries.usage import followed_at

        return self._session.ask(followed_at, cursor)

    def enclosing(self, path: str, line: int) -> Target:
        """The innermost definition around a line, or else the file."""
        return self._session.ask(lambda snapshot: snapshot.graph.enclosing(path, line))

    def hover(self, cursor: Cursor) -> Hover | None:
        from cardinal.engine.queries.hover import hover

        found = self._session.ask(hover, cursor)
        if self.status.state == "scanning" and self.status.is_working:
            from cardinal.engine.inquiring import inquiry_of_hover

            if inquiry := inquiry_of_hover(cursor, found.subject if found else None, self.view):
                self._session.inquire(inquiry)
        return found

    def lenses(self, path: str, name: str | None = None) -> Lenses:
        from cardinal.engine.queries.lenses import lenses

        return self._session.ask(lenses, path, name)

    def earlier_texts(self) -> EarlierTexts:
        """What `removals` needs, starting with the texts that it stored for this index."""
        from cardinal.engine.earlier import EarlierTexts

        return EarlierTexts(self.location.folder / "earlier")

    def removals(self, earlier: EarlierTexts) -> Removals:
        """What files have lost, since they were saved or had those texts, that is still used."""
        from cardinal.engine.queries.removals import removals

        return self._session.ask(removals, earlier)

    def wide_files(self, char_bytes: int) -> frozenset[str]:
        """The stored files that have a character of more than so many bytes in UTF-8."""
        return self._session.ask(lambda snapshot: snapshot.wide_files(char_bytes))

    # Cards

    def check(self, paths: Sequence[str] = ()) -> Report:
        """Check the cards on disk, or those below `paths`. This needs no index."""
        from cardinal.engine.queries.cards.checking import check_cards

        return check_cards(self.root, [str(self.root / path) for path in paths])

    def check_docs(self, paths: Sequence[str] = ()) -> DocFindings:
        """Stale documents and doc comments. This needs the stage "links"."""
        from cardinal.engine.queries.cards.indexed import check_docs

        return self._session.ask(check_docs, paths)

    def audit_cards(self) -> CardAudit:
        """The files that most deserve a card. This needs the stage "links"."""
        from cardinal.engine.queries.cards.indexed import audit_cards

        return self._session.ask(audit_cards)

    def imports(self) -> FileImports:
        from cardinal.engine.queries.cards.indexed import imports

        return self._session.ask(imports)

    # The index itself

    def overview(self) -> Overview:
        from cardinal.engine.queries.status import overview

        return self._session.ask(overview, self.location.folder)

    def files(self, under: str = ".") -> Inventory:
        from cardinal.engine.queries.inventory import inventory

        return self._session.ask(inventory, true_spelling(self.root, under))

    def preview(self, force: bool = False) -> Preview:
        """What `index` would do. Starts nothing and writes nothing."""
        from cardinal.engine.queries.inventory import preview

        return self._session.ask(preview, Path(self.user.home), force)


def _ignore(_: Status) -> None:
    """Takes the progress reports that nobody asked for."""
