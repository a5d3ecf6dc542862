"""What other vectors would change in recall: `python benchmarks/cheaper_vectors.py full|static DATA`.

`full` takes the 32-bit weights. `static` runs the model once on each token by itself, and then only sums those vectors.
DATA is as for `stages.py`.
"""

import sys
from functools import cache

import numpy as np

import stages
from synaptide_adapters.encoders import onnx


class StaticEncoder(onnx.OnnxEncoder):
    def __init__(self):
        super().__init__()
        first, last = self._tokenizer.encode("").ids
        in_context = super()._token_vectors
        self._alone = cache(
            lambda id: in_context([first, id, last]).mean(axis=0) * (1e-6 if id in (first, last) else 1)
        )

    def _token_vectors(self, ids):
        return np.stack(list(map(self._alone, ids)))


if __name__ == "__main__":
    if {"full": True, "static": False}[sys.argv.pop(1)]:
        onnx.WEIGHTS = "onnx/model.onnx"
    else:
        onnx.OnnxEncoder = StaticEncoder
    sys.argv.append("--only")
    stages.main()
