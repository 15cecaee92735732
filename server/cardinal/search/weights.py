"""Every weight of the ranking. `tests/benchmarks/ranking.py` fits those in `Weights`.

A weight is the logarithm of the odds that its signal adds, as the signal goes from 0 to 1.
"""

from __future__ import annotations

from typing import NamedTuple


class Weights(NamedTuple):
    # Rank files, for a query that names a topic.
    topic: dict[str, float]
    # Rank definitions, for a query that describes one.
    intent: dict[str, float]
    # Rank definitions, for a question about what an application does.
    question: dict[str, float]
    # Give the odds that the query is a description, or a question, against its being a topic.
    intent_cues: dict[str, float]
    question_cues: dict[str, float]
    # Rank files and entries, for a long text.
    long_file: dict[str, float]
    long_entry: dict[str, float]
    # Give the odds that the first rows miss the answer.
    miss: dict[str, float]


WITH_VECTORS = Weights(
    topic={
        "file role": -6.8,
        "best name": 1.1,
        "file matches": 3.0,
        "file text": 1.8,
        "file focus": 0.8,
        "file name": 1.5,
        "best words": 2.6,
        "best name words": 2.0,
        "file meaning": 1.9,
    },
    intent={
        "meaning": 8.9,
        "best meaning": 4.3,
        "file meaning": 1.5,
        "words": 2.4,
        "file words": 0.5,
        "file role": -2.6,
        "file size": -3.0,
        "no function": -2.0,
        "short": -2.5,
        "no name": -1.5,
        "used by a match": 0.7,
        "file focus": 1.0,
    },
    question={
        "meaning": 4.7,
        "text": 2.3,
        "words": 2.9,
        "file role": -3.6,
        "short": -0.8,
        "length": 2.0,
        "used by a match": 1.6,
        "uses a match": 1.5,
        "file displays": -1.3,
        "file is history": -0.9,
    },
    intent_cues={
        "always": 1.9,
        "found": -8.0,
        "names something": -4.0,
        "holds code": -1.0,
        "small words": 5.1,
        "articles": 2.1,
        "asks how": -3.2,
        "application": -1.6,
    },
    question_cues={
        "always": -3.9,
        "found": 0.5,
        "names something": -2.5,
        "holds code": -1.2,
        "small words": 1.4,
        "articles": 1.3,
        "asks": 2.3,
        "asks how": -2.2,
        "application": 5.4,
    },
    long_file={
        "file text": 0.5,
        "file title": 0.3,
        "file prose": 2.0,
        "path in text": 0.5,
        "path in prose": 0.9,
        "file matches": 1.6,
        "file meaning": 2.5,
        "file named": 0.4,
        "file named last": 0.7,
        "module named": 0.2,
        "best title": 1.0,
        "best prose": 1.2,
        "best name in text": 0.7,
        "best name in title": 0.7,
        "best named": 0.9,
        "best class in title": 0.2,
        "best named in full": 1.4,
        "best frame": 0.5,
        "best message": 0.7,
        "best meaning": 1.2,
        "best title meaning": 1.4,
    },
    long_entry={
        "text": 1.8,
        "title": 0.6,
        "prose": 2.3,
        "name in text": 1.2,
        "named in title": 0.5,
        "named in prose": 0.2,
        "named often": 0.5,
        "class named": 0.4,
        "class in title": 0.2,
        "named in full": 1.9,
        "frame": 0.5,
        "inner frame": 1.6,
        "message": 1.5,
        "meaning": 2.4,
        "title meaning": 2.0,
        "used by a match": 0.7,
        "uses a match": 0.5,
        "no function": -2.0,
        "length": 0.9,
        "file title": 0.9,
        "file prose": 1.4,
        "path in prose": 1.5,
        "file meaning": 2.7,
        "file named": 0.6,
        "module named": 0.4,
        "file size": -1.9,
        "best name in title": 0.8,
        "best named": 0.6,
        "best named in full": 0.7,
        "best frame": 0.6,
        "best meaning": 1.0,
    },
    miss={
        "always": -3.1,
        "spread": 2.4,
        "resemblance": -1.0,
        "vagueness": 1.6,
        "long": -1.3,
    },
)

TEXT_ONLY = Weights(
    topic={
        "file role": -6.8,
        "best name": 0.8,
        "file matches": 2.9,
        "file text": 2.0,
        "file focus": 1.1,
        "file name": 2.2,
        "best words": 2.7,
        "best name words": 3.1,
    },
    intent={
        "words": 2.3,
        "file words": 2.3,
        "file role": -3.1,
        "file size": -3.0,
        "no function": -2.0,
        "short": -2.5,
        "text": 2.7,
    },
    question={
        "text": 2.2,
        "words": 2.9,
        "file words": 1.0,
        "file role": -3.6,
        "short": -0.8,
        "length": 2.0,
        "used by a match": 1.8,
        "uses a match": 1.5,
        "file displays": -1.3,
        "file is history": -0.9,
    },
    intent_cues={
        "always": 1.9,
        "found": -8.0,
        "names something": -4.0,
        "holds code": -1.0,
        "small words": 5.1,
        "articles": 2.1,
        "asks how": -3.2,
        "application": -1.6,
    },
    question_cues={
        "always": -3.9,
        "found": 0.5,
        "names something": -2.5,
        "holds code": -1.2,
        "small words": 1.4,
        "articles": 1.3,
        "asks": 2.3,
        "asks how": -2.2,
        "application": 5.4,
    },
    long_file={
        "file text": 0.5,
        "file title": 0.3,
        "file prose": 2.0,
        "path in text": 0.5,
        "path in prose": 0.9,
        "file matches": 1.6,
        "file named": 0.4,
        "file named last": 0.7,
        "module named": 0.2,
        "best title": 1.0,
        "best prose": 1.2,
        "best name in text": 0.7,
        "best name in title": 0.7,
        "best named": 0.9,
        "best class in title": 0.2,
        "best named in full": 1.4,
        "best frame": 0.5,
        "best message": 0.7,
    },
    long_entry={
        "text": 1.8,
        "title": 0.6,
        "prose": 2.3,
        "name in text": 1.2,
        "named in title": 0.5,
        "named in prose": 0.2,
        "named often": 0.5,
        "class named": 0.4,
        "class in title": 0.2,
        "named in full": 1.9,
        "frame": 0.5,
        "inner frame": 1.6,
        "message": 1.5,
        "used by a match": 0.7,
        "uses a match": 0.5,
        "no function": -2.0,
        "length": 0.9,
        "file title": 0.9,
        "file prose": 1.4,
        "path in prose": 1.5,
        "file named": 0.6,
        "module named": 0.4,
        "file size": -1.9,
        "best name in title": 0.8,
        "best named": 0.6,
        "best named in full": 0.7,
        "best frame": 0.6,
    },
    miss={
        "always": -3.1,
        "spread": 2.4,
        "resemblance": -1.0,
        "vagueness": 1.6,
        "long": -1.3,
    },
)

# The rest is set by judgement, since the labelled queries have no cards and rarely say which
# definition of a file is meant.
TOPIC_EXTRAS = {"best card": 4.0, "best lead": 3.0}
ENTRY_EXTRAS = {"card": 6.0, "name": 2.0, "lead": 4.0}
# The labelled issues search a package alone, without the tests and docs that repeat their words.
LONG_EXTRAS = {"file role": -4.0}
# Choose the row that stands for a file, for a topic.
BEST_ROW = {
    "meaning": 9.0,
    "text": 2.0,
    "name words": 4.0,
    "name": 8.0,
    "card": 8.0,
    "private": -0.7,
}
# A topic often has several right files, so the odds between files are evened out by this power.
TOPIC_SPREAD = 0.5
# What a file's second row keeps of its claim, for a topic. Each further row keeps half as much.
SECOND_ROW = 0.04
# For a single word, what any row keeps of its file's claim, by the word's share of its name.
NAMED_ROW = 0.5
# For a long text, the share of a file's chance that goes to its best row alone.
BEST_ROW_SHARE = 0.4
# An answer is weak above this chance that its first rows miss.
WEAK_CHANCE = 0.4
# A file's own row must be this much closer to the query than its definitions, to be shown.
FILE_ROW_MARGIN = 0.05
