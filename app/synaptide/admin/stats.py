"""How much a brain holds."""

from synaptide.core.brain import Brain
from synaptide.index.search_index import pending_embeddings
from synaptide.usage.cues.vectors import lacking_vectors
from synaptide_schema.api.sources import Stats


def stats(brain: Brain) -> Stats:
    brain.caller.require_everything("Counting")
    with brain.reading() as view:
        record = view.record
        cues = len(lacking_vectors(view)) if brain.settings.learning.enabled else 0
        return Stats(
            nodes=len(record.nodes),
            edges=len(record.edges),
            facts=len(record.facts),
            synapses=len(record.synapses),
            forgotten=len(record.tombstones),
            sources=len(record.sources),
            pending_embeddings=pending_embeddings(view) + cues,
            revision=record.revision,
        )
