"""The one ranking pipeline: its stages in order, their switches, and the filters that hold for all of them."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from synaptide.core.view import View
from synaptide.index.arrays import Mask
from synaptide.index.embeddings import ENCODED_CHARS
from synaptide.index.filters import allowed
from synaptide.index.query import read_query
from synaptide.index.reports import READ_CHARS, read_report
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import analyse
from synaptide.search.code.stage import GROUPS, VARIETY, fitted, gather
from synaptide.search.ranking import Ranking
from synaptide.search.stages import episodes, graph, hints, learned, matching, mentions, reranking
from synaptide.search.stages.its_test import its_test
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
    Stage(learned.cues),
    Stage(learned.recent_use),
    Stage(fitted),
    Stage(reranking.bodies, is_default=False),
    Stage(its_test),
    Stage(graph.edges),
    Stage(graph.links),
    Stage(learned.beliefs),
    Stage(learned.reranker),
    Stage(reranking.cross_encoder, is_default=False),
]
DUPLICATES = "duplicates"
"""The switch for leaving out near-duplicates, which happens as the hits are taken."""
OPENING_CHARS = 600
"""The model reads only this much of a report."""
_READERS = ThreadPoolExecutor(thread_name_prefix="reading")
OFF_IN_MODE = {"fused": (), "keyword": ("vectors", "synonyms"), "semantic": ("words", "synonyms", "names")}


def switches(*chosen: Mapping[str, bool]) -> dict[str, bool]:
    """Whether each stage is on. Later choices win."""
    states = {stage.name: stage.is_default for stage in STAGES} | dict.fromkeys([*GROUPS, VARIETY, DUPLICATES], True)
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
    index, report = view.index(SearchIndex), read_report(request.query)
    is_on = switches(settings.stages, dict.fromkeys(OFF_IN_MODE[request.mode], False), request.stages)
    is_a_report = report.is_long and bool(index.catalogue.files.values) and len(request.query) <= READ_CHARS
    text = report.text if is_a_report and report.text.strip() else request.query
    clock = now() if request.at is None else request.at
    seen, encoder = allowed(view, request, clock), index.embeddings.encoder
    if request.mode == "fused" and _is_a_symbols_name(index, text, seen):
        is_on |= dict.fromkeys(OFF_IN_MODE["keyword"], False)
    wants_meaning, read_aside = is_on["vectors"] or is_on["synonyms"], None
    if wants_meaning and encoder and not reading:
        read_aside = _READERS.submit(encoder.read, text[: OPENING_CHARS if is_a_report else ENCODED_CHARS])
    if request.mode == "semantic" and not (wants_meaning and (reading or read_aside)):
        is_on |= {"words": True, "names": True}
    query = read_query(text, clock, index.lexicon.postings, index.catalogue.author_counts if is_on["authors"] else ())
    ranking = Ranking(view, index, request, by_file, settings, query, seen, is_on, report, before)
    if ranking.size and is_on["words"]:  # These need no model, and run while it reads.
        matching.words(ranking)
        if is_on["fitted"]:
            gather(ranking)
    if wants_meaning and (reading := reading or (read_aside.result() if read_aside else None)):
        query.take(reading)
    for stage in STAGES:
        if ranking.size and is_on[stage.name] and stage.run is not matching.words:
            stage.run(ranking)
    return ranking


def _is_a_symbols_name(index: SearchIndex, text: str, seen: Mask) -> bool:
    """Then its words decide, and the model is not run."""
    if not (name := text.strip().removesuffix("()")).isidentifier() or not (word := analyse(name)).is_compound:
        return False
    return any(seen[slot] and index.item(slot).file for slot in index.lexicon.bearers(word.plain))
