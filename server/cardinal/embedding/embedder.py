"""Texts in, vectors out."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardinal.embedding.model_files import ModelError, ModelFiles
from cardinal.workers.native import runtime_remedy

_CPU = "CPUExecutionProvider"
# For other providers. Small batches of similar length waste little on padding.
_BATCH_TEXTS = 8
_QUERY_TOKENS = 128


class Embedder:
    """Safe to call from several threads. Each call uses one core."""

    def __init__(self, files: ModelFiles, provider: str | None = None) -> None:
        # Only this variable, set before the import, stops onnxruntime's telemetry.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        self.files = files
        # Says why the chosen execution provider is not in use.
        self.notice: str | None = None
        try:
            import tokenizers

            self.fingerprint = files.fingerprint()
            tokenizers.set_max_threads(1)
            tokenizer = tokenizers.Tokenizer.from_file(files.tokenizer)
            self._pad_id = tokenizer.padding.pad_id if tokenizer.padding else 0
            self._tokenizer = tokenizer.compile()
            self._session = self._open_session(provider or _CPU)
            # An int8 network scales a batch as one, so a vector would depend on the other texts.
            # On the CPU, a batch saves under a tenth of the time.
            self._batch_texts = 1 if self._session.get_providers() == [_CPU] else _BATCH_TEXTS
            self._inputs = [feed.name for feed in self._session.get_inputs()]
            self.dimensions: int = self.embed_query("warm up").shape[1]
        except ImportError as error:
            remedy = runtime_remedy(error) or "Install Cardinal again."
            raise ModelError(
                f"A package that runs the model does not load ({error}). {remedy}"
            ) from error
        except Exception as error:  # onnxruntime's errors share no base class.
            raise ModelError(
                f"The model {files.network} could not be loaded ({error}). "
                "Delete the file so that it is downloaded again, or choose another model."
            ) from error

    def embed_documents(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._embed([self.files.document_prefix + t for t in texts], self.files.max_tokens)

    def embed_query(self, text: str) -> NDArray[np.float32]:
        limit = max(_QUERY_TOKENS, self.files.max_tokens)
        return self._embed([self.files.query_prefix + text], limit)

    def _open_session(self, provider: str) -> Any:
        import onnxruntime  # type: ignore[import-untyped]

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Texts differ in length, so a plan for one run's memory seldom fits the next.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        network = str(self.files.network)
        if provider != _CPU:
            available = onnxruntime.get_available_providers()
            problem = f"this onnxruntime offers {', '.join(available)}"
            if provider in available:
                try:
                    session = onnxruntime.InferenceSession(network, options, [provider, _CPU])
                    if provider in session.get_providers():
                        return session
                    problem = "it did not start"
                except Exception as error:
                    problem = str(error)
            self.notice = f"The provider {provider} is not usable ({problem}), so the CPU is used."
        return onnxruntime.InferenceSession(network, options, [_CPU])

    def _embed(self, texts: Sequence[str], max_tokens: int) -> NDArray[np.float32]:
        from tokenizers import Truncation

        encodings = self._tokenizer.encode_batch(
            [text.encode("utf-8", "replace").decode() for text in texts],
            padding=None,
            truncation=Truncation(max_length=max_tokens),
        )
        tokens = [encoding.ids for encoding in encodings]
        order = np.argsort([len(ids) for ids in tokens], kind="stable")
        size = self._batch_texts
        batches = (order[at : at + size] for at in range(0, len(order), size))
        vectors = np.concatenate([self._run([tokens[i] for i in batch]) for batch in batches])
        result: NDArray[np.float32] = vectors[np.argsort(order)].astype(np.float32)
        return result

    def _run(self, batch: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        lengths = np.array([len(ids) for ids in batch])
        mask = (np.arange(lengths.max()) < lengths[:, None]).astype(np.int64)
        ids = np.full(mask.shape, self._pad_id, np.int64)
        ids[mask == 1] = np.concatenate(batch)
        feeds = {
            "input_ids": ids,
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.maximum(mask.cumsum(axis=1) - 1, 0),
        }
        given = {name: feeds[name] for name in self._inputs}
        states: NDArray[np.float32] = self._session.run(None, given)[0]
        pooled: NDArray[np.float32]
        if states.ndim == 2:  # The network pools by itself.
            pooled = states
        elif self.files.pooling == "cls":
            pooled = states[:, 0]
        elif self.files.pooling == "last":
            pooled = states[np.arange(len(batch)), lengths - 1]
        else:
            pooled = np.einsum("btd,bt->bd", states, (mask / lengths[:, None]).astype(np.float32))
        return pooled
