"""Decide what kind of question a query is, and which terms and names to look for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cardinal.search import spelling
from cardinal.search.corpus import Corpus
from cardinal.search.syntax import ParsedQuery
from cardinal.words.related import is_english, other_forms, related
from cardinal.words.stop_words import ENGLISH
from cardinal.words.terms import TOKEN, joined_of, stem, words_of

LONG_TEXT = "long text"

_NAME = r"[\w$]+(?:(?:\.|::|#|->|\\)[\w$]+)*[?!]?"
_ONLY_A_NAME = re.compile(rf"(?:(?:class|def|fn|func|function|struct|type) )?({_NAME})(?:\(\))?")
_LOOKS_LIKE_CODE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]|\w_|_\w|\w(\.|::|#|->)\w")
# Tried in order. A query that has none of these words asks about behaviour.
_KIND_WORDS = {
    "test": r"^(unit |integration |e2e )?(tests?|specs?) (for|of|that|which|cover\w*)\b"
    r"|\b(tests|specs|tested)\??$|\b(unit|integration|regression) tests?\b|\btest cases?\b"
    r"|\b(which|what|find|the) tests\b|\btests (for|that|cover\w*)\b",
    "documentation": r"^(docs|documentation|examples?) (for|of|on|about)\b|^how (do i|to)\b"
    r"|\b(readme|changelog|release notes|tutorial)\b|\b(docs|documentation|documented|guide)\??$",
    "configuration": r"\b(config(uration)?s?|configured|settings?|env(ironment)? var\w*|ya?ml|toml"
    r"|dockerfile|makefile|workflow|dependenc(y|ies))\b",
    "api": r"\b(api|endpoints?|routes?|public interface)\b",
    "architecture": r"^how (is|are|does|do)\b|\b(architecture|overview|entry point|lifecycle)\b",
}
# How far a file's role is from what a kind of query wants: source 0 and any other 1, unless given.
_ROLE_DISTANCES: dict[str, dict[str, float]] = {
    "test": {"test": 0, "source": 0.7},
    "configuration": {"config": 0.2},
    "api": {"docs": 0.7, "example": 0.7},
    "architecture": {"docs": 0.7},
    "documentation": {"docs": 0, "example": 0.2, "source": 0.2},
}
_QUESTION = re.compile(r"(where|who|what|which|when|why|how)\b", re.I)
_MAX_TERMS = 32
_MAX_GUESSED_WORDS = 8
# A guess at what was meant counts for less than a word that was typed.
_GUESS_WEIGHT = 0.7


@dataclass(frozen=True, slots=True)
class QueryTerm:
    # One word can stand for several terms: its completions or its corrections.
    forms: tuple[str, ...]
    weight: float = 1.0
    # Whether it is the joined form of a compound or of two neighbouring words.
    is_joined: bool = False
    # Its abbreviations, or the word that it abbreviates.
    other_forms: tuple[str, ...] = ()
    # Other words for much the same thing, each with its closeness.
    related: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class QueryPlan:
    kind: str
    terms: tuple[QueryTerm, ...]
    # What may name a definition. For a symbol query, the whole of it.
    names: tuple[str, ...]
    # The words that carry meaning, whether or not the project has them.
    words: tuple[str, ...]
    corrections: tuple[tuple[str, tuple[str, ...]], ...]
    # Whether a symbol query's name occurs in the project as typed, so that it needs no guess.
    is_known_name: bool = True
    holds_code: bool = False
    asks: bool = False
    asks_how: bool = False
    has_article: bool = False
    # The share of words such as `the` and `of`, which mark a sentence.
    small_words: float = 0.0

    def distance_to(self, role: str) -> float:
        return _ROLE_DISTANCES.get(self.kind, {}).get(role, float(role != "source"))


def plan_query(corpus: Corpus, query: ParsedQuery) -> QueryPlan:
    only_name = _ONLY_A_NAME.fullmatch(query.text)
    kind = "symbol" if only_name and not query.prefixes else _kind_of(query.text)
    names = [only_name[1]] if only_name else _names_in(query.text)
    every_word = words_of(query.text)
    words = [word for word in every_word if word not in ENGLISH or only_name] or every_word

    terms: list[QueryTerm] = []
    guessed = []
    for word in dict.fromkeys(words):
        guesses = []
        if not corpus.files_with(stem(word)) and len(words) <= _MAX_GUESSED_WORDS:
            guesses = _guess(corpus, query, word, word == every_word[-1], bool(only_name))
        if guesses:
            guessed.append((word, tuple(guesses)))
        terms.append(QueryTerm(tuple(guesses), _GUESS_WEIGHT) if guesses else _term(stem(word)))
    for prefix in query.prefixes:
        leading, endings = spelling.expand_prefix(corpus, prefix)
        terms += [*(QueryTerm((term,)) for term in leading), QueryTerm(tuple(endings) or ("",))]

    pairs = [stem(first + second) for first, second in pairwise(every_word[:_MAX_TERMS])]
    joined = [term for term in (*joined_of(query.text), *pairs) if corpus.files_with(term)]
    terms = list(dict.fromkeys([*terms, *(QueryTerm((term,), is_joined=True) for term in joined)]))
    if len(terms) > _MAX_TERMS:
        # Of pasted code, the rarest words that the project has say the most.
        present = (term for term in terms if corpus.files_with(term.forms[0]))
        terms = sorted(present, key=lambda term: corpus.files_with(term.forms[0]))[:_MAX_TERMS]
    last_token = TOKEN.findall(query.text)[-1:]
    return QueryPlan(
        kind,
        tuple(terms),
        tuple(names[:_MAX_TERMS]),
        tuple(words[:_MAX_TERMS]),
        tuple(guessed),
        is_known_name=all(corpus.files_with(stem(t.replace("_", "").lower())) for t in last_token),
        holds_code=_LOOKS_LIKE_CODE.search(query.text) is not None or "()" in query.text,
        asks=_QUESTION.match(query.text) is not None,
        asks_how=every_word[:1] == ["how"] or kind == "architecture",
        has_article=not {"a", "an", "the"}.isdisjoint(every_word),
        small_words=1 - len(words) / max(1, len(every_word)),
    )


def plan_long_text(title: str, terms: Sequence[str]) -> QueryPlan:
    """One word in a long text says nothing of what is wanted, so it always asks for source."""
    best = tuple(QueryTerm((term,)) for term in dict.fromkeys(terms))[:_MAX_TERMS]
    return QueryPlan(LONG_TEXT, best, (), tuple(words_of(title)), ())


def _term(term: str) -> QueryTerm:
    return QueryTerm((term,), other_forms=other_forms(term), related=tuple(related(term).items()))


def _kind_of(text: str) -> str:
    found = (kind for kind, words in _KIND_WORDS.items() if re.search(words, text, re.I))
    return next(found, "behaviour")


def _names_in(text: str) -> list[str]:
    """The tokens that are spelled as code, or capitalised inside a sentence."""
    return list(
        dict.fromkeys(
            found[0].rstrip("?!")
            for found in re.finditer(_NAME, text)
            if _LOOKS_LIKE_CODE.search(found[0])
            or (found[0][0].isupper() and found[0].lower() not in ENGLISH)
            or text.startswith("(", found.end())
        )
    )


def _guess(
    corpus: Corpus, query: ParsedQuery, word: str, is_last: bool, is_name: bool
) -> list[str]:
    """What a word that the project lacks may have been meant as."""
    if is_last and query.is_open and (completed := spelling.completions(corpus, word)):
        return completed
    in_name = is_name or any(
        _LOOKS_LIKE_CODE.search(token) and word in words_of(token)
        for token in TOKEN.findall(query.text)
    )
    # In a sentence, an ordinary word is meant as typed: `make` is no slip for `take`.
    return spelling.corrections(corpus, word) if in_name or not is_english(stem(word)) else []
