"""Cardinal: local semantic search, dependents and card diagnostics."""

from cardinal.errors import CardinalError, UsageError

__version__ = "0.1.0"
__all__ = ["CardinalError", "Engine", "UsageError", "__version__"]

# Every command and worker imports this module, so it loads nothing slow, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from cardinal.engine import Engine
else:

    def __getattr__(name):
        if name != "Engine":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from cardinal.engine import Engine

        return Engine
