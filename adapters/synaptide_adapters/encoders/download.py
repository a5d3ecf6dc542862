"""The files of the default model. The hub is asked only the first time, and shows a progress bar."""

from huggingface_hub import hf_hub_download, try_to_load_from_cache

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""Pinned, so that cached vectors and fitted weights go on meaning the same."""
TOKENIZER, WEIGHTS = FILES = "tokenizer.json", "onnx/model_quantized.onnx"


def fetch(filename: str) -> str:
    """Returns the path of one of the model's files, which it downloads if the cache lacks it."""
    cached = try_to_load_from_cache(REPOSITORY, filename, revision=REVISION)
    if isinstance(cached, str):
        return cached
    return hf_hub_download(REPOSITORY, filename, revision=REVISION, token=False)
