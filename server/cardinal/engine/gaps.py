"""Decide why an answer may be incomplete, and put it into words for every interface."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardinal.results import Gap
from cardinal.workspace.roles import module_name

if TYPE_CHECKING:
    from cardinal.engine.snapshots import Snapshot
    from cardinal.graph.answers import Target
    from cardinal.indexer.status import Status

Gaps = tuple[Gap, ...]

TESTS_CUT_SHORT = Gap("cut_short", "The search for tests was cut short, so there may be more.")
REMOVALS_CUT_SHORT = Gap(
    "cut_short", "What was removed affects too many files to list all that still mention it."
)
CHAIN_CUT_SHORT = Gap("cut_short", "The search was cut short, so there may be a longer chain.")
NO_ROUTES = Gap(
    "unsupported",
    "No route was found. Cardinal reads the usual idioms of common frameworks, so there may be "
    "routes that it cannot see.",
)
OUTSIDE_FOLDERS = Gap("unsupported", "This file is not in a folder that Cardinal indexes.")
NOT_INDEXED = Gap("unsupported", "This file is not in the index.")

_AWAITS_SAVE = Gap(
    "cut_short", "Unsaved changes affect many files, so results may be missing until you save."
)
_INDEXING = "Cardinal is still indexing{}, so results may be missing."
_NAMED_FILES = 5


def of_index(status: Status) -> Gaps:
    """What keeps the index from matching the disk. Every answer has these."""
    if status.stalled:
        message = f"The index is not being updated, so it may be out of date. {status.reason}"
        return (Gap("stalled", message),)
    if status.paused:
        return (Gap("indexing", "Indexing is paused, so results may be missing."),)
    if status.pending_files or status.pending_links or status.state == "scanning":
        left = status.pending_files or status.pending_links
        progress = f" ({left:,} file{'s' * (left != 1)} to go)" if left else ""
        return (Gap("indexing", _INDEXING.format(progress)),)
    return ()


def of_vectors(status: Status, is_starting: bool = False) -> Gaps:
    """`is_starting` says that the vectors are stored, but the model was not ready in time."""
    if status.reason and not status.stalled:
        return (Gap("vectors_pending", status.reason),)
    if status.pending_vectors:
        share = 100 * status.vectors // (status.vectors + status.pending_vectors)
        message = f"Ranked partly by text: search by meaning is {share}% ready."
        return (Gap("vectors_pending", message),)
    if is_starting:
        return (Gap("vectors_pending", "Ranked by text alone: search by meaning is starting."),)
    return ()


def of_graph(snapshot: Snapshot) -> Gaps:
    """The gaps in any answer about dependents."""
    found = of_index(snapshot.status)
    if not found and not snapshot.graph.is_complete:
        # A file was saved after the status was taken.
        found = (Gap("indexing", _INDEXING.format("")),)
    if snapshot.graph.awaits_save:
        found += (_AWAITS_SAVE,)
    return found + of_failures(snapshot.failed_files)


def of_target(snapshot: Snapshot, target: Target) -> Gaps:
    """The gaps in a list of what uses `target`, which is in the index."""
    found, path = of_graph(snapshot), target.path
    if not is_followed(snapshot, target) and path not in snapshot.failed_files:
        message = f"Cardinal does not follow what depends on files like {path}."
        found += (Gap("unsupported", message),)
    return found + of_skipped(snapshot, [target]) + of_usage(snapshot, [target])


def of_usage(snapshot: Snapshot, targets: Sequence[Target]) -> Gaps:
    """Why those targets of which no use is known may have one all the same."""
    graph = snapshot.graph
    # Weak signs matter only where nothing firm says that a target is in use.
    lonely = [target for target in targets if not graph.is_known_to_be_used(target)]
    common = sorted({name for target in lonely for name in graph.too_common(target)})
    whys = {t.short_name or t.path: graph.unseen_use(t, snapshot.lines(t.path)) for t in lonely}
    unseen = [name for name, why in whys.items() if why]
    found = of_common_names(common)
    if unseen:
        why = whys[unseen[0]] if len(unseen) == 1 else "a library may call them"
        found += (Gap("unsupported", f"Cardinal cannot tell what uses {listed(unseen)}: {why}."),)
    return found


def of_skipped(snapshot: Snapshot, targets: Sequence[Target]) -> Gaps:
    names = {target.short_name or module_name(target.path) for target in targets}
    paths = [
        path for path, words in snapshot.skipped_code.items() if words is None or names & words
    ]
    message = f"Cardinal does not index {listed(paths)}, where there may be more uses."
    return (Gap("link_failed", message),) if paths else ()


def is_followed(snapshot: Snapshot, target: Target) -> bool:
    return target.is_key or snapshot.graph.coverage(target.path) != "unsupported"


def of_common_names(names: Sequence[str]) -> Gaps:
    message = f"Too many files mention {listed(names)} to list them, so there may be more uses."
    return (Gap("cut_short", message),) if names else ()


def of_failures(paths: Sequence[str]) -> Gaps:
    message = f"Cardinal could not analyse {listed(paths)}, so results may be missing."
    return (Gap("link_failed", message),) if paths else ()


def of_unsearched(skipped: Sequence[str], late: Sequence[str]) -> Gaps:
    """What an exact search did not read: files outside the index, and others for lack of time."""
    outside = f"Files that the index leaves out were not searched: {listed(skipped)}."
    slow = f"The pattern is so slow that {listed(late)} could not be searched."
    return (Gap("unsupported", outside),) * bool(skipped) + (Gap("cut_short", slow),) * bool(late)


def of_masked(paths: Sequence[str]) -> Gaps:
    message = f"Values that look like credentials were not searched, in {listed(paths)}."
    return (Gap("unsupported", message),) if paths else ()


def of_unfollowed(paths: Sequence[str]) -> Gaps:
    message = f"Cardinal cannot tell what depends on {listed(paths)}, so more may be affected."
    return (Gap("unfollowed", message),) if paths else ()


def of_unchecked(paths: Sequence[str]) -> Gaps:
    message = (
        f"Cardinal does not follow the uses of code in {listed(paths)}, so more may be unused."
    )
    return (Gap("unsupported", message),) if paths else ()


def of_uncompared(paths: Sequence[str], limit: int) -> Gaps:
    message = (
        f"More than {limit:,} files differ from the last commit, so what was removed from "
        f"{listed(paths)} may raise no warning. `cardinal impact --diff` covers them all."
    )
    return (Gap("cut_short", message),) if paths else ()


def listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMED_FILES
    return ", ".join(names[:_NAMED_FILES]) + (f" and {more:,} more" if more > 0 else "")
