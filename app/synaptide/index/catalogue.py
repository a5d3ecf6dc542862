"""What search filters and groups by, as arrays with one place for each slot."""

import copy
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from synaptide.core.view import scope_of
from synaptide.index.arrays import Mask, with_room
from synaptide.index.dates import tells_time
from synaptide.index.embedded_text import is_found_by_words
from synaptide.index.shapes import SHAPE, Shapes
from synaptide_schema.rows import Fact, Item

NONE = -1
_ARRAYS = (
    "live",
    "shapes",
    "by_words",
    "is_fact",
    "asks",
    "tells_time",
    "at",
    "valid_until",
    "current_from",
    "current_until",
)
_COLUMNS = "scopes", "kinds", "files", "episodes", "authors"
Key = TypeVar("Key", bound=Hashable)


class Column(Generic[Key]):
    """A value for each slot, kept as a small number. Slots without one have NONE."""

    def __init__(self) -> None:
        self.codes = np.zeros(0, np.intp)
        self.values: list[Key] = []
        self._numbers: dict[Key, int] = {}

    def grow(self, size: int) -> None:
        self.codes = with_room(self.codes, size, NONE)

    def put(self, slot: int, value: Key) -> int:
        code = self._numbers.setdefault(value, len(self.values))
        if code == len(self.values):
            self.values.append(value)
        self.codes[slot] = code
        return code

    def drop(self, slot: int) -> None:
        self.codes[slot] = NONE

    def copy(self) -> "Column[Key]":
        column = Column[Key]()
        column.codes, column.values, column._numbers = self.codes.copy(), list(self.values), dict(self._numbers)
        return column

    def among(self, values: Iterable[Key], size: int) -> Mask:
        wanted = np.zeros(len(self.values) + 1, np.bool_)
        wanted[[self._numbers[value] for value in values if value in self._numbers]] = True
        return wanted[self.codes[:size]]


class Catalogue:
    def __init__(self) -> None:
        self.size = 0
        self.facts = 0
        self.scopes = Column[str]()
        self.kinds = Column[str]()
        self.files = Column[tuple[str, str]]()
        self.episodes = Column[tuple[str | None, str]]()
        self.authors = Column[str]()
        self.author_counts = Counter[str]()
        self.live: Mask = np.zeros(0, np.bool_)
        self.is_fact, self.asks, self.tells_time = self.live, self.live, self.live
        self.shapes: Shapes = np.zeros(0, SHAPE)
        self.by_words = self.live
        """The items that never get a vector."""
        self.at = self.valid_until = self.current_from = self.current_until = np.zeros(0)
        self.before = self.after = np.zeros(0, np.intp)
        """The neighbouring facts of the same episode."""
        self._turns: dict[int, list[tuple[float, int, int]]] = {}

    def copy_for_nodes(self) -> "Catalogue":
        """Returns a copy in which nodes can be added and removed. What it knows of facts stays shared."""
        catalogue = copy.copy(self)
        for name in (*_ARRAYS, "before", "after", *_COLUMNS):
            setattr(catalogue, name, getattr(self, name).copy())
        return catalogue

    def add(self, slot: int, item: Item) -> None:
        if slot >= len(self.live):
            self._grow(slot + 1)
        self.size = max(self.size, slot + 1)
        self.live[slot], self.by_words[slot] = True, is_found_by_words(item)
        self.shapes["is_known"][slot] = False
        self.kinds.put(slot, item.kind.casefold())
        self.scopes.put(slot, scope := scope_of(item))
        if not isinstance(item, Fact):
            if item.file:
                self.files.put(slot, (scope, item.file))
            return
        self.facts += 1
        self.is_fact[slot], self.at[slot] = True, item.at
        self.valid_until[slot] = math.inf if item.valid_until is None else item.valid_until
        self.current_from[slot], self.current_until[slot] = item.current_from, item.current_until
        self.asks[slot], self.tells_time[slot] = "?" in item.text, tells_time(item.text)
        if item.author:
            self.authors.put(slot, item.author)
            self.author_counts[item.author] += 1
        if item.episode:
            turns = self._turns.setdefault(self.episodes.put(slot, (item.project, item.episode)), [])
            place = bisect_left(turns, turn := (item.at, item.sequence, slot))
            turns.insert(place, turn)
            self._join(turns, place)
            self._join(turns, place + 1)

    def remove(self, slot: int, item: Item) -> None:
        if isinstance(item, Fact):
            self.facts -= 1
            if item.author:
                self.author_counts[item.author] -= 1
                if not self.author_counts[item.author]:
                    del self.author_counts[item.author]
            if item.episode:
                turns = self._turns[int(self.episodes.codes[slot])]
                place = bisect_left(turns, (item.at, item.sequence, slot))
                del turns[place]
                self._join(turns, place)
                self.before[slot] = self.after[slot] = NONE
        self.live[slot] = self.is_fact[slot] = self.asks[slot] = self.tells_time[slot] = False
        for name in _COLUMNS:
            getattr(self, name).drop(slot)

    def _join(self, turns: list[tuple[float, int, int]], place: int) -> None:
        """Makes the turn at `place` and the one before it neighbours."""
        earlier = turns[place - 1][-1] if place > 0 else NONE
        later = turns[place][-1] if place < len(turns) else NONE
        if earlier != NONE:
            self.after[earlier] = later
        if later != NONE:
            self.before[later] = earlier

    def _grow(self, size: int) -> None:
        for name in _ARRAYS:
            array: NDArray[np.generic] = getattr(self, name)
            setattr(self, name, with_room(array, size))
        self.before, self.after = with_room(self.before, size, NONE), with_room(self.after, size, NONE)
        for name in _COLUMNS:
            getattr(self, name).grow(size)
