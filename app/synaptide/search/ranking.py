"""One search in progress: what the stages read, and the points that they award."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from synaptide.core.view import View
from synaptide.index.arrays import Floats, Mask, Slots, highest
from synaptide.index.catalogue import NONE
from synaptide.index.query import Query
from synaptide.index.reports import Report
from synaptide.index.search_index import SearchIndex
from synaptide_schema.api.finding import Question
from synaptide_schema.entries import Use
from synaptide_schema.settings import BrainSettings


@dataclass
class Ranking:
    """A hit's score is the sum of the points that the stages gave it.

    Points behave like log-odds: one more makes a hit about e times as likely to be what was wanted. A text that has all
    of the query's words and means much the same gets about 10.
    """

    view: View
    index: SearchIndex
    request: Question
    by_file: bool
    """Whether the hits will be files."""
    settings: BrainSettings
    query: Query
    allowed: Mask
    """What the filters let through. Nothing else gets points, lends points or becomes a hit."""
    is_on: Mapping[str, bool]
    report: Report
    before: Use | None = None
    """When a past cue is asked again: only what was used before this is known."""
    parts: dict[str, Floats] = field(default_factory=dict)
    lenders: dict[str, Mapping[int, int] | Slots] = field(default_factory=dict)
    """For each stage that spreads, the slot that each slot's points came from."""
    matches: dict[str, tuple[Slots, Floats]] = field(default_factory=dict)
    """For each of the query's terms, the slots that hold it or a synonym, and how strongly."""

    def __post_init__(self) -> None:
        self.size = len(self.allowed)
        self.scores: Floats = self.zeros()
        self.found: Mask = np.zeros(self.size, np.bool_)
        """What has a reason to be a hit. A prior, such as length, is no such reason."""
        self.coverage: Floats = self.zeros()
        """The share of the query's terms, by weight, that each slot holds itself."""
        self.similarity: Floats = self.zeros()
        self.has_vector: Mask = np.zeros(self.size, np.bool_)
        self.answered_by_hint = False
        """The query asks only for what someone said, or what happened in a period, and there is such a thing."""
        self.is_about_the_code = False
        """The query is a report on this code, although no one text holds much of it."""
        self.learned_of_files: dict[str, Floats] = {}
        """For each stage that reads past use, its evidence for each file, by the file's code."""
        self.learned_of_symbols: dict[str, Floats] = {}
        """The points that each of those stages gave to symbols that were used themselves."""
        self.gathered: object = None
        """What the stage `fitted` has worked out ahead of its turn."""
        self.is_fitted: Mask = np.zeros(self.size, np.bool_)
        """The code that the stage `fitted` has put in order."""
        self.file_scores: Floats = np.zeros(0, np.float32)
        """The score that the stage `fitted` gave each file, by its code. A file that it left out has minus infinity."""
        self.named: set[int] = set()
        """What the query names exactly."""

    def zeros(self) -> Floats:
        return np.zeros(self.size, np.float32)

    def award(
        self, stage: str, points: Floats, *, finds: bool = False, lenders: Mapping[int, int] | Slots | None = None
    ) -> None:
        """Adds points to every slot. With `finds`, a slot that gains may become a hit for that reason alone."""
        points = points * self.allowed
        self.scores += points
        self.parts[stage] = self.parts[stage] + points if stage in self.parts else points
        if finds:
            self.found |= points > 0
        if lenders is not None:
            self.lenders[stage] = lenders

    def award_some(
        self, stage: str, points: Mapping[int, float], *, finds: bool = False, lenders: Mapping[int, int] | None = None
    ) -> None:
        if points:
            dense = self.zeros()
            dense[list(points)] = list(points.values())
            self.award(stage, dense, finds=finds, lenders=lenders)

    def best(self, count: int) -> Slots:
        """The slots of the best hits so far, best first."""
        slots = np.flatnonzero(self.found)
        return slots[highest(self.scores[slots], count)]

    def best_of_each_file(self, limit: int) -> Slots:
        column = self.index.catalogue.files
        slots = np.flatnonzero(self.found & (column.codes[: self.size] != NONE))
        codes, scores = column.codes[slots], self.scores[slots]
        peaks = np.full(len(column.values), -np.inf, np.float32)
        np.maximum.at(peaks, codes, scores)
        leaders = slots[scores == peaks[codes]]
        leaders = leaders[np.unique(column.codes[leaders], return_index=True)[1]]
        best: Slots = leaders[highest(self.scores[leaders], limit)]
        return best
