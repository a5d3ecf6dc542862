"""What search needs of a model."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Reading(NamedTuple):
    """A query as a model read it."""

    vector: Floats
    tokens: Floats | None = None
    """One vector for each token, where `vector` is their mean. With them, words can be weighed without a second run."""
    offsets: Sequence[tuple[int, int]] = ()
    """Where each token starts and ends in the query."""


class Encoder(Hashable, Protocol):
    name: str
    """Differs whenever the vectors would."""
    window: int
    """How many tokens of a text the model reads."""
    is_symmetric: bool
    """Whether it is known to read a query as it does a stored text."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit vector for each stored text."""

    def read(self, query: str) -> Reading: ...


class Reranker(Protocol):
    def judge(self, query: str, texts: Sequence[str]) -> Floats:
        """The log-odds that each text answers the query."""


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Floats = (vectors / np.maximum(lengths, np.finfo(np.float32).tiny)).astype(np.float32, copy=False)
    return scaled
