"""Whether the subject has changed."""

from synaptide.core.view import View
from synaptide.index.embeddings import ENCODED_CHARS
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import terms

SAME_TOPIC = 0.55
SAME_WORDS = 0.3
"""Two short sentences on one subject often fall under the cosine above, so shared words also hold a topic together."""


def has_drifted(view: View, earlier: str, later: str) -> bool:
    before, after = set(terms(earlier[:ENCODED_CHARS])), set(terms(later[:ENCODED_CHARS]))
    if len(before & after) >= SAME_WORDS * min(len(before), len(after)):
        return False
    embeddings = view.index(SearchIndex).embeddings
    if not embeddings.encoder:
        return True
    first, second = embeddings.encoder.encode([earlier[:ENCODED_CHARS], later[:ENCODED_CHARS]])
    return bool(embeddings.similarity(first @ second) < SAME_TOPIC)
