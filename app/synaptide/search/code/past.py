"""What a source's commits say of where a query's work will fall."""

from typing import NamedTuple

import numpy as np

from synaptide.history.index import History, HistoryIndex, Ties
from synaptide.index.arrays import Floats, highest
from synaptide.index.postings import saturated
from synaptide.search.code.evidence import Evidence, scaled
from synaptide.search.code.words import LENGTH_PENALTY, inverse_frequencies
from synaptide_schema.times import DAY

_ALIKE = 30
_MOST_TERMS = 40
_MOST_TITLE_TERMS = 12
_FORTNIGHT, _YEAR = 14 * DAY, 365 * DAY


class Past(NamedTuple):
    messages: Floats
    """BM25 of the title in all the messages of each file's commits."""
    files_of_alike: Floats
    files_with_tests: Floats
    """The files that were changed together with the tests that match."""
    lately: Floats
    this_year: Floats
    changes: Floats
    symbols_of_alike: Floats
    symbols_with_tests: Floats


_OF_FILES = 6


def past_of(evidence: Evidence) -> Past:
    sizes = [evidence.file_count] * _OF_FILES + [evidence.ranking.size] * (len(Past._fields) - _OF_FILES)
    past = Past(*(np.zeros(size, np.float32) for size in sizes))
    histories = evidence.ranking.view.index(HistoryIndex).sources if evidence.ranking.is_on["history"] else {}
    scopes = evidence.index.catalogue.scopes
    for source, history in histories.items():
        if history.commits and (scopes.among([source], evidence.ranking.size) & evidence.is_ranked).any():
            _add(past, evidence, history)
    if not past.changes.any():
        return past
    of_files = (scaled(each * evidence.has_file, evidence.is_product_file) for each in past[:_OF_FILES])
    return Past(*of_files, *(scaled(each * evidence.is_ranked, evidence.is_product) for each in past[_OF_FILES:]))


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
        rarity = inverse_frequencies(np.array([np.count_nonzero(said)]), with_history)
        past.messages[:] += saturated(said, relative, LENGTH_PENALTY) * rarity

    with_tests = _touching(evidence, symbols, len(times))
    past.files_with_tests[:] += np.sqrt(by_file(with_tests))
    past.symbols_with_tests[:] += np.sqrt(by_symbol(with_tests))
    age = (times[-1] - times).astype(np.float32)
    past.lately[:] += np.log1p(by_file(np.exp2(-age / _FORTNIGHT)))
    past.this_year[:] += np.log1p(by_file(np.exp2(-age / _YEAR)))
    past.changes[:] += np.log1p(by_file(np.ones_like(age)))


def _touching(evidence: Evidence, symbols: Ties, commit_count: int) -> Floats:
    """Returns for each commit how much it changed the tests that match. A test that changes often says less."""
    seeds = evidence.ranking.zeros()
    seeds[list(evidence.matching_tests)] = list(evidence.matching_tests.values())
    ties = np.flatnonzero(seeds[symbols.nodes])
    nodes = symbols.nodes[ties]
    shares = seeds[nodes] * symbols.shares[ties] / (np.bincount(nodes)[nodes] + 1) ** 0.75
    return np.bincount(symbols.commits[ties], shares, commit_count).astype(np.float32)
