"""Routes, unused code, cycles and chains of calls, through the command line."""

import pytest

from tests.support import run, write_files

APP = {
    "quay/__init__.py": "",
    "quay/main.py": "from fastapi import FastAPI\nfrom quay import berths\n\napp = FastAPI()\n"
    'app.include_router(berths.router, prefix="/api")\n',
    "quay/berths.py": "from fastapi import APIRouter\nfrom quay import tides\n\n"
    "router = APIRouter()\n"
    '@router.post("/berths/{id}")\ndef book_berth(id):\n    return tides.next_tide()\n',
    "quay/tides.py": "import os\nfrom web import Base\nimport quay.berths\n\n"
    "def next_tide():\n    return _height()\n"
    'def _height():\n    return os.environ["TIDE_FILE"]\n'
    "def old_tide():\n    return old_tide()\n"
    "def named_tide(): ...\n"
    "@hook\ndef on_storm(): ...\n"
    "def check_depth(): ...\n"
    "class Gauge(Base):\n    def get_reading(self): ...\n"
    'GAUGE = Gauge(f"check_{next_tide()}")\nprint(GAUGE)\n',
    "jobs.yaml": "nightly: named_tide\n",
    "web/book.js": "export function book(id) {\n"
    "  fetch(`/api/berths/${id}`, { method: 'POST' });\n}\n",
    "tests/test_api.py": "def test_book(client):\n    client.post('/api/berths/1')\n",
}


@pytest.fixture
def ask(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_LINGER", "30")
    root = write_files(tmp_path / "quay", APP)

    def answer(*arguments, status=0):
        done = run(root, *arguments)
        assert done.status == status, done.err
        return done.json if "--json" in arguments else done.out + done.err

    return answer


def test_routes_are_listed_and_are_targets(ask):
    assert "POST   /api/berths/{id}  quay/berths.py:6  book_berth" in ask("routes")
    (route,) = ask("routes", "--json", "https://quay.example/api/berths/7?x=1")["routes"]
    assert (route["method"], route["handler"]["name"]) == ("POST", "book_berth")
    missing = ask("routes", "--json", "GET", "/api/berths/7")
    assert (missing["routes"], missing["known"]) == ([], False)
    assert "is no URL" in ask("routes", "berths", status=2)

    found = ask("impact", "--json", "POST /api/berths/7")
    assert found["providers"][0]["holder"]["name"] == "book_berth"
    assert [each["file_path"] for each in found["dependents"]] == [
        "web/book.js",
        "tests/test_api.py",
    ]
    assert [(t["file_path"], t["reason"]) for t in found["tests"]] == [
        ("tests/test_api.py", "requests")
    ]
    assert "No route that Cardinal knows serves /piers" in ask("impact", "/piers", status=1)
    assert "route POST /api/berths/{id}" in ask("impact", "book_berth")


def test_an_environment_variable_is_a_target(ask):
    uses = ask("refs", "--json", "TIDE_FILE")["references"]
    assert [(use["file_path"], use["line"], use["certain"]) for use in uses] == [
        ("quay/tides.py", 8, True)
    ]
    assert ask("sym", "--json", "TIDE_FILE")["results"][0]["symbol_type"] == "environment variable"


def test_unused_code_is_told_from_code_that_may_be_called_unseen(ask):
    found = ask("impact", "--unused", "--json", "quay")
    assert [each["name"] for each in found["unused"]] == ["old_tide"]
    assert {each["name"]: each["caveat"].split()[1] for each in found["unsure"]} == {
        "on_storm": "decorator",
        "check_depth": "name",
        "Gauge.get_reading": "class",
    }
    for name, known in [("old_tide", True), ("on_storm", False), ("get_reading", False)]:
        answer = ask("impact", "--json", name)
        assert (answer["dependents"], answer["known"]) == ([], known)
    assert "Unused (1)\n  quay/tides.py:9  old_tide: function" in ask("impact", "--unused")


def test_cycles_and_chains(ask):
    files = ["quay/berths.py", "quay/tides.py"]
    assert ask("graph", "--cycles", "--json")["cycles"] == [{"files": files, "example": files}]
    assert "No cycle" in ask("graph", "--cycles", "--path", "web")
    chain = ask("calls", "--json", "book", "--to", "_height")["chain"]
    assert [step["callee"]["name"] for step in chain] == ["book_berth", "next_tide", "_height"]
    assert "book_berth → next_tide" in ask("calls", "POST /api/berths/1", "--to", "_height")
    assert "No chain of calls to book was found." in ask("calls", "_height", "--to", "book")
