"""A dictionary that shows changes on top of another one, and leaves that one as it is."""

import copy
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any, TypeVar, cast

K = TypeVar("K")
V = TypeVar("V")
_REMOVED: Any = object()


class LayeredDict(MutableMapping[K, V]):
    """Reads fall through to the dictionary below, so later changes to it show too. Writes stay in this layer.

    To change a set, list or dictionary that is a value, get it with `setdefault`, which copies it into this layer.
    """

    def __init__(self, below: Mapping[K, V]) -> None:
        self._below = below
        self._own: dict[K, V] = {}

    def get(self, key: K, default: Any = None) -> Any:
        if key not in self._own:
            return self._below.get(key, default)
        value = self._own[key]
        return default if value is _REMOVED else value

    def setdefault(self, key: K, default: Any = None) -> Any:
        if self._own.get(key, _REMOVED) is _REMOVED:
            self._own[key] = copy.copy(self.get(key, default))
        return self._own[key]

    def __getitem__(self, key: K) -> V:
        value = self._own[key] if key in self._own else self._below[key]
        if value is _REMOVED:
            raise KeyError(key)
        return value

    def __contains__(self, key: object) -> bool:
        if key in self._own:
            return self._own[key] is not _REMOVED
        return key in self._below

    def __setitem__(self, key: K, value: V) -> None:
        self._own[key] = value

    def __delitem__(self, key: K) -> None:
        if key not in self:
            raise KeyError(key)
        self._own[key] = _REMOVED

    def __iter__(self) -> Iterator[K]:
        yield from (key for key in self._below if key not in self._own)
        yield from (key for key, value in self._own.items() if value is not _REMOVED)

    def __len__(self) -> int:
        added = sum((value is not _REMOVED) - (key in self._below) for key, value in self._own.items())
        return len(self._below) + added

    def __bool__(self) -> bool:
        return any(True for _ in self)


def layer_over(below: Mapping[K, V]) -> dict[K, V]:
    """Returns a new layer, typed as the dictionary that it stands in for."""
    return cast(dict[K, V], LayeredDict(below))
