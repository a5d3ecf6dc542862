"""The files of the default model. The hub is asked only the first time, and shows a progress bar."""

from pathlib import Path

import huggingface_hub
from huggingface_hub.constants import HF_HUB_CACHE

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""Pinned, so that cached vectors and fitted weights go on meaning the same."""
TOKENIZER, WEIGHTS = FILES = "tokenizer.json", "onnx/model_quantized.onnx"


def fetch(filename: str) -> str:
    """Returns the path of one of the model's files, which it downloads if the cache lacks it."""
    # The cache's layout is documented. Asking the hub's client for the path would load 11 MB of code that then stays.
    cached = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION, filename)
    if cached.is_file():
        return str(cached)
    return huggingface_hub.hf_hub_download(REPOSITORY, filename, revision=REVISION, token=False)
