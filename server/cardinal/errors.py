"""Failures that front ends show to the user as a message, without a traceback."""


class CardinalError(Exception):
    """Something could not be done. The message names the cause and the remedy."""


class UsageError(CardinalError):
    """The request itself is wrong, so repeating it cannot help."""


class IndexDamaged(CardinalError):
    """The index could not be read. The indexer has been told, and `catch_up` awaits the repair."""


class Cancelled(Exception):
    """The caller no longer wants the answer."""
