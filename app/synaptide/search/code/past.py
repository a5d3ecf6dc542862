"""What a source's commits say of where a query's work will fall."""

from typing import NamedTuple

import numpy as np

from synaptide.history.index import History, HistoryIndex
from synaptide.index.arrays import Floats, highest
from synaptide.index.postings import inverse_frequency, saturated
from synaptide.search.code.evidence import Evidence, scaled
from synaptide.search.code.words import LENGTH_PENALTY
from synaptide_schema.times import DAY

_ALIKE = 30
_MOST_TERMS = 40
_MOST_TITLE_TERMS = 12
_HALF_LIFE = 14 * DAY


class Past(NamedTuple):
    messages: Floats
    """BM25 of the title in all the messages of each file's commits."""
    files_of_alike: Floats
    lately: Floats
    symbols_of_alike: Floats

    @property
    def is_known(self) -> bool:
        return bool(self.lately.any())


def past_of(evidence: Evidence) -> Past:
    messages, alike, lately = np.zeros((3, evidence.file_count), np.float32)
    past = Past(messages, alike, lately, evidence.ranking.zeros())
    histories = evidence.ranking.view.index(HistoryIndex).sources if evidence.ranking.is_on["history"] else {}
    scopes = evidence.index.catalogue.scopes
    for source, history in histories.items():
        if history.commits and (scopes.among([source], evidence.ranking.size) & evidence.is_ranked).any():
            _add(past, evidence, history)
    if not past.is_known:
        return past
    messages, alike, lately = (scaled(each * evidence.has_file, evidence.is_product_file) for each in past[:-1])
    return Past(messages, alike, lately, scaled(past.symbols_of_alike * evidence.is_ranked, evidence.is_product))


def _add(past: Past, evidence: Evidence, history: History) -> None:
    postings, (files, symbols), times = history.postings, history.ties(evidence.ranking.view), history.times
    codes = evidence.files[files.nodes]

    def by_file(of_commits: Floats) -> Floats:
        return np.bincount(codes, of_commits[files.commits] * files.shares, evidence.file_count).astype(np.float32)

    def by_symbol(of_commits: Floats) -> Floats:
        ties = np.flatnonzero(of_commits[symbols.commits])
        shares = of_commits[symbols.commits[ties]] * symbols.shares[ties]
        return np.bincount(symbols.nodes[ties], shares, evidence.ranking.size).astype(np.float32)

    title, counted = evidence.report.title_terms, evidence.report.all_terms
    terms = list(dict.fromkeys([*title, *evidence.terms]))[:_MOST_TERMS]
    places, commits, counts = postings.counts_of(terms)
    weights = np.array([postings.weight(term) * (counted.get(term, 1) / 2 + (term in title)) for term in terms])
    strengths = saturated(counts, postings.lengths[commits] / np.float32(postings.mean_length), LENGTH_PENALTY)
    fit = np.bincount(commits, strengths * weights[places], len(times)).astype(np.float32)
    alike, best = np.zeros(len(times), np.float32), highest(fit, _ALIKE)
    alike[best] = (fit[best] / max(fit.max(), 1e-6)) ** 3
    past.files_of_alike[:] += np.sqrt(by_file(alike))
    past.symbols_of_alike[:] += np.sqrt(by_symbol(alike))

    lengths = by_file(postings.lengths)
    with_history = int(np.count_nonzero(lengths))
    relative = lengths * np.float32(with_history / max(float(lengths.sum()), 1))
    for term in [term for term in terms if term in title and postings.frequency(term)][:_MOST_TITLE_TERMS]:
        own, (holders, held) = np.zeros(len(times), np.float32), postings.counts(term)
        own[holders] = held
        said = by_file(own)
        rarity = np.float32(inverse_frequency(int(np.count_nonzero(said)), with_history))
        past.messages[:] += saturated(said, relative, LENGTH_PENALTY) * rarity

    age = (times[-1] - times).astype(np.float32)
    past.lately[:] += np.log1p(by_file(np.exp2(-age / _HALF_LIFE)))
