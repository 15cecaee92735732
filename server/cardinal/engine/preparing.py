"""Load a query's code ahead of its use, in time that would be spent waiting."""

from importlib import import_module

_SEARCH_MODULES = ("engine.index_reader", "engine.queries.search", "search.searcher")


def prepare_handover() -> None:
    import_module("cardinal.engine.handover")


def prepare_search() -> None:
    for module in _SEARCH_MODULES:
        import_module(f"cardinal.{module}")
