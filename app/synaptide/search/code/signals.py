"""The signals by which files and symbols are ranked. Each is named for its group first, and lies from 0 to about 1."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from synaptide.index.arrays import Floats, Slots, highest
from synaptide.index.postings import inverse_frequency
from synaptide.index.roles import ASIDE, DOCUMENT, PRODUCT, ROLES, TEST
from synaptide.index.shapes import term_marks
from synaptide.search.code.copies import copies_among
from synaptide.search.code.evidence import Evidence, Shares, scaled
from synaptide.search.code.past import Past
from synaptide.search.stages.matching import VECTOR_POINTS
from synaptide_schema.entries import SymbolText

Signals = dict[str, Floats]
LEARNED = ("cues", "recent_use")

_LEADERS = 400
_HEAD_START = np.float32(0.125)
"""The product's symbols have this, or a great many tests would take all the leaders' places."""
_CANDIDATES = 250
_TRIED_FOR_TEXT = 40
_MORE_WITHOUT_TEXT = ("file_size.length", "cues.file", "recent_use.file")
_WITH_VECTORS = 0.8
"""Until this share of the product's symbols have their vectors, code is ranked by words."""


def _dense(shares: Mapping[int, float], size: int) -> Floats:
    values = np.zeros(size, np.float32)
    values[list(shares)] = list(shares.values())
    return values


class Fit:
    """How well each symbol fits the query on its own, by words and by meaning."""

    def __init__(self, evidence: Evidence) -> None:
        ranking, is_product = evidence.ranking, evidence.is_product
        with_vectors = np.count_nonzero(ranking.has_vector & is_product)
        self.has_vectors = bool(with_vectors > _WITH_VECTORS * np.count_nonzero(is_product))
        self.similarity, self.meaning, self.mix = ranking.zeros(), ranking.zeros(), evidence.by_words
        if self.has_vectors:
            self.similarity = ranking.parts["vectors"] * evidence.is_ranked / np.float32(VECTOR_POINTS)
            self.meaning = scaled(self.similarity, is_product)
            self.mix = (2 * evidence.by_words + self.meaning) / np.float32(3)
        promise = np.where(is_product, self.mix + _HEAD_START, self.mix)
        self.leaders: Slots = evidence.slots[highest(promise[evidence.slots], _LEADERS)]
        """The symbols that fit best, the best first. Only these are looked at closely."""


def signals_from_words(evidence: Evidence, past: Past) -> Signals:
    """Returns the signals of files that need no model."""
    e, report = evidence, evidence.report
    product, roles = e.is_product_file, {role: e.paths.roles == place for place, role in enumerate(ROLES)}
    del roles[PRODUCT]
    size = scaled(np.log1p(e.file_lengths), product)
    signals = {
        "file_words.text": scaled(e.words.bm25_of_files(e.terms), product),
        "file_words.mass": scaled(np.log1p(e.summed_in_files(np.square(np.square(e.by_words)))), product),
        "file_words.path_in_title": scaled(_path_words(e, report.title_terms), product),
        "file_words.path_in_text": scaled(_path_words(e, e.terms), product),
        "file_words.name_in_text": _name_share(e, e.terms),
        "file_size.length": size,
        "file_size.length_without_history": size * (not past.is_known),
        "file_size.depth": e.paths.depths,
        "report.path": _dense(_written_paths(e), e.file_count),
        "report.frame": _dense(e.traced[0], e.file_count),
        "report.subject": e.shared_by_files(e.subjects),
        "report.name_in_title": np.minimum(e.shared_by_files(e.named_in_title), 1),
        "report.name_apart": np.log1p(e.shared_by_files(e.named_apart)),
        "report.name": np.log1p(e.shared_by_files(e.named)),
        "report.compounds": e.words.rare_use(e.compounds, product),
        "report.quotation": np.minimum(e.shared_by_files(e.quoted), 1),
        "calls.from_best": np.log1p(e.shared_by_files(e.used_by_best)),
        "calls.named_by_tests": np.log1p(_tested_files(e)),
        "history.messages": past.messages,
        "history.alike": past.files_of_alike,
        "history.lately": past.lately,
        **{f"roles.{role}": has_it for role, has_it in roles.items()},
        **{f"roles.{role}_asked_for": roles[role] & (role in report.asks_for) for role in (TEST, DOCUMENT, ASIDE)},
    }
    return {name: values.astype(np.float32, copy=False) for name, values in signals.items()}


def signals_from_symbols(evidence: Evidence, fit: Fit) -> Signals:
    """Returns the signals that a file has from its best symbols."""
    e, leaders, product = evidence, fit.leaders, evidence.is_product_file
    shapes = e.index.shapes(leaders)
    symbol_counts = np.maximum(e.summed_in_files(np.ones(e.ranking.size, np.float32)), 1)

    def best(values: Floats) -> Floats:
        return e.best_in_files(values, leaders)

    return {
        "fitted.mix": best(fit.mix[leaders]),
        "fitted.title": best(e.title[leaders]),
        "fitted.text": best(e.whole[leaders]),
        "fitted.coverage": best(e.words.coverage(e.report.title_terms)[leaders]),
        "fitted.action": scaled(best(fit.mix[leaders] * shapes["action"]), product),
        "fitted.similarity": best(fit.similarity[leaders]),
        "fitted.meaning": best(fit.meaning[leaders]),
        "fitted.meaning_of_a_type": best(fit.meaning[leaders] * (shapes["is_class"] | shapes["is_file"])),
        "fitted.meaning_on_average": np.divide(e.summed_in_files(fit.similarity), symbol_counts),
        "roles.copy": copies_among(e, leaders[shapes["is_function"] & e.is_product[leaders]]),
    }


def signals_from_use(evidence: Evidence, past: Past) -> Signals:
    """Returns what was learned of each file. A history teaches much the same, so without one cues count for more."""
    nothing = np.zeros(evidence.file_count, np.float32)
    signals = {f"{stage}.file": evidence.ranking.learned_of_files.get(stage, nothing) for stage in LEARNED}
    return signals | {"cues.file_without_history": nothing if past.is_known else signals["cues.file"]}


def signals_without_text(evidence: Evidence, fit: Fit, signals: Signals) -> Signals:
    """Returns some signals once more where a snapshot has no source text. Its words say less, so these count more."""
    ids = (evidence.index.item(slot).id for slot in fit.leaders[:_TRIED_FOR_TEXT].tolist())
    has_text = any(evidence.ranking.view.get(SymbolText, id) for id in ids)
    return {f"{name}_without_text": signals[name] * np.float32(not has_text) for name in _MORE_WITHOUT_TEXT}


def _written_paths(evidence: Evidence) -> Shares:
    written: Shares = {}
    for codes in map(evidence.files_named, evidence.report.paths):
        written |= {code: max(1 / len(codes), written.get(code, 0)) for code in codes}
    return written


def _tested_files(evidence: Evidence) -> Floats:
    tested = np.zeros(evidence.file_count, np.float32)
    for slot, fit in evidence.matching_tests.items():
        codes = evidence.paths.tested_by(int(evidence.files[slot]))
        tested[codes] += fit / max(len(codes), 1) ** 0.5
    return tested


def _path_words(evidence: Evidence, said: Mapping[str, float]) -> Floats:
    points, files = np.zeros(evidence.file_count, np.float32), int(evidence.has_file.sum())
    for term in (term for term in said if term in evidence.paths.in_path):
        holders = np.array(evidence.paths.in_path[term])
        points[holders] += said[term] * inverse_frequency(int(evidence.has_file[holders].sum()), files)
    return points * evidence.has_file


def _name_share(evidence: Evidence, said: Mapping[str, float]) -> Floats:
    held = np.zeros(evidence.file_count, np.float32)
    for term in (term for term in said if term in evidence.paths.in_name):
        held[evidence.paths.in_name[term]] += 1
    share: Floats = (held / np.maximum(evidence.paths.name_sizes, 1)).astype(np.float32)
    return share


def first_guess(evidence: Evidence, fit: Fit, past: Past, file_scores: Floats) -> Floats:
    """A quick score for every slot, by which the candidates are chosen."""
    e = evidence
    guess: Floats = 6 * fit.mix + past.symbols_of_alike + np.append(file_scores, np.float32(0))[e.files]
    for shares in (e.named, e.subjects, e.traced[1], e.quoted, dict.fromkeys(e.ranking.named, 10.0)):
        guess[list(shares)] += 2 * np.fromiter(shares.values(), np.float32)
    return guess


def candidates(evidence: Evidence, guess: Floats) -> Slots:
    return evidence.slots[highest(guess[evidence.slots], _CANDIDATES)]


def symbol_signals(evidence: Evidence, fit: Fit, past: Past, slots: Slots) -> Signals:
    e, report, shapes = evidence, evidence.report, evidence.index.shapes(slots)
    mix = fit.mix[slots]

    def of(shares: Mapping[int, float]) -> Floats:
        return _dense(shares, e.ranking.size)[slots]

    signals = {
        "fitted.mix": mix,
        "fitted.behind_in_file": e.best_in_files(mix, slots)[e.files[slots]] - mix,
        "fitted.title": e.title[slots],
        "fitted.text": e.whole[slots],
        "fitted.action": e.whole[slots] * shapes["action"],
        "fitted.meaning": fit.meaning[slots],
        "fitted.name_in_title": _share_said(shapes["name"], report.title_terms),
        "fitted.name_in_text": _share_said(shapes["name"], report.all_terms),
        "fitted.owner_in_title": _share_said(shapes["owner"], report.title_terms),
        "report.subject": of(e.subjects),
        "report.name_in_title": of(e.named_in_title),
        "report.name_apart": of(e.named_apart),
        "report.name": of(e.named),
        "report.frame": of(e.traced[1]),
        "report.quotation": of(e.quoted),
        "calls.from_named": np.log1p(of(e.used_by_named)),
        "calls.from_best": np.log1p(of(e.used_by_best)),
        "history.alike": past.symbols_of_alike[slots],
        "roles.test": e.is_test[slots] & ("test" not in report.asks_for),
        "roles.function": shapes["is_function"],
        "roles.class": shapes["is_class"],
        "roles.file": shapes["is_file"],
        "roles.namesake_of_file": shapes["is_namesake_of_file"],
        "roles.length": shapes["length"],
        "roles.comment": shapes["comment"],
    }
    return {name: values.astype(np.float32, copy=False) for name, values in signals.items()}


def _share_said(marks: NDArray[np.uint32], said: Iterable[str]) -> Floats:
    """Returns for each row of a name's terms the share that the query has."""
    known = np.array([0, *sorted(term_marks(said))], np.uint32)
    is_said = (known[np.searchsorted(known, marks, side="right") - 1] == marks) & (marks > 0)
    share: Floats = is_said.sum(axis=1) / np.maximum((marks > 0).sum(axis=1), 1)
    return share
