"""The fixed words and shapes of `llmnav/1`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection

CONTROL_FOLDER = ".llmnav"
CONFIG_PATH = ".llmnav/config.json"
REGISTRY_PATH = ".llmnav/ids.jsonl"
LEXICON_PATH = ".llmnav/lexicon.json"
ORDER_PATH = ".llmnav/order.lock"

SCOPES = {
    "file": "For the whole file.",
    "module": "For a module, in one file or more.",
    "symbol": "For the declaration below.",
}
# In canonical order, each with what it records.
KEYS = {
    "id": "The card's durable name: 2 to 6 lower-case segments joined by dots.",
    "role": "What this code is for, in one sentence.",
    "owns": "Responsibilities that belong here, separated by a bar (|).",
    "excludes": "Responsibilities that a reader might expect here but lie elsewhere.",
    "search": "Phrases that someone would search for, separated by a bar (|).",
    "invariant": "Something that must stay true. One to a line.",
    "effect": "Side effects, separated by a bar (|), such as db.write(orders).",
    "risk": "What a mistake here endangers, separated by a bar (|).",
    "rel": "A relation to another card, as type>id. One to a line.",
    "stability": "How freely this may change.",
}
KEY_RANKS = {key: rank for rank, key in enumerate(KEYS)}
REQUIRED_KEYS = ("id", "role", "stability")
SCALAR_KEYS = frozenset(REQUIRED_KEYS)
LIST_KEYS = frozenset({"owns", "excludes", "search", "effect", "risk"})
REPEATED_KEYS = frozenset({"invariant", "rel"})
VOLATILE_KEYS = frozenset(
    {"path", "line", "span", "commit", "owner", "callers", "callees", "imports", "references"}
    | {"updated_at", "implementation_count", "test_status", "current_signature"}
    | {"updated-at", "implementation-count", "test-status", "current-signature"}
)

STABILITIES = {
    "architecture": "Shapes the system. Changing it is a design decision.",
    "contract": "Others rely on its signature and behaviour.",
    "implementation": "May change freely.",
}
EFFECTS_WITH_ARGUMENT = {
    "db.read": "Reads the named table or store.",
    "db.write": "Changes the named table or store.",
    "cache.read": "Reads the named cache.",
    "cache.write": "Fills or clears the named cache.",
    "event.emit": "Publishes the named event.",
    "event.consume": "Acts on the named event.",
    "net.call": "Calls the named service over the network.",
    "lock.acquire": "Takes the named lock.",
    "cookie.write": "Sets or clears the named cookie.",
    "auth.check": "Checks the named permission or identity.",
}
EFFECTS_WITHOUT_ARGUMENT = {
    "fs.read": "Reads files.",
    "fs.write": "Writes or removes files.",
    "process.spawn": "Starts another process.",
    "clock.read": "Depends on the time.",
    "random.read": "Depends on random numbers.",
}
EFFECTS = EFFECTS_WITH_ARGUMENT | EFFECTS_WITHOUT_ARGUMENT
RISKS = {
    "auth": "A mistake lets the wrong person in, or locks the right one out.",
    "money": "A mistake charges, pays or records a wrong amount.",
    "privacy": "A mistake exposes personal data.",
    "concurrency": "A mistake causes a race or a deadlock.",
    "migration": "A mistake loses or corrupts stored data as its shape changes.",
    "availability": "A mistake takes the service down.",
    "performance": "A mistake makes something important slow.",
}
CROSS_REPO = "cross-repo"
RELATIONS = {
    "policy": "The target sets rules that this code follows.",
    "workflow": "The target is another step of the same process.",
    "fallback": "The target takes over when this code cannot.",
    "mirror": "The target must change in step with this code.",
    "migration": "The target moves data or callers for this code.",
    "test": "The target tests this code.",
    "replaces": "This code took over from the target.",
    "deprecated-by": "The target takes over from this code.",
    CROSS_REPO: "The target is a card in another repository, as repository/id.",
}
BANNED_RELATIONS = ("calls", "imports", "references", "implements", "exports", "overrides")

ID_PATTERN = r"[a-z][a-z0-9]*(?:\.[a-z][a-z0-9-]*){1,5}"
ID = re.compile(ID_PATTERN)
QUALIFIED_ID = re.compile(rf"[a-z][a-z0-9-]*/{ID_PATTERN}")
ID_ADVICE = "Use 2 to 6 lower-case segments joined by dots, such as billing.invoice.send."

# Below this similarity, a suggestion is more often noise than the word that was meant.
_NEAR_ENOUGH = 0.6
_MAX_TYPOS = 2


def normalize(text: str) -> str:
    """The form in which values are compared."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).strip().lower()


def nearest(word: str, choices: Collection[str]) -> str | None:
    """The choice that `word` is most likely a slip for."""
    from rapidfuzz import distance, process

    word = word.strip().lower()
    scorer = distance.OSA.normalized_similarity
    if best := process.extractOne(word, list(choices), scorer=scorer, score_cutoff=_NEAR_ENOUGH):
        return best[0]
    begun = [choice for choice in choices if len(word) > 1 and choice.lower().startswith(word)]
    return begun[0] if len(begun) == 1 else None


def is_typo(word: str, meant: str) -> bool:
    from rapidfuzz.distance import OSA

    return OSA.distance(word, meant) <= _MAX_TYPOS


def did_you_mean(choice: str | None, otherwise: str = "") -> str:
    """A sentence to end a message with."""
    return f" Did you mean {choice}?" if choice else f" {otherwise}".rstrip()


def quote(text: str, limit: int = 60) -> str:
    """A user's text as it appears in a message: short, and with control characters spelled out."""
    shown = text if len(text) <= limit else text[: limit - 1] + "…"
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown) + '"'
