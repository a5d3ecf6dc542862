"""Any sentence-transformers model or cross-encoder, by its name on the hub or its folder. Needs the `models` extra."""

import contextlib
import hashlib
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import try_to_load_from_cache
from sentence_transformers import CrossEncoder, SentenceTransformer

from synaptide_adapters.encoders.base import Floats, Reading, unit

USUAL_WINDOW = 256
SAME_VECTOR = 0.999


def _identity(model: str) -> str:
    """A folder's name does not change when the model in it is trained again, so its files' stamps are part of it."""
    folder = Path(model)
    if not folder.is_dir():
        return model
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return f"{model}@{hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]}"


def _load(make: Callable[..., Any], model: str, **options: Any) -> Any:
    """Loads a model, and asks the hub only if it is not on this machine. The library would ask at every start."""
    if Path(model).is_dir():
        return make(model, local_files_only=True, **options)
    if _was_downloaded(model):
        with contextlib.suppress(OSError, ValueError):  # The download was interrupted, so it goes on below.
            return make(model, local_files_only=True, **options)
    return make(model, token=False, **options)


def _was_downloaded(model: str) -> bool:
    """The cache knows whether a model has `modules.json` only once this library, and no other, has asked for it."""
    names = [model] if "/" in model else [model, f"sentence-transformers/{model}", f"cross-encoder/{model}"]
    return any(try_to_load_from_cache(name, "modules.json") is not None for name in names)


class TorchEncoder:
    is_symmetric = False

    def __init__(self, model: str) -> None:
        self._model = _load(SentenceTransformer, model).float()  # Most processors are slow with 16-bit weights.
        # The library changes its tokenizer's settings on each call, which two threads must not do at once.
        self._lock = threading.Lock()
        self.name = _identity(model)
        self.window = int(min(self._model.max_seq_length or USUAL_WINDOW, 2 * USUAL_WINDOW))
        self._averages_tokens = self._is_mean_of_tokens("Which service sends the invoices?")

    def encode(self, texts: Sequence[str]) -> Floats:
        with self._lock:
            return unit(np.asarray(self._model.encode_document(list(texts), show_progress_bar=False), np.float32))

    def read(self, query: str) -> Reading:
        with self._lock:
            return self._read_tokens(query) if self._averages_tokens else Reading(self._read_whole(query))

    def _read_whole(self, query: str) -> Floats:
        return unit(np.asarray(self._model.encode_query(query, show_progress_bar=False), np.float32))

    def _read_tokens(self, query: str) -> Reading:
        output = self._model.encode(query, output_value="token_embeddings", show_progress_bar=False)
        tokens = torch.as_tensor(output).float().cpu().numpy()
        offsets = self._model.tokenizer(query, return_offsets_mapping=True, truncation=True, max_length=len(tokens))
        return Reading(unit(tokens.sum(axis=0)), tokens, offsets["offset_mapping"])

    def _is_mean_of_tokens(self, probe: str) -> bool:
        """False of models with a query prompt, a projection or another pooling, whose tokens search cannot weigh."""
        if not getattr(self._model.tokenizer, "is_fast", False):
            return False
        whole, mean = self._read_whole(probe), self._read_tokens(probe).vector
        return whole.shape == mean.shape and float(whole @ mean) > SAME_VECTOR


class TorchReranker:
    def __init__(self, model: str) -> None:
        self._model = _load(CrossEncoder, model, activation_fn=torch.nn.Identity())
        self._lock = threading.Lock()

    def judge(self, query: str, texts: Sequence[str]) -> Floats:
        with self._lock:
            odds = self._model.predict([(query, text) for text in texts], show_progress_bar=False)
        return np.asarray(odds, np.float32)
