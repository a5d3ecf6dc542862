from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synaptide.index import counting
from synaptide.index.arrays import highest
from synaptide.index.counting import POSTING, Texts
from synaptide.index.postings import Postings
from synaptide.index.terms import terms

TERMS = "wxyz"
COUNTS = st.dictionaries(st.sampled_from(TERMS), st.sampled_from([0.25, 1, 3]))


def texts(counts_by_slot):
    packed = Texts()
    for slot, counts in counts_by_slot.items():
        packed.add(slot, counts.items())
    return packed


def strengths(postings, term):
    return dict(zip(*(part.tolist() for part in postings.matches(term)), strict=True))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.dictionaries(st.integers(0, 6), st.none() | COUNTS)))
def test_an_index_changed_step_by_step_equals_one_made_at_once(steps):
    changed, held = Postings(), {}
    for step in steps:
        leaving = {slot: held.pop(slot) for slot in step if slot in held}
        arriving = {slot: counts for slot, counts in step.items() if counts is not None}
        changed.prepare(texts(leaving), texts(arriving))()
        held |= arriving
    fresh = Postings()
    fresh.prepare(Texts(), texts(held))()
    for term in TERMS:
        assert strengths(changed, term) == strengths(fresh, term)
        assert strengths(changed, term).keys() == {slot for slot, counts in held.items() if term in counts}
    assert set(changed.holders("wx")) == {slot for slot, counts in held.items() if counts.keys() >= {"w", "x"}}


PIECES = [
    "getUser",
    "get_user",
    "C++",
    "i++",
    "C#",
    "x#y",
    "naïve",
    "—",
    "東京都",
    "the",
    " ",
    "\n",
    ".",
    "+",
    "9",
    "\ud800",
]
FIELDS = st.lists(st.tuples(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from([0.25, 1, 2])), max_size=4)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(FIELDS, max_size=5))
def test_texts_counted_together_have_the_terms_that_a_query_would(texts):
    counted, expected = Texts(), Counter()
    with patch.object(counting, "_WORDS_AT_ONCE", 6):
        for slot, fields in enumerate(texts):
            counted.add(slot, fields)
            for text, weight in fields:
                for term in terms(text):
                    expected[term, slot] += weight
    postings = {term: np.frombuffer(packed, POSTING).tolist() for term, packed in counted.by_term()}
    assert {(term, slot): count for term in postings for slot, count in postings[term]} == expected
    lengths = [sum(count for (_, holder), count in expected.items() if holder == slot) for slot in range(len(texts))]
    assert counted.lengths().tolist() == lengths


@pytest.mark.parametrize("matches", [0, 3, 50, 2400, 5000])
def test_the_highest_are_those_of_a_stable_sort_however_many_are_zero(matches):
    chance, values = np.random.default_rng(matches), np.zeros(5000, np.float32)
    values[chance.permutation(5000)[:matches]] = chance.integers(-2, 6, matches)
    for count in (1, 10, 2600):
        assert highest(values, count).tolist() == np.argsort(-values, kind="stable")[:count].tolist()
