"""Compute `cardinal/words/related.txt` from the default model.

Usage: python -m tests.benchmarks.related_words

A query may use any common word of the model's vocabulary. Its neighbours are chosen among the
words that several of the benchmark projects use, since other words would seldom match any code.
"""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from cardinal.embedding.embedder import Embedder
from cardinal.embedding.model_files import locate
from cardinal.words.related import TABLE
from cardinal.words.stop_words import ENGLISH
from cardinal.words.terms import stem, words_of
from cardinal.workspace.user import load_user_settings
from tests.benchmarks.corpus import materialize

SUITES = Path(__file__).with_name("suites")
LEAST_PROJECTS = 3
# The vocabulary is ordered by frequency, and its tail is mostly names.
COMMON_WORDS = 12_000
NEIGHBOURS = 12
LEAST_CLOSENESS = 0.3


def plain(words):
    return [word for word in words if re.fullmatch("[a-z]{3,}", word) and word not in ENGLISH]


def projects_by_word():
    paths = (path for path in sorted(SUITES.glob("*.json")) if "questions" not in path.name)
    suites = [json.loads(path.read_text()) for path in paths]
    projects = Counter()
    for suite in {suite["source"]["package"]: suite for suite in suites}.values():
        files = (path for path in materialize(suite).rglob("*") if path.is_file())
        texts = (path.read_text("utf-8", "replace") for path in files)
        projects.update(plain({word for text in texts for word in words_of(text)}))
    return projects


def unit(matrix):
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


def main():
    user = load_user_settings()
    embedder = Embedder(locate(user.model, Path(user.home), print))
    vocabulary = json.loads(Path(embedder.files.tokenizer).read_text())["model"]["vocab"]
    projects = projects_by_word()
    in_code = sorted(word for word, count in projects.items() if count >= LEAST_PROJECTS)
    words = sorted({*in_code, *plain(sorted(vocabulary, key=vocabulary.get))[:COMMON_WORDS]})

    # A term is the mean of its words, the more widely used ones counting for more.
    sums = defaultdict(float)
    for word, vector in zip(words, unit(embedder.embed_documents(words)), strict=True):
        sums[stem(word)] += vector * (1 + projects[word]) ** 2
    terms, targets = sorted(sums), sorted(set(map(stem, in_code)))
    rows, columns = (unit(np.array([sums[term] for term in each])) for each in (terms, targets))
    # Lone words all lean one way, which would make unrelated ones look close.
    lean = columns.mean(axis=0)
    closeness = unit(rows - lean) @ unit(columns - lean).T

    lines = []
    for term, row in zip(terms, closeness, strict=True):
        nearest = [at for at in np.argsort(-row)[: NEIGHBOURS + 1] if targets[at] != term]
        kept = [at for at in nearest[:NEIGHBOURS] if row[at] >= LEAST_CLOSENESS]
        lines.append(f"{term}\t" + " ".join(f"{targets[at]}:{row[at] * 100:.0f}" for at in kept))
    TABLE.write_text("\n".join(lines) + "\n", "ascii", newline="\n")
    print(f"{len(terms)} terms, with neighbours among {len(targets)}")


if __name__ == "__main__":
    main()
