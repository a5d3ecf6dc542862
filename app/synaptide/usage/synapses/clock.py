"""The time by which learning fades. It stops when nothing is used, so a holiday does not empty the brain."""

from bisect import bisect_right
from collections.abc import Iterable

from synaptide_schema.times import DAY

LONGEST_PAUSE_DAYS = 14
SPELLS = 1_000

Spell = tuple[int, int]


class Clock:
    """Runs during spells of activity. A spell goes from a day with use until a fortnight passes without any."""

    def __init__(self, spells: Iterable[Spell] = ()) -> None:
        self.spells: list[Spell] = []
        for first, last in sorted(spells):
            if self.spells and first <= self.spells[-1][1]:
                self.spells[-1] = self.spells[-1][0], max(last, self.spells[-1][1])
            else:
                self.spells.append((first, last))
        del self.spells[:-SPELLS]
        self._starts = [first for first, _ in self.spells]
        self._days_before = [0]
        for first, last in self.spells:
            self._days_before.append(self._days_before[-1] + last - first)

    def with_activity(self, moments: Iterable[float]) -> "Clock":
        days = {int(moment // DAY) for moment in moments}
        return Clock([*self.spells, *((day, day + LONGEST_PAUSE_DAYS) for day in days)])

    def reading(self, moment: float) -> float:
        """The days of activity before this moment."""
        day = moment / DAY
        spell = bisect_right(self._starts, day) - 1
        if spell < 0:
            return 0.0
        first, last = self.spells[spell]
        return self._days_before[spell] + (day if day < last else last) - first
