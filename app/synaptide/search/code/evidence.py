"""What a query says of the code, worked out once for the signals of both files and symbols."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from synaptide.index.arrays import Floats, Mask, highest
from synaptide.index.catalogue import NONE
from synaptide.index.lexicon import SOURCE_TEXT_WEIGHT
from synaptide.index.postings import inverse_frequency, saturated
from synaptide.index.reports import Report, path_parts
from synaptide.index.roles import DATA, DOCUMENT, ROLES, TEST
from synaptide.index.terms import analyse, terms
from synaptide.search.ranking import Ranking
from synaptide_schema.entries import SymbolText
from synaptide_schema.rows import Edge

Shares = dict[int, float]
"""A number for each of a few slots, or of a few files."""

LENGTH_PENALTY = 0.75
_MOST_TERMS = 100
_MOST_BEARERS = 60
_MOST_HOLDERS = 60
_MOST_EDGES = 400
_OF_THE_TITLE = 0.5
_SEEDS = 15
_USES = ("calls", "uses", "inherits")


class Matches(NamedTuple):
    """BM25, scaled so that the best has 1."""

    symbols: Floats
    files: Floats


def scaled(values: Floats) -> Floats:
    best = values.max(initial=0)
    return values / best if best > 0 else values


class Evidence:
    def __init__(self, ranking: Ranking, report: Report) -> None:
        self.ranking, self.report, self.index = ranking, report, ranking.index
        self.paths = self.index.paths.level()
        self.file_count = len(self.paths.roles)
        self.files = self.index.catalogue.files.codes[: ranking.size]
        """Each slot's file."""
        roles = np.append(self.paths.roles, NONE)[self.files]
        self.is_test: Mask = roles == ROLES.index(TEST)
        is_prose = (roles == ROLES.index(DOCUMENT)) | (roles == ROLES.index(DATA))
        self.is_ranked: Mask = ranking.allowed & (self.files != NONE) & (report.is_long | ~is_prose)
        """A short question may well be answered by a document, and so leaves those where they are."""
        self.slots = np.flatnonzero(self.is_ranked)
        lengths = self.index.lexicon.postings.lengths[self.slots]
        self.file_lengths = np.bincount(self.files[self.slots], lengths, self.file_count).astype(np.float32)
        self.has_file: Mask = self.file_lengths > 0
        self.title, self.whole = self._matches()

    def _matches(self) -> tuple[Matches, Matches]:
        postings, report, files = self.index.lexicon.postings, self.report, int(self.has_file.sum())
        relative = self.file_lengths * np.float32(files / max(float(self.file_lengths.sum()), 1))
        title, whole = (Matches(self.ranking.zeros(), np.zeros(self.file_count, np.float32)) for _ in range(2))
        for term, said in self.terms.items():
            slots, counts = postings.counts(term)
            kept = self.is_ranked[slots]
            slots, counts = slots[kept], counts[kept] / np.float32(SOURCE_TEXT_WEIGHT)
            lengths = postings.lengths[slots] / np.float32(postings.mean_length)
            own = saturated(counts, lengths, LENGTH_PENALTY) * np.float32(
                inverse_frequency(len(slots), len(self.slots))
            )
            in_files = np.bincount(self.files[slots], counts, self.file_count).astype(np.float32)
            rarity = inverse_frequency(int(np.count_nonzero(in_files)), files)
            of_files = saturated(in_files, relative, LENGTH_PENALTY) * np.float32(rarity)
            for matches, weight in ((title, report.title_terms.get(term, 0)), (whole, said)):
                if weight:
                    matches.symbols[slots] += own * np.float32(weight)
                    matches.files[:] += of_files * np.float32(weight)
        return Matches(*map(scaled, title)), Matches(*map(scaled, whole))

    @cached_property
    def terms(self) -> dict[str, float]:
        """The title's, and the most telling of the rest."""
        postings, said = self.index.lexicon.postings, self.report.all_terms
        held = (term for term in said if postings.frequency(term))
        order = sorted(
            held, key=lambda term: (term not in self.report.title_terms, -said[term] * postings.weight(term))
        )
        return {term: said[term] for term in order[:_MOST_TERMS]}

    def best_in_files(self, values: Floats) -> Floats:
        best = np.zeros(self.file_count, np.float32)
        np.maximum.at(best, self.files[self.slots], values[self.slots])
        return best

    def summed_in_files(self, shares: Mapping[int, float]) -> Floats:
        summed = np.bincount(self.files[list(shares)], list(shares.values()), self.file_count)
        return summed.astype(np.float32)

    def _defining(self, names: Iterable[str]) -> Shares:
        """A name is shared among its bearers, or among those that spell it alike."""
        shares: Shares = {}
        for name in names:
            every = self.index.lexicon.bearers(name)
            bearers = [slot for slot in every if self.is_ranked[slot]] if len(every) <= 10 * _MOST_BEARERS else []
            spelling = self.report.names.get(name)
            bearers = [slot for slot in bearers if self.index.item(slot).label.strip(".()") == spelling] or bearers
            own = sum(not self.is_test[slot] for slot in bearers)
            if own <= _MOST_BEARERS:
                shares |= {slot: 1 / (len(bearers) if self.is_test[slot] else own) for slot in bearers}
        return shares

    @cached_property
    def named(self) -> Shares:
        return self._defining(self.report.names)

    @cached_property
    def named_in_title(self) -> Shares:
        return self._defining(self.report.title_names)

    @cached_property
    def word_in_title(self) -> Shares:
        return self._defining(self.report.title_words - self.report.title_names)

    def files_named(self, parts: tuple[str, ...]) -> list[int]:
        return [code for code in self.paths.named(parts) if self.has_file[code]]

    @cached_property
    def traced(self) -> tuple[Shares, Shares]:
        """The files and the symbols of the traceback. The innermost of this code's frames has 1, the next a half."""
        files: Shares = {}
        symbols: Shares = {}
        depth = 0
        for frame in self.report.frames:
            codes = self.files_named(path_parts(frame.path))
            depth += bool(codes)
            for code in codes:
                files.setdefault(code, 1 / depth / len(codes))
            bearers = self.index.lexicon.bearers(analyse(frame.name).plain) if frame.name and codes else ()
            for slot in (slot for slot in bearers if self.is_ranked[slot] and self.files[slot] in codes):
                symbols.setdefault(slot, 1 / depth)
        return files, symbols

    @cached_property
    def quoted(self) -> Shares:
        """The symbols whose code has words of an error message or a quotation, letter for letter."""
        shares, view = Counter[int](), self.ranking.view
        for phrase in self.report.phrases:
            held = self.index.lexicon.postings.holders(own) if len(own := set(terms(phrase))) > 1 else self.slots[:0]
            if len(held := held[self.is_ranked[held]]) <= _MOST_HOLDERS:
                texts = ((slot, view.get(SymbolText, self.index.item(slot).id)) for slot in held.tolist())
                found = [slot for slot, lines in texts if lines and phrase in lines.text]
                shares.update(dict.fromkeys(found, 1 / max(sum(not self.is_test[slot] for slot in found), 1)))
        return {slot: share / (1 + share) for slot, share in shares.items()}

    def points_to_code(self) -> bool:
        """Whether a report is about this code: it names or quotes some, or one symbol has much of its title."""
        if self.named or self.traced[0] or self.quoted:
            return True
        postings, held = self.index.lexicon.postings, self.ranking.zeros()
        for term in self.report.title_terms:
            held[postings.counts(term)[0]] += postings.weight(term)
        return bool(held[self.slots].max() > _OF_THE_TITLE * sum(map(postings.weight, self.report.title_terms)))

    def used_by(self, seeds: Mapping[int, float]) -> Shares:
        """One step along the calls of the best seeds. What very many use says little of any one."""
        shares: Shares = {}
        view = self.ranking.view
        for seed in sorted(seeds, key=lambda slot: (-seeds[slot], slot))[:_SEEDS]:
            around = view.at(Edge, id := self.index.item(seed).id)
            out = [e for e in around if e.start == id and e.relation in _USES] if len(around) <= _MOST_EDGES else []
            for edge in out:
                if self.is_ranked[slot := view.slots[edge.end]]:
                    spread = len(out) * len(view.at(Edge, edge.end))
                    shares[slot] = shares.get(slot, 0) + seeds[seed] * edge.trust * spread**-0.25
        return shares

    @cached_property
    def used_by_named(self) -> Shares:
        seeds = {slot: share / 2 for slot, share in self.named.items()} | self.word_in_title | self.named_in_title
        return self.used_by({slot: share for slot, share in seeds.items() if not self.is_test[slot]})

    @cached_property
    def matching_tests(self) -> Shares:
        fit = (self.title.symbols + self.whole.symbols) * self.is_test.astype(np.float32) / np.float32(2)
        return {slot: float(fit[slot]) ** 2 for slot in highest(fit, _SEEDS).tolist() if fit[slot]}

    @cached_property
    def used_by_tests(self) -> Shares:
        return self.used_by(self.matching_tests)
