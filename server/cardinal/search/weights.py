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
    # Give the odds that the query is a description.
    cues: dict[str, float]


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
        "meaning": 9.4,
        "best meaning": 5.9,
        "words": 2.6,
        "file words": 1.5,
        "file role": -3.3,
        "file size": -3.0,
        "no function": -2.0,
        "short": -2.5,
    },
    cues={
        "always": 1.9,
        "found": -8.0,
        "names something": -4.0,
        "holds code": -1.0,
        "small words": 5.1,
        "articles": 2.1,
        "asks how": -3.2,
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
    cues=WITH_VECTORS.cues,
)

# The rest is set by judgement, since the labelled queries have no cards and rarely say which
# definition of a file is meant.
TOPIC_EXTRAS = {"best card": 4.0}
INTENT_EXTRAS = {"card": 6.0, "name": 2.0}
# Choose the row that stands for a file, for a topic.
LEAD = {"meaning": 9.0, "text": 2.0, "name words": 4.0, "name": 8.0, "card": 8.0, "private": -0.7}
# A topic often has several right files, so the odds between files are evened out by this power.
TOPIC_SPREAD = 0.6
# What a file's second row keeps of its claim, for a topic. Each further row keeps half as much.
SECOND_ROW = 0.04
# A file's own row must be this much closer to the query than its definitions, to be shown.
FILE_ROW_MARGIN = 0.05
