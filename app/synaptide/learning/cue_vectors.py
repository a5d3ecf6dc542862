"""Gives cues their vectors in the background. A cue's text waits in memory until then, and is never stored."""

from synaptide.core.draft import Draft
from synaptide.core.keeper import Keeper
from synaptide.core.view import View
from synaptide.learning.ledger import CUED_USES, Use
from synaptide.learning.memory import Memory
from synaptide.retrieval.index import SearchIndex

_AT_ONCE = 32


class CueTexts:
    def __init__(self) -> None:
        self._waiting: dict[tuple[str, ...], str] = {}

    def offer(self, terms: tuple[str, ...], text: str) -> None:
        if len(self._waiting) >= 2 * CUED_USES:  # There is no model to take them.
            self._waiting.clear()
        self._waiting[terms] = text

    def embed_some(self, keeper: Keeper) -> int:
        """Gives how many were done. After a restart or a change of model, a cue's terms stand in for its text."""
        with keeper.reading() as view:
            encoder, uses = view.index(SearchIndex).meanings.encoder, lacking_vectors(view)[-_AT_ONCE:]
        if not encoder or not uses:
            return 0
        texts = {terms: self._waiting.pop(terms, " ".join(terms)) for terms in {use.terms for use in uses}}
        vectors = {terms: encoder.read(text).vector for terms, text in texts.items()}

        def plan(draft: Draft) -> None:
            for use in lacking_vectors(draft.view):
                if use.terms in vectors:
                    draft.put(use.with_vector(encoder.name, vectors[use.terms]).entry())

        keeper.write_soon(plan)
        return len(uses)


def lacking_vectors(view: View) -> list[Use]:
    encoder, namespaces = view.index(SearchIndex).meanings.encoder, view.index(Memory).namespaces
    return [use for learned in namespaces.values() for use in learned.ledger.lacking(encoder.name)] if encoder else []
