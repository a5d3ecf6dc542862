"""Loads the model that a setting names, once. Runtimes are imported here, and only when asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from synaptide_schema.errors import Unavailable
from synaptide_schema.settings import DEFAULT_MODEL

if TYPE_CHECKING:
    from synaptide_adapters.encoders.base import Encoder, Reranker


@cache
def open_encoder(model: str) -> "Encoder":
    with _loading(model):
        if model == DEFAULT_MODEL:
            from synaptide_adapters.encoders.onnx import OnnxEncoder

            return OnnxEncoder()
        from synaptide_adapters.encoders.torch_models import TorchEncoder

        return TorchEncoder(model)


@cache
def open_reranker(model: str) -> "Reranker":
    with _loading(model):
        from synaptide_adapters.encoders.torch_models import TorchReranker

        return TorchReranker(model)


@contextmanager
def _loading(model: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise Unavailable(f"The model '{model}' needs {error.name}. Install the `models` extra.") from error
    except Exception as error:  # The hub, the runtime and torch share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise Unavailable(
            f"The model '{model}' could not be loaded: {cause} Check its name, and the network on first use."
        ) from error
