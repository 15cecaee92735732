import pytest

from cardinal.cards.loader import Loader


@pytest.fixture
def in_process(monkeypatch):
    """Run grammars here, which spares each of many small cases a worker's start."""
    for module in ("check", "formatter"):
        monkeypatch.setattr(
            f"cardinal.cards.{module}.load_deck",
            lambda root, paths=(): Loader(root, None, paths).load(),
        )
