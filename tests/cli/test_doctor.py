import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from cardinal.engine import Engine, upkeep
from cardinal.store.location import DATABASE_NAME
from tests.support import run, write_files


def failures(root):
    done = run(root, "doctor", "--json")
    failed = {each["name"]: each["message"] for each in done.json["checks"] if not each["ok"]}
    assert (done.status, done.json["ok"]) == (int(bool(failed)), not failed)
    return failed


def test_a_sound_installation_passes_and_nothing_is_indexed(sample, home, model):
    done = run(sample, "doctor")
    assert done.status == 0, done.out
    assert all(line.startswith("ok  ") for line in done.out.splitlines())
    assert "all-MiniLM-L6-v2, 384 dimensions" in done.out
    assert not (home / "indexes").exists()


def test_each_fault_is_named_and_none_hides_another(sample, tmp_path, monkeypatch):
    class Refusal(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(403)

    write_files(sample, {"cardinal.toml": "exclud = []\n", ".llmnav/config.json": "{"})
    write_files(tmp_path, {"file": ""})
    with HTTPServer(("127.0.0.1", 0), Refusal) as server, monkeypatch.context() as patch:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        patch.setenv("CARDINAL_CHROMA_URL", f"http://127.0.0.1:{server.server_port}")
        patch.setenv("CARDINAL_MODEL", str(tmp_path / "no-model"))
        patch.setenv("CARDINAL_HOME", str(tmp_path / "file" / "home"))
        failed = failures(sample)
        server.shutdown()
    assert [*failed] == ["model", "chroma server", "cache folder", "settings", "card config"]
    assert "no-model does not exist" in failed["model"]
    assert "CARDINAL_CHROMA_TOKEN" in failed["chroma server"]
    assert "CARDINAL_HOME" in failed["cache folder"]
    assert "exclud" in failed["settings"]


def test_a_damaged_index_is_found_and_its_remedy_works(sample):
    with Engine(sample) as engine:
        engine.catch_up("links")
    upkeep.stop(sample)
    (engine.location.generation() / DATABASE_NAME).write_bytes(b"rubbish" * 2_000)
    assert "`cardinal index` builds it again" in failures(sample)["index"]
    assert run(sample, "index").status == 0
    assert failures(sample) == {}
