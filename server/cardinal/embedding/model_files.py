"""Find a model's files, downloading them on first use, and read how the model wants to be run."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardinal.errors import CardinalError
from cardinal.workspace.user import DEFAULT_MODEL, ModelChoice

Report = Callable[[str], None]

_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_PROMPTS = "config_sentence_transformers.json"
# Best first: int8 runs over twice as fast on a CPU, and ranks as well.
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_POOLING_FLAGS = {"pooling_mode_cls_token": "cls", "pooling_mode_lasttoken": "last"}
_FETCHED_NOTE = "fetched.json"


class ModelError(CardinalError):
    """The model cannot be used. Text search goes on without it."""


@dataclass(frozen=True, slots=True)
class ModelFiles:
    network: Path
    tokenizer: Path
    pooling: str
    query_prefix: str
    document_prefix: str
    max_tokens: int

    def fingerprint(self) -> str:
        """Changes with anything that would change a stored vector."""
        digest = hashlib.sha256(f"{self.pooling}|{self.max_tokens}|{self.document_prefix}".encode())
        for file in (self.network, *_weights_beside(self.network), self.tokenizer):
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest()[:16]


def locate(choice: ModelChoice, home: Path, report: Report) -> ModelFiles:
    folder = Path(choice.name) if os.path.isabs(choice.name) else _fetch(choice, home, report)
    if not folder.is_dir():
        raise ModelError(f"The model folder {folder} does not exist. Correct the model's name.")
    present = [name for name in _candidates(choice) if (folder / name).is_file()]
    network = _pick_network(choice, present)
    if not (folder / _TOKENIZER).is_file():
        raise ModelError(f"The model {choice.name} has no {_TOKENIZER}. Choose one that has.")
    flags = _read_json(folder / _POOLING)
    pooling = next((mode for flag, mode in _POOLING_FLAGS.items() if flags.get(flag)), None)
    prompts = _read_json(folder / _PROMPTS).get("prompts") or {}
    if not isinstance(prompts, dict):
        raise ModelError(f"`prompts` in {folder / _PROMPTS} is not a JSON object.")
    document_prompt = prompts.get("document") or prompts.get("passage")
    return ModelFiles(
        network=folder / network,
        tokenizer=folder / _TOKENIZER,
        pooling=choice.pooling or pooling or _named_pooling(flags) or "mean",
        query_prefix=_first(choice.query_prefix, prompts.get("query")),
        document_prefix=_first(choice.document_prefix, document_prompt),
        max_tokens=choice.max_tokens,
    )


def _fetch(choice: ModelChoice, home: Path, report: Report) -> Path:
    """The model's folder in the Hugging Face cache. Asks the network only the first time."""
    name = hashlib.sha256(repr((choice.name, choice.revision, choice.file)).encode()).hexdigest()
    note = home / "models" / f"v1-{name[:16]}-{_FETCHED_NOTE}"
    try:
        files = [Path(file) for file in json.loads(note.read_bytes())]
    except (OSError, ValueError, TypeError):
        files = []
    if not files or not all(file.is_file() for file in files):
        files = _download(choice, report)
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps([str(file) for file in files]), "utf-8")
    return files[0].parent


def _download(choice: ModelChoice, report: Report) -> list[Path]:
    """The files that the model needs, its tokenizer first."""
    import huggingface_hub as hub

    def fetch(name: str, revision: str | None) -> Path:
        cached = hub.try_to_load_from_cache(choice.name, name, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        report(f"Downloading {choice.name}")
        progress = _progress_class(f"Downloading {choice.name}", report)
        return Path(
            str(hub.hf_hub_download(choice.name, name, revision=revision, tqdm_class=progress))
        )

    try:
        tokenizer = fetch(_TOKENIZER, choice.revision)
        # The cache names a snapshot by its commit, which pins the other files to the same one.
        folder, commit = tokenizer.parent, tokenizer.parent.name
        if choice.name == DEFAULT_MODEL and choice.file is None:
            return [tokenizer, fetch(_NETWORKS[0], commit)]
        try:
            listed = [
                file.rfilename
                for file in hub.model_info(choice.name, revision=commit).siblings or ()
            ]
        except Exception:
            # Without a network, a copy that another program downloaded will do.
            listed = [file.relative_to(folder).as_posix() for file in folder.rglob("*")]
            if not set(listed) & set(_candidates(choice)):
                raise
        network = _pick_network(choice, listed)
        wanted = (
            name for name in listed if name.startswith(network) or name in (_POOLING, _PROMPTS)
        )
        return [tokenizer, *(fetch(name, commit) for name in wanted)]
    except ModelError:
        raise
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        cause = str(error.__cause__ or error).strip().split("\n")[0]
        raise ModelError(
            f"The model {choice.name} could not be downloaded ({cause}). "
            "Check its name and the network, or set CARDINAL_MODEL to a folder that holds it."
        ) from error


def _progress_class(label: str, report: Report) -> Any:
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **{**options, "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if self.total:
                report(f"{label}: {self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB")

    return Progress


def _candidates(choice: ModelChoice) -> tuple[str, ...]:
    return (choice.file,) if choice.file else _NETWORKS


def _pick_network(choice: ModelChoice, present: Collection[str]) -> str:
    for name in _candidates(choice):
        if name in present:
            return name
    raise ModelError(
        f"The model {choice.name} has no {' or '.join(_candidates(choice))}. "
        "Choose an ONNX model, or name its file with `file` under [model]."
    )


def _weights_beside(network: Path) -> list[Path]:
    return sorted(p for p in network.parent.iterdir() if p.name.startswith(f"{network.name}_data"))


def _named_pooling(flags: dict[str, Any]) -> str | None:
    return {"cls": "cls", "lasttoken": "last"}.get(str(flags.get("pooling_mode")))


def _first(chosen: str | None, from_files: object) -> str:
    return chosen if chosen is not None else from_files if isinstance(from_files, str) else ""


def _read_json(file: Path) -> dict[str, Any]:
    if not file.is_file():
        return {}
    try:
        return dict(json.loads(file.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ModelError(f"{file} is not a JSON object: {error}.") from error
