"""The one way into Cardinal, for its front ends and for other programs.

A name is loaded on first use, so that a command pays only for what it needs. To export one, add it
to both lists below; a test compares them.
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cardinal.cards.check import Report
    from cardinal.cards.editing.completion import Completion
    from cardinal.cards.editing.occurrences import IdOccurrence
    from cardinal.cards.explanations import explanation_uri
    from cardinal.cards.findings import CODES, Finding, Fix
    from cardinal.cards.formatter import format_files
    from cardinal.cards.model import Card, Edit, Span
    from cardinal.cards.navigation.audit import PRIORITIES, Audit, AuditCandidate
    from cardinal.cards.navigation.evaluation import Evaluation
    from cardinal.cards.scaffold import AGENT_FILES, initialize
    from cardinal.cards.sources import write_json
    from cardinal.context import DEFAULT_BUDGET, MAX_BUDGET
    from cardinal.context.formats import FORMATS
    from cardinal.context.results import Context, FormatName
    from cardinal.context.tokens import count_tokens
    from cardinal.engine.cancelling import cancellable
    from cardinal.engine.doctor import examine
    from cardinal.engine.earlier import EarlierTexts
    from cardinal.engine.edits import Change
    from cardinal.engine.facade import Engine
    from cardinal.engine.gaps import OUTSIDE_FOLDERS, of_index
    from cardinal.engine.queries.cards.checking import check_cards, find_card_root
    from cardinal.engine.queries.cards.editing import CardSnapshot
    from cardinal.engine.queries.cards.live import LiveCards
    from cardinal.engine.queries.cards.saved import SavedCards
    from cardinal.engine.queries.diff import DiffImpact
    from cardinal.engine.queries.file_graph import FileGraph, GraphFile
    from cardinal.engine.queries.hover import Hover, Sample
    from cardinal.engine.queries.impact import (
        GRADES,
        MAX_DEPTH,
        Dependent,
        Impact,
        Reach,
    )
    from cardinal.engine.queries.inventory import Inventory, Preview
    from cardinal.engine.queries.lenses import Lens
    from cardinal.engine.queries.removals import Removal, Removals
    from cardinal.engine.queries.run_plan import RunPlan
    from cardinal.engine.queries.search import Symbols
    from cardinal.engine.queries.status import Overview
    from cardinal.engine.queries.structure import CallChain, Cycles, Routes, Unused
    from cardinal.engine.queries.usage import Call, Calls, References, Untested
    from cardinal.engine.revisions import git_folder
    from cardinal.engine.targets import Cursor
    from cardinal.engine.upkeep import clean, server_to_publish_to, stop
    from cardinal.graph.answers import (
        AffectedTest,
        Grade,
        Occurrence,
        ProvidedKey,
        Reached,
        Target,
        Use,
    )
    from cardinal.indexer.status import Stage, Status
    from cardinal.languages import language_named
    from cardinal.results import Gap, Result
    from cardinal.runners.commands import RunnerCommand
    from cardinal.runners.running import run_command
    from cardinal.search.addresses import needs_links
    from cardinal.search.limits import MAX_QUERY_CHARS, MAX_RESULTS, check_query
    from cardinal.search.results import Answer, Detail, Hit, LineMatch, LineMatches, Pattern
    from cardinal.store.listings import PlacedCard
    from cardinal.syntax.cell_positions import CellPosition, cell_at, has_cells
    from cardinal.workers.launch import claim_stdio
    from cardinal.workspace.git import GitError
    from cardinal.workspace.paths import (
        find_root,
        is_storable,
        real_path,
        relative_path,
        true_spelling,
        typed_path,
    )
    from cardinal.workspace.settings import load_settings, settings_file
    from cardinal.workspace.text import normalize
    from cardinal.workspace.user import config_file
    from cardinal.workspace.view import FileView

_EXPORTS = {
    "cards.check": "Report",
    "cards.editing.completion": "Completion",
    "cards.editing.occurrences": "IdOccurrence",
    "cards.explanations": "explanation_uri",
    "cards.findings": "CODES Finding Fix",
    "cards.formatter": "format_files",
    "cards.model": "Card Edit Span",
    "cards.navigation.audit": "PRIORITIES Audit AuditCandidate",
    "cards.navigation.evaluation": "Evaluation",
    "cards.scaffold": "AGENT_FILES initialize",
    "cards.sources": "write_json",
    "context": "DEFAULT_BUDGET MAX_BUDGET",
    "context.formats": "FORMATS",
    "context.results": "Context FormatName",
    "context.tokens": "count_tokens",
    "engine.cancelling": "cancellable",
    "engine.doctor": "examine",
    "engine.earlier": "EarlierTexts",
    "languages": "language_named",
    "workspace.user": "config_file",
    "engine.edits": "Change",
    "engine.facade": "Engine",
    "engine.gaps": "OUTSIDE_FOLDERS of_index",
    "engine.queries.cards.checking": "check_cards find_card_root",
    "engine.queries.cards.editing": "CardSnapshot",
    "engine.queries.cards.live": "LiveCards",
    "engine.queries.cards.saved": "SavedCards",
    "engine.queries.diff": "DiffImpact",
    "engine.queries.file_graph": "FileGraph GraphFile",
    "engine.queries.hover": "Hover Sample",
    "engine.queries.impact": "GRADES MAX_DEPTH Dependent Impact Reach",
    "engine.queries.inventory": "Inventory Preview",
    "engine.queries.lenses": "Lens",
    "engine.queries.removals": "Removal Removals",
    "engine.queries.run_plan": "RunPlan",
    "engine.queries.search": "Symbols",
    "engine.queries.status": "Overview",
    "engine.queries.structure": "CallChain Cycles Routes Unused",
    "engine.queries.usage": "Call Calls References Untested",
    "engine.revisions": "git_folder",
    "engine.targets": "Cursor",
    "engine.upkeep": "clean server_to_publish_to stop",
    "graph.answers": "AffectedTest Grade ProvidedKey Reached Target Use Occurrence",
    "indexer.status": "Stage Status",
    "results": "Gap Result",
    "runners.commands": "RunnerCommand",
    "runners.running": "run_command",
    "search.addresses": "needs_links",
    "search.limits": "MAX_QUERY_CHARS MAX_RESULTS check_query",
    "syntax.cell_positions": "CellPosition cell_at has_cells",
    "store.listings": "PlacedCard",
    "search.results": "Answer Detail Hit LineMatch LineMatches Pattern",
    "workers.launch": "claim_stdio",
    "workspace.git": "GitError",
    "workspace.paths": "find_root is_storable real_path relative_path true_spelling typed_path",
    "workspace.settings": "load_settings settings_file",
    "workspace.text": "normalize",
    "workspace.view": "FileView",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"cardinal.{_HOMES[name]}"), name)
