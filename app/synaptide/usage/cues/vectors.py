"""Gives cues their vectors in the background. A cue's text waits in memory until then, and is never stored."""

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.core.writer import Writer
from synaptide.index.search_index import SearchIndex
from synaptide.usage.index import UsageIndex
from synaptide.usage.ledger import CUED_USES, with_vector
from synaptide_schema.entries import Use

_AT_ONCE = 32


class CueTexts:
    def __init__(self) -> None:
        self._waiting: dict[tuple[str, ...], str] = {}

    def offer(self, terms: tuple[str, ...], text: str) -> None:
        if len(self._waiting) >= 2 * CUED_USES:  # There is no model to take them.
            self._waiting.clear()
        self._waiting[terms] = text

    def embed_some(self, writer: Writer) -> int:
        """Gives how many were done. After a restart or a change of model, a cue's terms stand in for its text."""
        with writer.reading(needs=()) as view:
            encoder, uses = view.index(SearchIndex).embeddings.encoder, lacking_vectors(view)[-_AT_ONCE:]
        if not encoder or not uses:
            return 0
        texts = {terms: self._waiting.pop(terms, " ".join(terms)) for terms in {use.terms for use in uses}}
        vectors = {terms: encoder.read(text).vector for terms, text in texts.items()}

        def plan(draft: Draft) -> None:
            for use in lacking_vectors(draft.view):
                if use.terms in vectors:
                    draft.put(with_vector(use, encoder.name, vectors[use.terms]))

        writer.write_soon(plan)
        return len(uses)


def lacking_vectors(view: View) -> list[Use]:
    encoder, namespaces = view.index(SearchIndex).embeddings.encoder, view.index(UsageIndex).namespaces
    return [use for learned in namespaces.values() for use in learned.ledger.lacking(encoder.name)] if encoder else []


def embed_cues(brain: Brain) -> int:
    return brain.part(CueTexts).embed_some(brain.writer) if brain.settings.learning.enabled else 0
