import ctypes
import os

import pytest

from cardinal.engine import Engine, upkeep
from tests.support import IS_WINE, copy_sample, write_files

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
if IS_WINE:
    # Its desktop would otherwise start from a test's child, and hold that child's stderr open.
    ctypes.windll.user32.GetDesktopWindow()


def pytest_addoption(parser):
    parser.addoption("--rounds", type=int, help="how many seeds the kill and random-edit tests try")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own indexes and settings, no model, and leaves no indexer behind."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CARDINAL_HOME", str(folder))
    monkeypatch.setenv("CARDINAL_CONFIG", str(folder / "config.toml"))
    monkeypatch.setenv("CARDINAL_LINGER", "0")
    monkeypatch.setenv("CARDINAL_MODEL", "none")
    monkeypatch.delenv("CARDINAL_CHROMA_URL", raising=False)
    monkeypatch.delenv("CARDINAL_CHROMA_TOKEN", raising=False)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    yield folder
    monkeypatch.setenv("CARDINAL_HOME", str(folder))
    upkeep.stop(None)


@pytest.fixture
def model(home, monkeypatch):
    """Use the real default model, and so the real Chroma."""
    monkeypatch.delenv("CARDINAL_MODEL")


@pytest.fixture
def sample(tmp_path):
    """A copy of the sample workspace."""
    return copy_sample(tmp_path / "sample")


@pytest.fixture
def open_engine(tmp_path):
    """`open_engine({path: text})` writes a project and indexes it with a real indexer."""
    engines = []

    def open_project(files=None, root=None, stage="vectors"):
        engines.append(Engine(write_files(root or tmp_path / "project", files or {})))
        engines[-1].catch_up(stage)
        return engines[-1]

    yield open_project
    for engine in engines:
        engine.close()
