"""Where a first index's processor time goes, and how much of it one core must do alone.

Usage: python -m tests.benchmarks.stages [--vectors] FOLDER

The stages run one after the other, in this process and real workers. Only processor time is
counted, so the ratios also hold on a busy machine.
"""

import argparse
import contextlib
import gc
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path

import psutil

from cardinal.embedding.embedder import Embedder
from cardinal.embedding.model_files import locate
from cardinal.indexer.changes import compare_all
from cardinal.indexer.collection import Collection
from cardinal.indexer.generation import Generation
from cardinal.indexer.vector_stage import Tally, VectorStage
from cardinal.store import listings, vectors
from cardinal.store.cleanup import size_of
from cardinal.syntax.parse import parse
from cardinal.workers.pool import Pool
from cardinal.workspace.fileset import FileSet
from cardinal.workspace.screening import read_source
from cardinal.workspace.settings import load_settings
from cardinal.workspace.user import load_user_settings

WORKERS_ON_EIGHT_CORES = 7


def processor_seconds():
    """Those of this process, and of its children, living or ended."""
    own = psutil.Process()
    ended, living = own.cpu_times(), (child.cpu_times() for child in own.children())
    children = ended.children_user + ended.children_system + sum(t.user + t.system for t in living)
    return time.process_time(), children


def timed(work):
    before = processor_seconds()
    work()
    return [after - earlier for after, earlier in zip(processor_seconds(), before, strict=True)]


def text_and_links(live, root):
    def text():
        settings = load_settings(root)
        live.begin(
            compare_all(live.db, FileSet(root, settings).walk(), settings.roles), with_gists=False
        )
        while live.step_text():
            pass

    def links():
        while live.step_links():
            pass

    stages = {"text and imports": timed(text), "bodies and uses": timed(links)}
    texts = {path: read_source(root, path) for path in listings.paths(live.db)}
    bare = timed(lambda: [bool(parse(path, text)) for path, text in texts.items()])[0]
    print(f"{len(texts):,} files, whose bare parsing takes {bare:.2f} s")
    for name, (serial, spread) in stages.items():
        total = serial + spread
        # The indexer writes while the workers compute, so the slower of the two sets the pace.
        gain = total / max(serial, spread / WORKERS_ON_EIGHT_CORES)
        print(
            f"  {name:18}{total:7.2f} s, {total / bare:4.1f} times that, {serial / total:.0%} of it"
            f" serial; eight cores can be {gain:.1f} times as fast as one"
        )


def embedding(live, home):
    user = load_user_settings()
    embedder = Embedder(locate(user.model, Path(user.home), print), user.provider)
    while live.step_gists():
        pass
    gists, woken = list(vectors.next_queued(live.db, -1, ()).values()), threading.Event()
    stage = VectorStage(embedder, replace(user, home=home, chroma=None), Tally(), woken.set)
    collection = Collection(live.db, live.folder, woken.set)

    def embed():
        while vectors.any_queued(live.db) or not collection.is_settled:
            woken.clear()
            is_busy = stage.step(live.db)
            collection.step(more_is_coming=vectors.any_queued(live.db))
            woken.wait(0 if is_busy else 1)

    bare = timed(lambda: embedder.embed_documents(gists))[0]
    with contextlib.closing(collection):
        own, chroma = timed(embed)
    print(f"{len(gists):,} texts, which take the bare model {bare:.2f} s")
    print(f"  embedded and stored at {bare / own:.0%} of its throughput")
    print(f"  with Chroma's worker   {bare / (own + chroma):.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=lambda typed: Path(typed).resolve())
    parser.add_argument("--vectors", action="store_true", help="also embed, and fill Chroma")
    args = parser.parse_args()
    gc.set_threshold(50_000)  # As in the indexer.
    with tempfile.TemporaryDirectory() as index, tempfile.TemporaryDirectory() as home:
        with Pool(2) as pool:
            live = Generation(Path(index), args.folder, pool, is_new=True)
            text_and_links(live, args.folder)
            if args.vectors:
                embedding(live, home)
        definitions = listings.totals(live.db)[1]
        live.close(seal=True)
        whole, sqlite = size_of(Path(index)), live.file.stat().st_size
    print(f"{definitions:,} definitions: {sqlite / 1e6:.1f} MB of SQLite, {whole / 1e6:.1f} in all")


if __name__ == "__main__":
    main()
