"""A brief: the few hits worth an agent's attention, as cited Markdown within a budget."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from synaptide.briefs import referee
from synaptide.briefs.brief_text import Material, Note, compose
from synaptide.briefs.pointers import pointed_slots, pointer_to
from synaptide.code.text import props_of
from synaptide.core.brain import Brain
from synaptide.core.replies import with_texts_cut
from synaptide.core.view import View
from synaptide.facts.agreement import grouped
from synaptide.history.doubts import history_doubts
from synaptide.index.arrays import Floats, highest
from synaptide.index.catalogue import NONE
from synaptide.index.embeddings import ENCODED_CHARS
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import terms
from synaptide.search.chance import chance_of_first_file
from synaptide.search.commits import telling_commits
from synaptide.search.confidence import LIKELY, is_confident, relevance
from synaptide.search.excerpts import best_passage
from synaptide.search.hits import add_snippets, describe, first_distinct
from synaptide.search.notices import notice
from synaptide.search.pipeline import rank
from synaptide.search.ranking import Ranking
from synaptide.search.stages.learned import cue_of, owner_of
from synaptide.usage.beliefs.recent_briefs import RecentBriefs
from synaptide.usage.query_log import log_query
from synaptide_schema.api.finding import Brief, Context, Hit
from synaptide_schema.entries import Rule, SymbolText
from synaptide_schema.rows import DOCSTRING, DOCUMENTS, Edge
from synaptide_schema.times import now

MODEL_WAIT_SECONDS = 5
"""A service that was started for this question has its model about a second later, and "nothing known" misleads."""
CHARS_A_HIT = 200
FEWEST_HITS = 10
MOST_HITS = 100
CANDIDATES = 300
FIRST_OF_A_FILE = 3
WORTH_TELLING = 0.5
"""The share of the best hit's score that a hit must have."""
GAP_IN_A_REPORT = 4.0
FACTS_KEPT = 3
TELLING_COVERAGE = 0.4
TELLING_FIT = 0.55
CLOSE_IN_MEANING = 0.35
TERMS_OF_A_SHORT_PROMPT = 4
TERMS_IN_COMMON = 2


class Unasked(NamedTuple):
    """Marks a brief that a hook adds to a prompt. It has facts and a few pointers, but no code and no commits."""

    known_files: Collection[str] = ()
    """Nothing is told from these files, which the agent has in its prompt."""
    may_name_code: bool = True


def context(
    brain: Brain,
    request: Context,
    notes: Sequence[Note] = (),
    without: Collection[str] = (),
    unasked: Unasked | None = None,
) -> Brief:
    """`notes` are the caller's working state, such as the goal. They go first, except in the chat profile.

    Nothing is told of the ids in `without`.
    """
    with brain.reading() as view:
        embeddings = view.index(SearchIndex).embeddings
    if request.mode != "keyword" and request.profile != "lightweight":
        embeddings.warm_up(MODEL_WAIT_SECONDS)
    with brain.reading() as view:
        ranking = rank(view, brain.settings, request)
        if unasked:
            _leave_out(ranking, unasked.known_files)
        confident, has_hits = is_confident(ranking), request.profile != "lightweight"
        hits: list[Hit] = []
        if confident and has_hits:
            hits = _worth_telling(ranking, request)
        if unasked and has_hits:
            slots = pointed_slots(ranking) if unasked.may_name_code else []
            hits = [*_matching_facts(ranking, hits), *(describe(ranking, slot) for slot in slots)]
        hits = [hit for hit in hits if not all(id in without for id in (hit["id"], *hit.get("conflicts", ())))]
        told_of = telling_commits(ranking, hits) if has_hits and not unasked else []
        commits = [commit for commit in told_of if commit["id"] not in without]
        code, enforced = _code_of(view, hits), _enforced(view, hits)
        pointers = _pointers(view, hits) if unasked else {}
        chance = chance_of_first_file(ranking, hits)
        warning, remark = notice(ranking, brain.doubts), referee.remark(ranking)
    if remark:
        notes = [Note("referee", remark), *notes]
    with_texts_cut(hits, partial(best_passage, weights=ranking.query.weights))
    by_words = ranking.query.vector is None and ranking.is_on["vectors"] and not unasked
    doubts = history_doubts(brain) if commits else []
    material = Material(hits, notes, commits, code, pointers, enforced, ranking.query.weights, by_words, doubts)
    text, hits, commits = compose(material, request)
    cited = [hit["id"] for hit in hits]
    id = brain.part(RecentBriefs).keep(
        brain.caller.name, owner_of(ranking), request.query[:ENCODED_CHARS], cue_of(ranking), cited
    )
    log_query(brain, request.user, request.query, cited)
    brief = Brief(
        id=id,
        text=text,
        hits=hits,
        confident=confident or bool(commits),
        chance=chance if any(hit["file"] for hit in hits) else 0.0,
        notice=warning,
        referee=remark,
    )
    return brief | {"commits": commits} if commits else brief


def _leave_out(ranking: Ranking, paths: Collection[str]) -> None:
    for path in paths:
        for node in ranking.view.in_file(path):
            ranking.found[ranking.view.slots[node.id]] = False


def _code_of(view: View, hits: list[Hit]) -> dict[str, tuple[int, str]]:
    code = {}
    for node in (view.record.nodes[hit["id"]] for hit in hits if "snippet" in hit):
        props, lines = props_of(view, node), view.get(SymbolText, node.id)
        if lines:
            code[node.id] = props.start if props else node.line or 1, lines.text
    return code


def _pointers(view: View, hits: list[Hit]) -> dict[str, str]:
    nodes = view.record.nodes
    return {hit["id"]: pointer_to(view, nodes[hit["id"]]) for hit in hits if hit["id"] in nodes}


def _enforced(view: View, hits: list[Hit]) -> set[str]:
    """Returns the ids of the facts that carry a rule and still hold."""
    with_rules = (view.record.facts[hit["id"]] for hit in hits if view.get(Rule, hit["id"]))
    return {fact.id for fact in with_rules if view.is_current(fact, now())}


def _least_score(ranking: Ranking, best: float) -> float:
    """No text holds much of a long report, so there the best score says little, and the gap to it counts."""
    return min(WORTH_TELLING * best, best - GAP_IN_A_REPORT) if ranking.report.is_long else WORTH_TELLING * best


def _across_files(ranking: Ranking) -> list[int]:
    """The best slots, with a file's lesser symbols behind the other files' best: an agent reads the file anyway."""
    slots, files, seen = ranking.best(CANDIDATES), ranking.index.catalogue.files.codes, Counter[int]()
    is_close = ranking.scores[slots] >= _least_score(ranking, float(ranking.scores[slots].max(initial=0)))
    first: list[int] = []
    later: list[int] = []
    for slot, file, close in zip(slots.tolist(), files[slots].tolist(), is_close.tolist(), strict=True):
        seen[file] += 1
        has_room = file == NONE or seen[file] <= FIRST_OF_A_FILE or ranking.report.is_long or slot in ranking.named
        (first if close and has_room else later).append(slot)
    return first + later


def _telling_facts(ranking: Ranking, fit: Floats) -> list[int]:
    """Code gains points from its neighbours and its file, so a fact that answers well may rank far behind it."""
    fits_well = (ranking.coverage >= TELLING_COVERAGE) | (ranking.has_vector & (fit >= TELLING_FIT))
    slots = np.flatnonzero(ranking.found & ranking.index.catalogue.is_fact[: ranking.size] & fits_well)
    return [] if ranking.answered_by_hint else slots[highest(ranking.scores[slots], FACTS_KEPT)].tolist()


def _matching_facts(ranking: Ranking, hits: list[Hit]) -> list[Hit]:
    """Returns the facts that match by their own words or meaning, with those that may contradict them."""
    facts = [hit for hit in hits if hit["id"] in ranking.view.record.facts]
    matching = [hit for hit in facts if not hit["recalled"] and not _matches_by_chance(ranking, hit)]
    kept = {id for hit in matching for id in (hit["id"], *hit.get("conflicts", ()))}
    return [hit for hit in facts if hit["id"] in kept]


def _matches_by_chance(ranking: Ranking, hit: Hit) -> bool:
    """Tells whether a fact has only one of the prompt's several words, and is not close to it in meaning either."""
    slot, asked = ranking.view.slots[hit["id"]], ranking.query.weights.keys()
    if ranking.answered_by_hint or (ranking.has_vector[slot] and ranking.similarity[slot] >= CLOSE_IN_MEANING):
        return False
    return len(asked) > TERMS_OF_A_SHORT_PROMPT and len(asked & set(terms(hit["text"]))) < TERMS_IN_COMMON


def _worth_telling(ranking: Ranking, request: Context) -> list[Hit]:
    fit = relevance(ranking)
    limit = min(max(request.budget // CHARS_A_HIT, FEWEST_HITS), MOST_HITS)
    hits = first_distinct(ranking, _across_files(ranking), limit)

    def is_worth(hit: Hit) -> bool:
        if ranking.answered_by_hint and hit["why"]["points"].keys() & {"authors", "dates"}:
            return True
        if ranking.answered_by_hint:
            return bool(fit[ranking.view.slots[hit["id"]]] >= LIKELY)
        slot = ranking.view.slots[hit["id"]]
        if ranking.is_fitted[slot] and ranking.report.is_long:
            return hit["score"] >= _least_score(ranking, hits[0]["score"])
        has_reason = hit is hits[0] or hit["why"]["path"] or fit[slot] >= LIKELY
        return bool(has_reason) and hit["score"] >= WORTH_TELLING * hits[0]["score"]

    worth = list(filter(is_worth, hits))
    told = {id for hit in worth for id in (hit["id"], *hit.get("duplicates", ()))}
    worth[1:1] = [
        hit for hit in first_distinct(ranking, _telling_facts(ranking, fit), FACTS_KEPT) if hit["id"] not in told
    ]
    add_snippets(ranking, worth)
    shown = {hit["id"] for hit in worth if "snippet" in hit}

    def is_in_a_snippet(hit: Hit) -> bool:
        edges = ranking.view.at(Edge, hit["id"]) if hit["kind"] == DOCSTRING else ()
        return any(edge.relation == DOCUMENTS and edge.end in shown for edge in edges)

    worth = [hit for hit in worth if not is_in_a_snippet(hit)]
    return worth if ranking.answered_by_hint else _with_rivals(ranking, worth)


def _with_rivals(ranking: Ranking, hits: list[Hit]) -> list[Hit]:
    """Facts that say the same take one place, and those that may contradict each other stand together."""
    view, known = ranking.view, {hit["id"]: hit for hit in hits}
    facts = [view.record.facts[id] for id in known if id in view.record.facts]
    groups = {fact.id: group for group in grouped(view, facts, ranking.allowed) for fact in group.facts}
    told: dict[str, Hit] = {}
    for hit in hits:
        if hit["id"] not in view.record.facts:
            told[hit["id"]] = hit
        elif (group := groups.get(hit["id"])) and hit["id"] not in told:
            for fact in group.facts:
                own = told[fact.id] = known.get(fact.id) or describe(ranking, view.slots[fact.id])
                if rivals := group.rivals_of(fact):
                    own["conflicts"] = rivals
            if group.repeats:
                hit["duplicates"] = sorted({*hit.get("duplicates", ()), *(fact.id for fact in group.repeats)})
    return list(told.values())
