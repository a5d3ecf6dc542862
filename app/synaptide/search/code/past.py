"""What the commits that are like a query say of where its work will fall."""

from typing import NamedTuple

import numpy as np

from synaptide.history.index import History, HistoryIndex
from synaptide.index.arrays import Floats, highest
from synaptide.index.postings import inverse_frequency, saturated
from synaptide.search.code.evidence import LENGTH_PENALTY, Evidence, scaled
from synaptide_schema.times import DAY

_ALIKE = 30
_HALF_LIFE = 90 * DAY
_MOST_TERMS = 40


class Past(NamedTuple):
    messages: Floats
    """BM25 of the title in all the messages of each file's commits."""
    files_of_alike: Floats
    recent: Floats
    changes: Floats
    symbols_of_alike: Floats
    symbol_changes: Floats


def sources_in(evidence: Evidence) -> set[str]:
    scopes = evidence.index.catalogue.scopes
    return {scopes.values[code] for code in np.flatnonzero(np.bincount(scopes.codes[evidence.slots]))}


def past_of(evidence: Evidence, until: float) -> Past:
    """Only commits before `until` count."""
    view, sizes = evidence.ranking.view, [evidence.file_count] * 4 + [evidence.ranking.size] * 2
    past = Past(*(np.zeros(size, np.float32) for size in sizes))
    asked = sources_in(evidence)
    for source, history in view.index(HistoryIndex).sources.items():
        if history.commits and source in asked:
            _add(past, evidence, history, until)
    return Past(
        *(scaled(each * evidence.has_file) for each in past[:4]), *(scaled(e * evidence.is_ranked) for e in past[4:])
    )


def _add(past: Past, evidence: Evidence, history: History, until: float) -> None:
    postings, (files, symbols), times = history.postings, history.ties(evidence.ranking.view), history.times
    is_known, codes = times < until, evidence.files[files.nodes]
    if not is_known.any():
        return

    def by_file(of_commits: Floats) -> Floats:
        return np.bincount(codes, of_commits[files.commits] * files.shares, evidence.file_count).astype(np.float32)

    def by_symbol(of_commits: Floats) -> Floats:
        return np.bincount(symbols.nodes, of_commits[symbols.commits] * symbols.shares, evidence.ranking.size).astype(
            np.float32
        )

    lengths = by_file(postings.lengths[: len(times)] * is_known)
    with_history = int(np.count_nonzero(lengths))
    relative, fit = lengths * np.float32(with_history / max(float(lengths.sum()), 1)), np.zeros(len(times), np.float32)
    for term, said in list(evidence.terms.items())[:_MOST_TERMS]:
        places, counts = postings.counts(term)
        own = np.zeros(len(times), np.float32)
        own[places] = counts * is_known[places]
        in_title = term in evidence.report.title_terms
        strengths = saturated(own[places], postings.lengths[places] / np.float32(postings.mean_length), LENGTH_PENALTY)
        fit[places] += strengths * np.float32(postings.weight(term) * (said / 2 + in_title))
        if in_title and len(places):
            said_of = by_file(own)
            rarity = inverse_frequency(int(np.count_nonzero(said_of)), with_history)
            past.messages[:] += saturated(said_of, relative, LENGTH_PENALTY) * np.float32(rarity)
    alike, best = np.zeros(len(times), np.float32), highest(fit, _ALIKE)
    alike[best] = scaled(fit)[best] ** 3
    past.files_of_alike[:] += np.sqrt(by_file(alike))
    past.symbols_of_alike[:] += np.sqrt(by_symbol(alike))
    age = np.maximum(times[is_known].max() - times, 0)
    past.recent[:] += np.log1p(by_file((0.5 ** (age / _HALF_LIFE) * is_known).astype(np.float32)))
    past.changes[:] += np.log1p(by_file(is_known.astype(np.float32)))
    past.symbol_changes[:] += np.log1p(by_symbol(is_known.astype(np.float32)))
