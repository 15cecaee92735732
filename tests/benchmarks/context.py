"""How often `ctx` holds a task's target, and what grep and reading need for the same recall.

Usage: python -m tests.benchmarks.context [--tokenizer REPOSITORY] [SUITE.json ...]

A target is a function's lines in an intents suite, and a file in a changes suite. A text has it
  held     if it gives five of its non-blank lines verbatim, or all of a shorter one;
  whole    if it gives all of them. This is measured for functions only.
A path or a name alone never counts. Recall is the mean share of a task's primary targets.

Both baselines grep the indexed files for the stem of each of the task's words, in any letter case,
and read source before tests and docs. grep's own output is not charged.
  files    ranks files by BM25 over grep's counts, and reads them whole.
  windows  ranks 40-line windows by the rarity of the words in them, and reads only those.
A baseline's figure is the least budget at which it reaches the recall that `ctx` has.

`--tokenizer` names a Hugging Face repository whose tokenizer.json counts each context again.
Exits 1 unless `ctx` needs at least 80% fewer tokens than `files` in each `held` total.
"""

import argparse
import json
import math
import statistics
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cardinal import open_workspace
from cardinal.context.tokens import count_tokens
from cardinal.words.stop_words import ENGLISH
from cardinal.words.terms import stem, words_of
from cardinal.workspace.roles import role_of
from tests.benchmarks.corpus import materialize

SMALL_SUITES = Path(__file__).with_name("suites") / "small"
BUDGETS = (2_000, 8_000)
LEAST_LINES = {"held": 5, "whole": math.inf}
BASELINES = ("files", "windows")
WINDOW_LINES = 40
TARGET_SAVING = 0.8
BM25_SATURATION, BM25_LENGTH = 1.2, 0.75


@dataclass
class Outcome:
    """For one target, by one measure."""

    # Its share of its task.
    weight: float
    # Whether `ctx` has it, at each budget.
    found: dict[int, bool]
    # The tokens that each baseline has read once it has it.
    cost: dict[str, float]


class Project:
    def __init__(self, engine):
        with engine.snapshot() as snapshot:
            texts = {path: snapshot.text(path) or "" for path in engine.files().files}
        self.lines = {path: text.split("\n") for path, text in texts.items()}
        self._lower = {path: text.lower() for path, text in texts.items()}
        self._is_source = {path: role_of(path, text) == "source" for path, text in texts.items()}
        self._mean_length = statistics.mean(map(len, texts.values()))
        self._tokens = cache(lambda path, a, b: count_tokens("\n".join(self.lines[path][a:b])))

    def lines_of(self, target):
        """The non-blank ones, as (path, number)."""
        lines = self.lines.get(target["path"], [])
        last = min(target.get("end_line", len(lines)), len(lines))
        numbers = range(target.get("start_line", 1), last + 1)
        return {(target["path"], number) for number in numbers if lines[number - 1].strip()}

    def shown_by(self, context):
        """The lines that the text gives exactly as their files have them."""
        printed = set(context.text.split("\n"))
        return {
            (part.path, number)
            for part in context.parts
            for excerpt in part.excerpts
            for number in range(excerpt.start_line, excerpt.end_line + 1)
            if self.lines[part.path][number - 1] in printed
        }

    def reading_orders(self, task):
        """For each baseline, its reads in order: a path and a slice of its lines."""
        words = sorted(set(words_of(task)) - ENGLISH)
        # A stem may end in a letter that its word lacks, as "policy" gives "polici".
        patterns = {
            stem(word) if word.startswith(stem(word)) else stem(word)[:-1] for word in words
        }
        files, windows = Counter(), Counter()
        for pattern in sorted(patterns):
            counts = {p: n for p, text in self._lower.items() if (n := text.count(pattern))}
            rarity = math.log(1 + (len(self.lines) - len(counts) + 0.5) / (len(counts) + 0.5))
            for path, count in counts.items():
                length = len(self._lower[path]) / self._mean_length
                damping = BM25_SATURATION * (1 - BM25_LENGTH + BM25_LENGTH * length)
                files[path, 0, len(self.lines[path])] += rarity * count / (count + damping)
                lines = enumerate(self._lower[path].split("\n"))
                for start in {at - at % WINDOW_LINES for at, line in lines if pattern in line}:
                    windows[path, start, start + WINDOW_LINES] += rarity
        return {"files": self._ranked(files), "windows": self._ranked(windows)}

    def cost_to_hold(self, reads, wanted, measure):
        tokens, seen = 0, set()
        paths = {path for path, _ in wanted}
        for path, start, end in reads:
            tokens += self._tokens(path, start, end)
            if path in paths:
                seen.update((path, number) for number in range(start + 1, end + 1))
                if holds(seen, wanted, measure):
                    return tokens
        return math.inf

    def _ranked(self, scores):
        return sorted(scores, key=lambda read: (not self._is_source[read[0]], -scores[read], read))


def holds(shown, wanted, measure):
    return bool(wanted) and len(shown & wanted) >= min(LEAST_LINES[measure], len(wanted))


def run_suite(suite, contexts):
    """The outcomes by each measure. Appends each packed text to `contexts`, with its budget."""
    outcomes = defaultdict(list)
    with open_workspace(materialize(suite), wait=True) as engine:
        if engine.status.state != "ready":
            sys.exit(f"{suite['name']}: {engine.status.reason}")
        project = Project(engine)
        for query in suite["queries"]:
            packed = {budget: engine.context(query["query"], budget) for budget in BUDGETS}
            contexts += [(budget, context.text) for budget, context in packed.items()]
            shown = {budget: project.shown_by(context) for budget, context in packed.items()}
            orders = project.reading_orders(query["query"])
            for target in query["relevant"]:
                wanted = project.lines_of(target)
                for measure in LEAST_LINES if "start_line" in target else ["held"]:
                    found = {budget: holds(shown[budget], wanted, measure) for budget in BUDGETS}
                    cost = {b: project.cost_to_hold(orders[b], wanted, measure) for b in BASELINES}
                    outcomes[measure].append(Outcome(1 / len(query["relevant"]), found, cost))
    return outcomes


def budget_for(outcomes, baseline, weight):
    """The least budget at which a baseline has targets of this much weight."""
    reached = 0.0
    for each in sorted(outcomes, key=lambda each: each.cost[baseline]):
        reached += each.weight
        if reached >= weight - 1e-9:
            return each.cost[baseline]
    return math.inf


def report(name, outcomes, budget):
    """Prints a row, and returns the saving over reading files."""
    tasks = round(sum(each.weight for each in outcomes))
    found = sum(each.weight for each in outcomes if each.found[budget])
    needs = {baseline: budget_for(outcomes, baseline, found) for baseline in BASELINES}
    savings = {baseline: 1 - budget / needs[baseline] if found else 0 for baseline in BASELINES}
    cells = [f"  {b} {needs[b]:>8,.0f} ({savings[b]:4.0%} fewer)" for b in BASELINES]
    print(f"{name:32}{tasks:4} tasks {budget:6,}  recall {found / tasks:4.0%}", *cells, flush=True)
    return savings["files"]


def compare_tokenizer(repository, contexts):
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json")).compile()
    counts = [len(tokenizer.encode_batch([text])[0].ids) for _, text in contexts]
    ratios = [n / count_tokens(text) for n, (_, text) in zip(counts, contexts, strict=True)]
    over = sum(n > budget for n, (budget, _) in zip(counts, contexts, strict=True))
    print(
        f"{repository}: median {statistics.median(ratios):.2f} of the measure, "
        f"most {max(ratios):.2f}; {over} of {len(contexts)} contexts over their budget"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("suites", nargs="*", type=Path, default=sorted(SMALL_SUITES.iterdir()))
    parser.add_argument("--tokenizer", action="append", default=[], metavar="REPOSITORY")
    args = parser.parse_args()
    kinds, contexts = defaultdict(list), []
    for file in args.suites:
        suite = json.loads(file.read_bytes())
        for measure, outcomes in run_suite(suite, contexts).items():
            kinds[suite["name"].rpartition("-")[2], measure] += outcomes
            for budget in BUDGETS:
                report(f"{suite['name']}, {measure}", outcomes, budget)
    for repository in args.tokenizer:
        compare_tokenizer(repository, contexts)
    print()
    is_missed = False
    for (kind, measure), outcomes in kinds.items():
        for budget in BUDGETS:
            saving = report(f"all {kind}, {measure}", outcomes, budget)
            is_missed |= measure == "held" and saving < TARGET_SAVING
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
