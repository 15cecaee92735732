"""Who is signed in."""

import secrets
import time

LIFETIME_SECONDS = 3600


class Sessions:
    """Tokens of signed-in customers, each with its time of expiry."""

    def __init__(self) -> None:
        self.expiries: dict[str, float] = {}

    def open(self) -> str:
        """Start a session and return its token."""
        token = secrets.token_urlsafe()
        self.expiries[token] = time.time() + LIFETIME_SECONDS
        return token

    def purge_expired(self) -> None:
        """Forget the sessions whose time has run out."""
        now = time.time()
        self.expiries = {token: end for token, end in self.expiries.items() if end > now}
