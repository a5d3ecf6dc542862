"""all-MiniLM-L6-v2 on ONNX Runtime, with 8-bit weights: twice as fast as the full ones, for the same recall."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from synaptide_adapters.encoders.base import Floats, Reading, unit
from synaptide_adapters.encoders.download import REPOSITORY, TOKENIZER, WEIGHTS, fetch
from synaptide_adapters.system.priority import lower_priority_of_this_thread

_THREADS = min(max((os.cpu_count() or 1) // 2, 2), 6)
"""Half of the cores leaves a laptop usable."""
_FEW_TEXTS = 8
"""A query has up to this many new words, which must not wait behind the texts of a repository."""


class OnnxEncoder:
    name = REPOSITORY
    window = 256
    is_symmetric = True

    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(fetch(TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.window)
        onnxruntime.disable_telemetry_events()  # Windows has a channel of its own for them.
        options = onnxruntime.SessionOptions()
        # A second thread makes a query a fifth faster on an idle machine, but twice as slow on a busy one.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(fetch(WEIGHTS), options, ["CPUExecutionProvider"])
        self._threads = ThreadPoolExecutor(_THREADS, "encoding", lower_priority_of_this_thread)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Each text has a run of its own. In a batch the texts would share one rounding, and so sway each other."""
        readings = self._threads.map(self.read, texts) if len(texts) > _FEW_TEXTS else map(self.read, texts)
        return np.stack([reading.vector for reading in readings])

    def read(self, query: str) -> Reading:
        encoding = self._tokenizer.encode(query)
        tokens = self._token_vectors(encoding.ids)
        return Reading(unit(tokens.sum(axis=0)), tokens, encoding.offsets)

    def _token_vectors(self, ids: list[int]) -> Floats:
        row = np.array([ids], np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        tokens: Floats = self._session.run(None, inputs)[0][0]
        return tokens
