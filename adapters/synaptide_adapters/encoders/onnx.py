"""all-MiniLM-L6-v2 on ONNX Runtime: the vectors of sentence-transformers without torch."""

import threading
from collections.abc import Sequence

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from synaptide_adapters.encoders.base import Floats, Reading, unit
from synaptide_adapters.encoders.download import FULL, QUANTIZED, REPOSITORY, TOKENIZER, fetch
from synaptide_adapters.system.idle import IdleTimer

_IDLE_SECONDS = 120
TOKENS_A_RUN = 512
"""Larger runs are no faster on a CPU, and the runtime keeps the memory of its largest."""


def _session(filename: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # A second thread makes a query a fifth faster on an idle machine, but twice as slow on a busy one.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(fetch(filename), options, ["CPUExecutionProvider"])


def _run(session: onnxruntime.InferenceSession, encodings: Sequence[Encoding]) -> Floats:
    """The token vectors of each text, padded to the first and longest."""
    ids = np.zeros((len(encodings), len(encodings[0])), np.int64)
    mask = np.zeros_like(ids)
    for row, encoding in enumerate(encodings):
        ids[row, : len(encoding)] = encoding.ids
        mask[row, : len(encoding)] = 1
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    tokens: Floats = session.run(None, inputs)[0]
    return tokens


class OnnxEncoder:
    name = REPOSITORY
    window = 256
    is_symmetric = True

    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(fetch(TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.window)
        onnxruntime.disable_telemetry_events()
        fetch(FULL)
        # The full model is most of the service's memory, and is needed only while there is new text.
        self._full: onnxruntime.InferenceSession | None = None
        self._loading, self._idle = threading.Lock(), IdleTimer(_IDLE_SECONDS, lambda: setattr(self, "_full", None))
        # Reading the query is most of a search's time. 8-bit weights halve it, and move the vector by about 1%.
        self._quick = _session(QUANTIZED)

    def encode(self, texts: Sequence[str]) -> Floats:
        with self._loading:
            full = self._full = self._full or _session(FULL)
        self._idle.touch()
        encodings = [self._tokenizer.encode(text) for text in texts]
        waiting = sorted(range(len(texts)), key=lambda index: -len(encodings[index]))
        vectors: dict[int, Floats] = {}
        while waiting:
            size = TOKENS_A_RUN // len(encodings[waiting[0]])
            batch, waiting = waiting[:size], waiting[size:]
            for index, tokens in zip(batch, _run(full, [encodings[index] for index in batch]), strict=True):
                vectors[index] = tokens[: len(encodings[index])].sum(axis=0)
        return unit(np.stack([vectors[index] for index in range(len(texts))]))

    def read(self, query: str) -> Reading:
        encoding = self._tokenizer.encode(query)
        [tokens] = _run(self._quick, [encoding])
        return Reading(unit(tokens.sum(axis=0)), tokens, encoding.offsets)
