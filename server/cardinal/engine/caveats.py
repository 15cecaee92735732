"""What an unfinished index means for an answer, for a reader who has no status bar."""

from __future__ import annotations

from cardinal.indexer.status import Status


def graph_caveats(status: Status) -> list[str]:
    if status.stalled:
        return [f"The index may be out of date. {status.reason}"]
    if status.pending_files or status.pending_links or status.state == "scanning":
        label, done, total = status.progress()
        progress = f"{label.lower()} {done:,} of {total:,}" if total else label.lower()
        advice = "It is paused." if status.paused else "Ask again shortly."
        return [f"The index is unfinished ({progress}), so results may be missing. {advice}"]
    return []


def search_caveats(status: Status) -> list[str]:
    if caveats := graph_caveats(status):
        return caveats
    if status.reason:
        return [status.reason]
    if status.pending_vectors:
        return [f"Ranked partly by text: {status.pending_vectors:,} vectors are unfinished."]
    return []
