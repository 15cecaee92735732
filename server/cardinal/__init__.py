"""Cardinal: local semantic search, dependents and card diagnostics."""

from cardinal.errors import CardinalError, UsageError
from cardinal.version import __version__

__all__ = ["CardinalError", "Engine", "UsageError", "__version__", "open_workspace"]

# Every command and worker imports this module, so it loads nothing slow, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike

    from cardinal.engine import Engine
else:

    def __getattr__(name):
        if name != "Engine":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from cardinal.engine import Engine

        return Engine


def open_workspace(root: "str | PathLike[str] | None" = None, *, wait: bool = False) -> "Engine":
    """An engine whose text index and graph match the disk. With `wait`, its vectors do too."""
    from cardinal.engine import Engine

    engine = Engine(root)
    try:
        engine.catch_up("vectors" if wait else "links")
    except BaseException:
        engine.close()
        raise
    return engine
