"""The card channel: IDs, aliases, roles and phrases, and one hop along relations."""

from __future__ import annotations

import json

from cardinal.search.corpus import Corpus, EntryIndex, Where, among
from cardinal.search.planner import QueryPlan
from cardinal.search.scope import any_of
from cardinal.search.syntax import ParsedQuery

# Scores run from 0 to 1, but for a card that the query names, which beats any other evidence.
NAMED = 4.0
_MATCHES = 30
_SEEDS = 3
_HOP_SHARE = 0.25


def score_cards(
    corpus: Corpus, index: EntryIndex, query: ParsedQuery, plan: QueryPlan, scope: Where
) -> dict[int, float]:
    """Scores by the ID of the entry that a card describes."""
    if not index.db.execute("SELECT 1 FROM cards").fetchone():
        return {}
    from cardinal.cards.lexicon import alias_targets

    scores = _by_words(corpus, index, plan)
    tokens = [token.strip("`'\",;:?()").lower() for token in query.text.split()]
    named = among("card_id", [*tokens, *alias_targets(corpus.root, query.text)])
    for (entry_id,) in index.db.execute(
        f"SELECT entry_id FROM cards WHERE {named.sql}", named.values
    ):
        scores[entry_id] = NAMED
    seeds = sorted(scores.items(), key=lambda pair: -pair[1])[:_SEEDS]
    for seed, score in seeds:
        for neighbour in _related(index, seed):
            scores[neighbour] = max(scores.get(neighbour, 0), _HOP_SHARE * min(score, 1))
    return {each: scores[each] for each in index.ids(among("e.id", scores) & scope, "")}


def _by_words(corpus: Corpus, index: EntryIndex, plan: QueryPlan) -> dict[int, float]:
    """The share of the query that each card covers, squared: one word in common is little."""
    terms = [term for term in plan.terms if not term.is_joined]
    weights = [term.weight * corpus.entry_rarity(term.forms[0]) for term in terms]
    rows = index.db.execute(
        "SELECT id, t.card FROM (SELECT rowid AS id FROM entry_search WHERE entry_search MATCH ?"
        " ORDER BY rank LIMIT ?) JOIN profiles t USING (id)",
        ("card : " + any_of([form] for term in terms for form in term.forms), _MATCHES),
    )
    scores = {}
    for entry_id, card in rows:
        held = set(card.split())
        covered = (
            w for term, w in zip(terms, weights, strict=True) if held.intersection(term.forms)
        )
        scores[entry_id] = (sum(covered) / sum(weights)) ** 2
    return scores


def _related(index: EntryIndex, entry_id: int) -> set[int]:
    """The entries whose cards this entry's cards point to, or are pointed to by."""
    related: set[int] = set()
    cards = index.db.execute("SELECT card_id, summary FROM cards WHERE entry_id = ?", (entry_id,))
    for card_id, summary in cards.fetchall():
        relations = json.loads(summary)["relations"]
        targets = among("card_id", (relation.partition(">")[2] for relation in relations))
        rows = index.db.execute(
            f"SELECT entry_id FROM cards WHERE {targets.sql} OR instr(summary, ?)",
            (*targets.values, f'>{card_id}"'),
        )
        related.update(row[0] for row in rows)
    return related - {entry_id}
