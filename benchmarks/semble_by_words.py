"""Runs semble where its model cannot be had: `python semble_by_words.py TOKENIZER_JSON FOLDER`, with semble's Python.

Random vectors stand in for the model, so that indexing takes about as long, and the ranking gives them no weight.
"""

import importlib
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    import numpy as np
    from model2vec import StaticModel
    from semble.cli import main
    from tokenizers import Tokenizer

    words, folder = sys.argv[1:]
    if not Path(folder).exists():
        tokenizer = Tokenizer.from_file(words)
        tokenizer.no_padding()
        vectors = np.random.default_rng(0).standard_normal((tokenizer.get_vocab_size(), 256), np.float32)
        StaticModel(vectors, tokenizer).save_pretrained(folder)
    os.environ["SEMBLE_MODEL_NAME"] = folder
    importlib.import_module("semble.search").resolve_alpha = lambda *_: 0.0
    del sys.argv[1:]
    main()
