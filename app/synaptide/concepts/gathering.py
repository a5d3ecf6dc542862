"""Concepts: facts of the kind `concept`, derived from findings that recur, and linked to them."""

import heapq
from collections import defaultdict

import numpy as np

from synaptide.briefs.working_memory import FINDING, role_of
from synaptide.concepts import clustering
from synaptide.concepts.clustering import Cluster
from synaptide.core.brain import Brain
from synaptide.core.draft import RELATIONS, Draft
from synaptide.core.view import View
from synaptide.facts.forgetting import is_forgotten
from synaptide.index.search_index import SearchIndex
from synaptide_adapters.text import summarizer
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema.api.knowledge import Concept, Concepts
from synaptide_schema.errors import Unavailable
from synaptide_schema.ids import FACTS, digest, make_id
from synaptide_schema.rows import CONCEPT, Fact, Link
from synaptide_schema.times import now

_FINDING_KINDS = ("bugfix", "research", "note")
_NEWEST = 3000
"""How many findings of a project are compared, each with each."""
_SUMMARIZED, _NOTE_CHARS, _TEXT_CHARS = 8, 400, 600
_VECTOR_SECONDS = 60


def gather_concepts(brain: Brain) -> Concepts:
    brain.caller.require_whole_brain("write", "Gathering concepts")
    with brain.reading() as view:
        embeddings = view.index(SearchIndex).embeddings
    embeddings.wait(_VECTOR_SECONDS)
    with brain.reading() as view:
        projects = [_clusters(view, findings) for findings in _findings(view).values()]
        known = {fact.id: fact for fact in view.record.facts.values() if fact.kind == CONCEPT}
    warnings: list[str] = []
    rows: list[tuple[Fact, list[str], list[str]]] = []
    for clusters in projects:
        facts = [_concept(brain, cluster, known, warnings) for cluster in clusters]
        for fact, cluster in zip(facts, clusters, strict=True):
            rows.append(
                (fact, [member.id for member in cluster.members], [facts[other].id for other in cluster.related])
            )
    brain.write("concepts", lambda draft: _replace_concepts(draft, rows))
    return Concepts(concepts=list_concepts(brain)["concepts"], warnings=warnings)


def _findings(view: View) -> dict[str | None, list[Fact]]:
    clock, by_project = now(), defaultdict(list)
    for fact in view.record.facts.values():
        if (fact.kind in _FINDING_KINDS or role_of(fact) == FINDING) and fact.is_current(clock):
            by_project[fact.project].append(fact)
    return {project: heapq.nlargest(_NEWEST, facts, key=_age) for project, facts in by_project.items()}


def _age(fact: Fact) -> tuple[float, int, str]:
    return fact.at, fact.sequence, fact.id


def _clusters(view: View, findings: list[Fact]) -> list[Cluster]:
    embeddings = view.index(SearchIndex).embeddings
    vectors = [vector for fact in findings if (vector := embeddings.items.get(view.slots[fact.id])) is not None]
    if len(vectors) < len(findings):
        return clustering.cluster(findings, clustering.word_vectors(findings), clustering.ALIKE_IN_WORDS)
    alike = embeddings.baseline + (1 - embeddings.baseline) * clustering.ALIKE_IN_MEANING
    return clustering.cluster(findings, np.stack(vectors).astype(np.float32), alike)


def _concept(brain: Brain, cluster: Cluster, known: dict[str, Fact], warnings: list[str]) -> Fact:
    """Named for its oldest member, so that it keeps its id as it grows."""
    members, settings = cluster.members, brain.settings
    key = f"{CONCEPT}-{digest(min(members, key=_age).id)[:16]}"
    summarizes = settings.summarizer_url and not warnings
    content = digest(*sorted(member.text for member in members), settings.summarizer_model * bool(summarizes))
    if (same := known.get(make_id(FACTS, key))) and same.digest == content:
        return same
    text = members[0].text
    if settings.summarizer_url and summarizes:
        notes = [member.text[:_NOTE_CHARS] for member in members[:_SUMMARIZED]]
        try:
            written = summarizer.summarize(
                settings.summarizer_url, settings.summarizer_model, settings.summarizer_key, notes
            )
            text = mask_secrets(written).text or text
        except Unavailable as error:
            warnings.append(f"{error} The most typical finding stands in.")
            return _concept(brain, cluster, known, warnings)
    text, at = f"Found {len(members)} times: {text[:_TEXT_CHARS]}", max(member.at for member in members)
    return Fact(
        make_id(FACTS, key), key, CONCEPT, text, at, cluster.title or None, project=members[0].project, digest=content
    )


def _replace_concepts(draft: Draft, rows: list[tuple[Fact, list[str], list[str]]]) -> None:
    def may_stand(fact: Fact, members: list[str]) -> bool:
        # A member may have gone while a summary was written.
        return not is_forgotten(draft, fact.id) and all(map(draft.item, members))

    kept = {fact.id: (fact, members, related) for fact, members, related in rows if may_stand(fact, members)}
    for fact in [fact for fact in draft.view.record.facts.values() if fact.kind == CONCEPT]:
        for row in draft.attached(fact.id, RELATIONS):
            if fact.id not in kept or (isinstance(row, Link) and row.start == fact.id):
                draft.drop(row)
        draft.drop(fact)
    for fact, members, related in kept.values():
        draft.put_all([fact, *(Link(fact.id, id) for id in (*members, *kept.keys() & related))])


def list_concepts(brain: Brain) -> Concepts:
    with brain.reading() as view:
        facts = view.record.facts
        concepts = []
        for fact in (fact for fact in facts.values() if fact.kind == CONCEPT and view.allows(fact)):
            ends = sorted(link.end for link in view.at(Link, fact.id) if link.start == fact.id and link.end in facts)
            related = [id for id in ends if facts[id].kind == CONCEPT]
            members = [id for id in ends if id not in related]
            concepts.append(
                Concept(
                    id=fact.id, title=fact.title, text=fact.text, project=fact.project, members=members, related=related
                )
            )
    return Concepts(
        concepts=sorted(concepts, key=lambda concept: (-len(concept["members"]), concept["id"])), warnings=[]
    )
