"""What a query says of the code, worked out once for the signals of both files and symbols."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from synaptide.index.arrays import Floats, Mask, Slots, highest
from synaptide.index.catalogue import NONE
from synaptide.index.reports import path_parts
from synaptide.index.roles import DATA, DOCUMENT, PRODUCT, ROLES, TEST
from synaptide.index.terms import analyse, terms
from synaptide.search.code.words import Words
from synaptide.search.ranking import Ranking
from synaptide_schema.entries import SymbolText
from synaptide_schema.rows import Edge

Shares = dict[int, float]
"""A number for each of a few slots, or of a few files."""

_MOST_TERMS = 80
_MOST_COMPOUNDS = 30
_MOST_BEARERS = 60
_MOST_HOLDERS = 60
_MOST_EDGES = 400
_OF_THE_TITLE = 0.5
_SEEDS = 10
_USES = ("calls", "uses", "inherits", "implements")
_MOST_SCALED = np.float32(1.5)


def scaled(values: Floats, among: Mask) -> Floats:
    """Scales the values so that the best among these has 1. If none of them has a value, the best of all has."""
    best = (values * among).max(initial=0) or values.max(initial=0)
    return np.minimum(values / best, _MOST_SCALED) if best > 0 else values


class Evidence:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking, self.report, self.index = ranking, ranking.report, ranking.index
        self.paths = self.index.paths.level()
        self.file_count = len(self.paths.roles)
        self.files = self.index.catalogue.files.codes[: ranking.size]
        """Each slot's file."""
        roles = np.append(self.paths.roles, NONE)[self.files]
        is_prose = (roles == ROLES.index(DOCUMENT)) | (roles == ROLES.index(DATA))
        self.is_ranked: Mask = ranking.allowed & (self.files != NONE) & (self.report.is_long | ~is_prose)
        """A short question may well be answered by a document, and so leaves those where they are."""
        self.is_test: Mask = self.is_ranked & (roles == ROLES.index(TEST))
        self.is_product: Mask = self.is_ranked & (roles == ROLES.index(PRODUCT))
        self.slots = np.flatnonzero(self.is_ranked)
        self._files_of_slots = self.files[self.slots]
        self.file_lengths = self.summed_in_files(self.index.lexicon.postings.lengths)
        self.has_file: Mask = self.file_lengths > 0
        self.is_product_file: Mask = self.has_file & (self.paths.roles == ROLES.index(PRODUCT))

        self.terms = self._most_telling(self.report.all_terms, _MOST_TERMS)
        self.compounds = self._most_telling(self.report.compounds, _MOST_COMPOUNDS)
        every = list(self.terms | self.compounds)
        self.words = Words(self.index.lexicon.postings, every, self.is_ranked, self.files, self.file_lengths)
        self.title = self._fit_of_symbols(self.report.title_terms)
        is_all_title = self.terms == self.report.title_terms
        self.whole = self.title if is_all_title else self._fit_of_symbols(self.terms)
        self.by_words: Floats = (self.title + self.whole) / np.float32(2)

    def _most_telling(self, said: Mapping[str, float], most: int) -> dict[str, float]:
        """Returns those of the title, and the rarest of the rest."""
        postings, title = self.index.lexicon.postings, self.report.title_terms
        held = (term for term in said if postings.frequency(term))
        order = sorted(held, key=lambda term: (term not in title, -said[term] * postings.weight(term)))
        return {term: said[term] for term in order[:most]}

    def _fit_of_symbols(self, said: Mapping[str, float]) -> Floats:
        return scaled(self.words.bm25_of_symbols(said), self.is_product)

    def best_in_files(self, values: Floats, slots: Slots) -> Floats:
        """`values` are those of the slots."""
        best = np.zeros(self.file_count, np.float32)
        np.maximum.at(best, self.files[slots], values)
        return best

    def summed_in_files(self, values: Floats) -> Floats:
        """`values` has one for every slot."""
        return np.bincount(self._files_of_slots, values[self.slots], self.file_count).astype(np.float32)

    def shared_by_files(self, shares: Mapping[int, float]) -> Floats:
        return np.bincount(self.files[list(shares)], list(shares.values()), self.file_count).astype(np.float32)

    def _defining(self, names: Iterable[str]) -> Shares:
        """A name is shared among its bearers, or among those that spell it alike."""
        shares: Shares = {}
        for name in names:
            every = self.index.lexicon.bearers(name)
            bearers = [slot for slot in every if self.is_ranked[slot]] if len(every) <= 10 * _MOST_BEARERS else []
            if spelling := self.report.names.get(name):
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
    def named_apart(self) -> Shares:
        """What the title names in separate words, as "JSON object" names `JsonObject`."""
        return self._defining(self.report.title_pairs)

    @cached_property
    def subjects(self) -> Shares:
        """The types and modules that the query begins with."""
        for name in self.report.subjects:
            bearers = np.array(list(self._defining([name])), np.intp)
            types = bearers[self.index.shapes(bearers)["is_class"] & self.is_product[bearers]].tolist()
            if types:
                return dict.fromkeys(types, 1 / len(types))
        return {}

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
        seeds = {slot: share / 2 for slot, share in self.named.items()} | self.named_in_title
        return self.used_by({slot: share for slot, share in seeds.items() if not self.is_test[slot]})

    @cached_property
    def used_by_best(self) -> Shares:
        """A report speaks of an option or a public call, and the cause lies in the code behind it."""
        return self.used_by(self._leading(self.is_product))

    @cached_property
    def matching_tests(self) -> Shares:
        return self._leading(self.is_test)

    def _leading(self, among: Mask) -> Shares:
        """Returns the few of these slots that match best by words. The share falls steeply behind the first."""
        slots = np.flatnonzero(among & (self.by_words > 0))
        best = slots[highest(self.by_words[slots], _SEEDS)]
        shares = (self.by_words[best] / self.by_words[best[:1]].sum()) ** 4
        return dict(zip(best.tolist(), shares.tolist(), strict=True))
