import json

import numpy as np
import pytest

from cardinal.embedding.embedder import Embedder
from cardinal.embedding.model_files import ModelError, locate
from cardinal.engine import Engine
from cardinal.workspace.user import DEFAULT_MODEL, DEFAULT_REVISION, ModelChoice
from tests.embedding.hub import default_model, hub_with
from tests.lsp.editor import editor_on
from tests.support import run, write_files

PROMPTS = {
    "1_Pooling/config.json": json.dumps({"pooling_mode_cls_token": True}).encode(),
    "config_sentence_transformers.json": json.dumps(
        {"prompts": {"query": "query: ", "document": "passage: "}}
    ).encode(),
}
PROJECT = {
    "tea.py": 'def brew():\n    """Boil water and steep tea."""\n',
    "use.py": "from tea import brew\n",
    "card.py": "# llmnav/1 module\n# id=WRONG\n# /llmnav\n",
}


@pytest.fixture(scope="module")
def model_files(tmp_path_factory):
    found = default_model(tmp_path_factory.mktemp("home"))
    return {name: file.read_bytes() for name, file in found.items()}


def load(folder, provider=None, **choice):
    return Embedder(locate(ModelChoice(str(folder), **choice), folder, lambda _: None), provider)


def test_a_folder_says_how_its_model_is_run_unless_a_setting_does(tmp_path, model_files):
    plain = load(write_files(tmp_path, model_files))
    prompted = load(write_files(tmp_path, PROMPTS))
    overridden = load(tmp_path, pooling="mean", query_prefix="", document_prefix="")
    assert (prompted.files.pooling, prompted.files.query_prefix) == ("cls", "query: ")
    assert plain.fingerprint == overridden.fingerprint != prompted.fingerprint
    by_hand = load(tmp_path, query_prefix="").embed_query("passage: tea")
    assert np.allclose(prompted.embed_documents(["tea"]), by_hand)
    assert not np.allclose(plain.embed_query("passage: tea"), by_hand, atol=0.05)


def test_a_texts_vector_keeps_its_place_and_does_not_depend_on_the_others(tmp_path, model_files):
    embedder = load(write_files(tmp_path, model_files))
    texts = [f"{noun} " * (13 * n % 7 + 1) for n, noun in enumerate(dir(str)[-20:])]
    together = embedder.embed_documents(texts)
    alone = np.concatenate([embedder.embed_documents([text]) for text in texts])
    assert np.array_equal(together, alone)

    embedder._batch_texts = 8  # As for another provider.
    distances = np.linalg.norm(embedder.embed_documents(texts)[:, None] - alone[None], axis=2)
    assert distances.argmin(axis=1).tolist() == list(range(20))


def test_an_unusable_provider_falls_back_to_the_cpu_with_a_message(home, model, tmp_path):
    write_files(home, {"config.toml": '[model]\nprovider = "MissingExecutionProvider"'})
    outcome = run(write_files(tmp_path, PROJECT), "index", "--json")
    assert (outcome.status, outcome.json["state"]) == (0, "ready")
    assert outcome.json["embedded"] > 0
    assert "MissingExecutionProvider is not usable" in outcome.err
    assert "CPUExecutionProvider" in outcome.err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"onnx/model_quantized.onnx": None}, "has no onnx/model_quantized.onnx or"),
        ({"tokenizer.json": None}, "has no tokenizer.json"),
        ({"onnx/model_quantized.onnx": b"cut short"}, "could not be loaded"),
        ({"1_Pooling/config.json": b"{"}, "is not a JSON object"),
        ({"config_sentence_transformers.json": b'{"prompts": ["query"]}'}, "`prompts`"),
    ],
)
def test_a_broken_model_folder_is_explained(tmp_path, model_files, change, message):
    files = {name: data for name, data in (model_files | change).items() if data}
    with pytest.raises(ModelError, match=message):
        load(write_files(tmp_path, files))


def test_a_missing_model_folder_leaves_text_search_working(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDINAL_MODEL", str(tmp_path / "nowhere"))
    root = write_files(tmp_path / "project", PROJECT)
    indexed = run(root, "index")
    assert indexed.status == 1
    assert "nowhere does not exist" in indexed.err
    found = run(root, "search", "steep tea", "--json", "--wait").json
    assert (found["results"][0]["file_path"], found["metadata"]["semantic"]) == ("tea.py", False)


async def test_a_failing_download_is_reported_and_retried(
    model, model_files, tmp_path, monkeypatch
):
    with hub_with(model_files, tmp_path / "cache", monkeypatch) as hub:
        hub.is_down = True
        async with editor_on(write_files(tmp_path / "project", PROJECT)) as editor:
            await editor.until_status(lambda status: status["state"] == "degraded")
            assert f"{DEFAULT_MODEL} could not be downloaded" in editor.statuses[-1]["reason"]
            reply = await editor.search("steep tea")
            assert (reply["results"][0]["path"], reply["semantic"]) == ("tea.py", False)
            assert "use.py" in await editor.hover("tea.py", 0, 5)
            editor.open("card.py")
            await editor.until(lambda: editor.diagnostics("card.py"))

            hub.is_down = False
            await editor.until_ready()
            assert (await editor.search("prepare a hot drink"))["semantic"]
            assert any("Downloading" in status.get("message", "") for status in editor.statuses)
    fetched = {path for path in hub.requests if "/resolve/" in path}
    assert fetched == {f"/{DEFAULT_MODEL}/resolve/{DEFAULT_REVISION}/{n}" for n in model_files}


def test_another_model_is_downloaded_once(model_files, tmp_path, monkeypatch):
    files = {**model_files, **PROMPTS, "pytorch_model.bin": b"unwanted"}
    files["model.onnx"] = files.pop("onnx/model_quantized.onnx")
    monkeypatch.setenv("CARDINAL_MODEL", "maker/other")
    root = write_files(tmp_path / "project", PROJECT)
    with hub_with(files, tmp_path / "cache", monkeypatch) as hub:
        assert run(root, "index").status == 0
        fetched = {path.split("/", 5)[5] for path in hub.requests if "/resolve/" in path}
        assert fetched == files.keys() - {"pytorch_model.bin"}
        run(root, "stop")
        hub.requests.clear()
        with Engine(root) as engine:
            engine.catch_up()
            assert engine.search("prepare a hot drink").semantic
        assert hub.requests == []
