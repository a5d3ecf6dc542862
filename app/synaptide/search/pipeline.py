"""The one ranking pipeline: its stages in order, their switches, and the filters that hold for all of them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from synaptide.core.view import View
from synaptide.index.embeddings import ENCODED_CHARS
from synaptide.index.filters import allowed
from synaptide.index.query import read_query
from synaptide.index.search_index import SearchIndex
from synaptide.search.ranking import Ranking
from synaptide.search.stages import episodes, files, graph, hints, learned, matching, mentions, reranking
from synaptide_adapters.encoders.base import Reading
from synaptide_schema.api.finding import Question
from synaptide_schema.entries import Use
from synaptide_schema.errors import Invalid
from synaptide_schema.settings import BrainSettings
from synaptide_schema.times import now


class Stage(NamedTuple):
    run: Callable[[Ranking], None]
    is_default: bool = True

    @property
    def name(self) -> str:
        return self.run.__name__


STAGES = [
    Stage(matching.words),
    Stage(matching.synonyms),
    Stage(matching.vectors),
    Stage(matching.rank_fusion, is_default=False),
    Stage(matching.names),
    Stage(episodes.turns),
    Stage(episodes.episodes),
    Stage(episodes.substance),
    Stage(hints.authors),
    Stage(hints.dates),
    Stage(hints.intent),
    Stage(mentions.mentions),
    Stage(graph.edges),
    Stage(files.file_words),
    Stage(files.file_size),
    Stage(learned.cues),
    Stage(learned.recent_use),
    Stage(graph.links),
    Stage(learned.beliefs),
    Stage(learned.reranker),
    Stage(reranking.cross_encoder, is_default=False),
]
DUPLICATES = "duplicates"
"""The switch for leaving out near-duplicates, which happens as the hits are taken."""
OFF_IN_MODE = {"fused": (), "keyword": ("vectors", "synonyms"), "semantic": ("words", "synonyms", "names")}


def switches(*chosen: Mapping[str, bool]) -> dict[str, bool]:
    """Whether each stage is on. Later choices win."""
    states = {stage.name: stage.is_default for stage in STAGES} | {DUPLICATES: True}
    for choice in chosen:
        if unknown := sorted(choice.keys() - states.keys()):
            raise Invalid(f"There is no stage named {unknown[0][:60]!r}. The stages are {', '.join(states)}.")
        states.update(choice)
    return states


def rank(
    view: View,
    settings: BrainSettings,
    request: Question,
    by_file: bool = False,
    reading: Reading | None = None,
    before: Use | None = None,
) -> Ranking:
    """`reading` stands in for the model's reading of the query, where that is known already."""
    index = view.index(SearchIndex)
    is_on = switches(settings.stages, dict.fromkeys(OFF_IN_MODE[request.mode], False), request.stages)
    encoder = index.embeddings.encoder
    if not (is_on["vectors"] or is_on["synonyms"]):
        reading = None
    elif reading is None and encoder:
        reading = encoder.read(request.query[:ENCODED_CHARS])
    if reading is None and request.mode == "semantic":
        is_on |= {"words": True, "names": True}
    clock = now() if request.at is None else request.at
    authors = index.catalogue.author_counts if is_on["authors"] else ()
    query = read_query(request.query, clock, index.lexicon.postings, authors, reading)
    ranking = Ranking(view, index, request, by_file, settings, query, allowed(view, request, clock), is_on, before)
    for stage in STAGES:
        if is_on[stage.name] and ranking.size:
            stage.run(ranking)
    return ranking
