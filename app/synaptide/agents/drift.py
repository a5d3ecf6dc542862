"""Whether the subject has changed."""

from synaptide.core.view import View
from synaptide.retrieval.index import SearchIndex
from synaptide.retrieval.pipeline import ENCODED_CHARS
from synaptide.retrieval.terms import terms

SAME_TOPIC = 0.55
SAME_WORDS = 0.3
"""Two short sentences on one subject often fall under the cosine above, so shared words also hold a topic together."""


def has_drifted(view: View, earlier: str, later: str) -> bool:
    before, after = set(terms(earlier[:ENCODED_CHARS])), set(terms(later[:ENCODED_CHARS]))
    if len(before & after) >= SAME_WORDS * min(len(before), len(after)):
        return False
    meanings = view.index(SearchIndex).meanings
    if not meanings.encoder:
        return True
    first, second = meanings.encoder.encode([earlier[:ENCODED_CHARS], later[:ENCODED_CHARS]])
    return bool(meanings.similarity(first @ second) < SAME_TOPIC)
