"""What a mistake in a file would endanger, as far as its names and its history tell."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from cardinal.words.terms import words_of
from cardinal.workspace.git import GitError, decode_name, git

# Words with a common second meaning are left out: a lexer has tokens, and git has checkouts.
TOPICS = {
    "authentication": re.compile(
        r"\b(?:auth[nz]?|authenticat\w*|authori[sz]\w*|log ?(?:in|out)s?|sign ?(?:in|up|out)"
        r"|passwords?|passwd|credentials?|permissions?|lock ?out|mfa|t?otp|two factor|o ?auth"
        r"|saml|ldap|oidc|sso|jwt|csrf|acl|security|(?:access|refresh|api|reset) (?:token|key)s?)\b"
    ),
    "money": re.compile(
        r"\b(?:payments?|pay|payouts?|invoices?|billing|refunds?|prices?|pricing|tax(?:es)?"
        r"|currency|money|discounts?|coupons?|wallets?|ledger|purchases?|stripe|paypal)\b"
    ),
}
_WRITE = re.compile(
    r"(?:\.|->|::)(?:[sS]ave(?:Changes(?:Async)?|All|OrFail)?|(?:bulk_|get_or_|first[oO]r)?[cC]reate"
    r"|[iI]nsert(?:One|Many)|[uU]psert|(?:[uU]pdate|[dD]elete|destroy)(?:_all|One|Many|ById)"
    r"|destroy|forceDelete|persist|commit)!?\("
    r"|\.(?:save|update|destroy)!|(?:\.|->)[dD]elete\(\)"
    r"|(?i:\binsert\s+into\b|\bdelete\s+from\b|\bupdate\s+\w+\s+set\b)"
)
_FIX = r"(^|[^a-z])(fix(e[sd])?|bug|hotfix|regression|revert)([^a-z]|$)"
_FIX_COMMITS = 500
# A commit that touches more is a sweep, and says little about any one file.
_SWEEP_FILES = 15


def topics_of(name: str) -> list[str]:
    spelled = " ".join(words_of(name))
    return [topic for topic, pattern in TOPICS.items() if pattern.search(spelled)]


def count_topics(names: Iterable[str]) -> Counter[str]:
    return Counter(topic for name in set(names) for topic in topics_of(name))


def count_writes(text: str) -> int:
    """The calls and statements that look like writes to a database."""
    return len(_WRITE.findall(text))


def count_fixes(root: Path) -> Counter[str]:
    """How many of the latest fixes touched each file. None without git."""
    chosen = ("--no-merges", f"-{_FIX_COMMITS}", "-i", "-E", f"--grep={_FIX}")
    shown = ("--no-show-signature", "--no-renames", "--relative", "--name-only", "-z")
    try:
        log = git(root, "log", *chosen, *shown, "--format=%x01", "--", ".")
    except GitError:
        return Counter()
    commits = (decode_name(each).strip("\0\n").split("\0") for each in log.split(b"\1"))
    return Counter(
        path for paths in commits if len(paths) <= _SWEEP_FILES for path in paths if path
    )
