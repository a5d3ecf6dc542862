"""The signals by which files and symbols are ranked. Each is named for its stage first, and lies from 0 to about 1."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from synaptide.index.arrays import Floats, Slots, highest
from synaptide.index.postings import inverse_frequency
from synaptide.index.roles import PRODUCT, ROLES
from synaptide.index.terms import analyse, terms
from synaptide.search.code.evidence import Evidence, scaled
from synaptide.search.code.past import Past
from synaptide.search.stages.matching import VECTOR_POINTS
from synaptide_adapters.extractors.outline import CALLABLE, CLASS, FILE
from synaptide_schema.rows import Item, Node
from synaptide_schema.symbols import symbol_props

Signals = dict[str, Floats]

_CANDIDATES = 200
_LONG_SYMBOL = 200


def _dense(shares: Mapping[int, float], size: int) -> Floats:
    values = np.zeros(size, np.float32)
    values[list(shares)] = list(shares.values())
    return values


def _earlier(evidence: Evidence, stage: str) -> Floats:
    return (
        evidence.ranking.parts[stage] * evidence.is_ranked
        if stage in evidence.ranking.parts
        else evidence.ranking.zeros()
    )


def file_signals(evidence: Evidence, past: Past) -> Signals:
    e, report, count = evidence, evidence.report, evidence.file_count
    written: dict[int, float] = {}
    for codes in map(e.files_named, report.paths):
        written |= {code: max(1 / len(codes), written.get(code, 0)) for code in codes}
    tested = np.zeros(count, np.float32)
    for slot, fit in e.matching_tests.items():
        codes = e.paths.tested_by(int(e.files[slot]))
        tested[codes] += fit / max(len(codes), 1) ** 0.5
    roles = {role: (e.paths.roles == place).astype(np.float32) for place, role in enumerate(ROLES) if role != PRODUCT}
    return {
        "fitted.words": scaled(e.best_in_files(_earlier(e, "words"))),
        **file_meaning(e),
        "fitted.title": e.best_in_files(e.title.symbols),
        "fitted.text": e.best_in_files(e.whole.symbols),
        "file_words.title": e.title.files,
        "file_words.text": e.whole.files,
        "file_words.path_in_title": scaled(_path_words(e, e.paths.in_path, report.title_terms)),
        "file_words.path_in_text": scaled(_path_words(e, e.paths.in_path, e.terms)),
        "file_words.name_in_title": _name_share(e, report.title_terms),
        "file_words.name_in_text": _name_share(e, e.terms),
        "file_size.length": scaled(np.log1p(e.file_lengths)),
        "report.path": _dense(written, count),
        "report.frame": _dense(e.traced[0], count),
        "report.name_in_title": np.minimum(e.summed_in_files(e.named_in_title), 1),
        "report.word_in_title": np.minimum(e.summed_in_files(e.word_in_title), 1),
        "report.name": np.log1p(e.summed_in_files(e.named)),
        "report.quotation": e.best_in_files(_dense(e.quoted, e.ranking.size)),
        "calls.from_named": np.log1p(e.summed_in_files(e.used_by_named)),
        "calls.from_tests": np.log1p(e.summed_in_files(e.used_by_tests)),
        "calls.named_by_tests": np.log1p(tested),
        "history.messages": past.messages,
        "history.alike": past.files_of_alike,
        "history.recent": past.recent,
        "history.changes": past.changes,
        **{f"roles.{role}": has_it for role, has_it in roles.items()},
        **{
            f"roles.{role}_asked_for": roles[role] * (role in report.asks_for) for role in ("test", "document", "aside")
        },
    }


def file_meaning(evidence: Evidence) -> Signals:
    return {"fitted.vectors": evidence.best_in_files(_earlier(evidence, "vectors")) / np.float32(VECTOR_POINTS)}


def _path_words(evidence: Evidence, holders: Mapping[str, list[int]], said: Mapping[str, float]) -> Floats:
    points, files = np.zeros(evidence.file_count, np.float32), int(evidence.has_file.sum())
    for term in said.keys() & holders.keys():
        points[holders[term]] += said[term] * inverse_frequency(int(evidence.has_file[holders[term]].sum()), files)
    return points * evidence.has_file


def _name_share(evidence: Evidence, said: Mapping[str, float]) -> Floats:
    held = np.zeros(evidence.file_count, np.float32)
    for term in said.keys() & evidence.paths.in_name.keys():
        held[evidence.paths.in_name[term]] += 1
    share: Floats = (held / np.maximum(evidence.paths.name_sizes, 1)).astype(np.float32)
    return share


class _Traits(NamedTuple):
    name: frozenset[str]
    owner: str
    owner_terms: frozenset[str]
    type: str
    length: float


@lru_cache(maxsize=1 << 14)
def _traits(item: Item) -> _Traits:
    props = symbol_props(item) if isinstance(item, Node) else None
    owner = props.qualified.rpartition(".")[0].rpartition(".")[2] if props else ""
    guessed = FILE if isinstance(item, Node) and item.is_file else "function" if item.label.endswith(")") else ""
    lines = props.end - props.start + 1 if props and props.type in CALLABLE else 0
    length = math.log1p(min(lines, _LONG_SYMBOL)) / math.log1p(_LONG_SYMBOL)
    names = frozenset(terms(item.label)), analyse(owner).plain, frozenset(terms(owner))
    return _Traits(*names, props.type if props else guessed, length)


def first_guess(evidence: Evidence, file_scores: Floats) -> Floats:
    """A quick score for every slot, by which the candidates are chosen."""
    e = evidence
    guess: Floats = 2 * (e.title.symbols + e.whole.symbols + scaled(_earlier(e, "words"))) + _earlier(e, "vectors") / 2
    guess += np.append(file_scores, np.float32(0))[e.files]
    for shares in (e.named, e.named_in_title, e.traced[1], e.quoted, dict.fromkeys(e.ranking.named, 10.0)):
        guess[list(shares)] += 2 * np.fromiter(shares.values(), np.float32)
    return guess


def candidates(evidence: Evidence, guess: Floats) -> Slots:
    return evidence.slots[highest(guess[evidence.slots], _CANDIDATES)]


def symbol_signals(evidence: Evidence, past: Past, slots: Slots, file_scores: Floats) -> Signals:
    e, report, chosen = evidence, evidence.report, slots.tolist()
    traits = [_traits(e.index.item(slot)) for slot in chosen]
    title, text = report.title_terms.keys(), report.all_terms.keys()

    def of(shares: Mapping[int, float]) -> Floats:
        return np.array([shares.get(slot, 0) for slot in chosen], np.float32)

    own = {
        "fitted.name_in_title": [len(t.name & title) / max(len(t.name), 1) for t in traits],
        "fitted.name_in_text": [len(t.name & text) / max(len(t.name), 1) for t in traits],
        "fitted.owner_in_title": [len(t.owner_terms & title) / max(len(t.owner_terms), 1) for t in traits],
        "report.owner": [t.owner in report.names for t in traits],
        "roles.function": [t.type in CALLABLE for t in traits],
        "roles.class": [t.type == CLASS for t in traits],
        "roles.file": [t.type == FILE for t in traits],
        "roles.length": [t.length for t in traits],
    }
    return {
        "file": file_scores[e.files[slots]],
        "fitted.words": scaled(_earlier(e, "words"))[slots],
        "fitted.vectors": _earlier(e, "vectors")[slots] / np.float32(VECTOR_POINTS),
        "fitted.title": e.title.symbols[slots],
        "fitted.text": e.whole.symbols[slots],
        "roles.test": (e.is_test[slots] & ("test" not in report.asks_for)).astype(np.float32),
        "report.name_in_title": of(e.named_in_title),
        "report.word_in_title": of(e.word_in_title),
        "report.name": of(e.named),
        "report.frame": of(e.traced[1]),
        "report.quotation": of(e.quoted),
        "calls.from_named": np.log1p(of(e.used_by_named)),
        "calls.from_tests": np.log1p(of(e.used_by_tests)),
        "history.alike": past.symbols_of_alike[slots],
        "history.changes": past.symbol_changes[slots],
        **{name: np.array(values, np.float32) for name, values in own.items()},
    }
