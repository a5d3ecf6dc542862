"""The shapes of array that search works in. Most have one place for each slot of the view."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Slots = NDArray[np.intp]
Mask = NDArray[np.bool_]

_MANY = 2000
T = TypeVar("T", bound=np.generic)


def with_room(array: NDArray[T], length: int, fill: float = 0) -> NDArray[T]:
    """`array`, or a longer copy of it if it is shorter than `length`. Doubling keeps appends cheap."""
    if length <= len(array):
        return array
    longer = np.zeros((max(length, 2 * len(array)), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    if fill:
        longer[len(array) :] = fill
    return longer


def highest(values: Floats, count: int) -> Slots:
    """The positions of the `count` highest values, highest first. Among equals the earlier position wins."""
    # Partitioning is slow where most values are equal, as the zeros of all that does not match are.
    if len(values) > _MANY and len(zeros := np.flatnonzero(values == 0)) > max(count, len(values) // 2):
        kept = np.concatenate([np.flatnonzero(values > 0), zeros[:count]])
        return kept[highest(values[kept], count)]
    if len(values) > count:
        positions = np.flatnonzero(values >= np.partition(values, -count)[-count])
    else:
        positions = np.arange(len(values))
    return positions[np.argsort(-values[positions], kind="stable")[:count]]
