"""What cheaper vectors would cost in recall: `python benchmarks/cheaper_vectors.py 8-bit|static DATA`.

`8-bit` embeds the stored texts with the weights that otherwise read only queries. `static` runs the model once on each
token of its vocabulary, and then only sums those vectors. DATA is as for `stages.py`.
"""

import sys
from functools import cache

import numpy as np

import stages
from synaptide_adapters.encoders import onnx
from synaptide_adapters.encoders.base import Reading, unit


class StaticEncoder(onnx.OnnxEncoder):
    def __init__(self):
        super().__init__()
        self._vector = cache(self._alone)

    def _alone(self, token):
        ids = np.array([[self._tokenizer.token_to_id("[CLS]"), token, self._tokenizer.token_to_id("[SEP]")]])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._quick.run(None, inputs)[0][0].mean(axis=0)

    def read(self, query):
        encoding = self._tokenizer.encode(query)
        tokens = np.stack([self._vector(token) for token in encoding.ids])
        return Reading(unit(tokens[1:-1].sum(axis=0) + 1e-9), tokens, encoding.offsets)

    def encode(self, texts):
        return np.stack([self.read(text)[0] for text in texts])


if __name__ == "__main__":
    if {"8-bit": True, "static": False}[sys.argv.pop(1)]:
        onnx.FULL = onnx.QUANTIZED
    else:
        onnx.OnnxEncoder = StaticEncoder
    sys.argv.append("--only")
    stages.main()
