from typing import Annotated

from fastapi import Query

from synaptide.admin import consolidating
from synaptide.http.routing import BrainDep, CheckoutDep, LevelDep, make_router
from synaptide.search import activation
from synaptide.team import importing, publishing
from synaptide.usage import commits, namespace_upkeep, observing, query_log
from synaptide.usage.beliefs import feedback as rating
from synaptide.usage.beliefs import lighthouse
from synaptide.usage.synapses import inspecting, successors
from synaptide_schema.api import learning as api
from synaptide_schema.api.learners import Learner

router = make_router("Learning")


@router.post("/activate")
def activate(request: api.Activate, brain: CheckoutDep) -> api.Activated:
    """Spread activation from some seeds over edges, links and synapses."""
    return activation.activate(brain, request)


@router.post("/observe")
def observe(request: api.Observe, brain: CheckoutDep) -> api.Observed:
    """Say that these things were used together."""
    return observing.observe(brain, request)


@router.post("/next")
def what_follows(request: api.Next, brain: CheckoutDep) -> api.Successors:
    """What is usually used after this."""
    return successors.successors(brain, request)


@router.post("/feedback")
def feedback(request: api.Feedback, brain: CheckoutDep) -> api.BeliefInfo:
    """Rate a hit of a brief."""
    return rating.feedback(brain, request)


@router.get("/synapses")
def list_synapses(filters: Annotated[api.SynapseFilter, Query()], brain: CheckoutDep) -> api.SynapseList:
    """The strongest synapses and the beliefs, of one item or of all, with the reason for each."""
    return inspecting.list_synapses(brain, filters)


@router.post("/consolidate")
def consolidate(request: api.Consolidate, brain: BrainDep) -> api.Consolidated:
    """Replay, prune and train the reranker now, rather than in idle time."""
    return consolidating.consolidate(brain, request)


@router.get("/namespaces")
def list_namespaces(request: Annotated[api.NamespaceFilter, Query()], brain: BrainDep) -> api.NamespaceList:
    """Your namespaces and `shared`, with how much each holds."""
    return namespace_upkeep.list_namespaces(brain, request)


@router.post("/namespaces/promote")
def promote_namespace(request: api.NamespaceRequest, brain: BrainDep) -> api.NamespaceInfo:
    """Move what a branch has learned into `personal`."""
    return namespace_upkeep.promote(brain, request)


@router.post("/namespaces/reset")
def reset_namespace(request: api.NamespaceRequest, brain: BrainDep) -> api.NamespaceInfo:
    """Erase what one namespace has learned, and nothing else."""
    return namespace_upkeep.reset(brain, request)


@router.get("/lighthouse")
def show_lighthouse(request: Annotated[api.InProject, Query()], brain: BrainDep) -> api.Lighthouse:
    """The pinned goal."""
    return lighthouse.lighthouse(brain, request)


@router.put("/lighthouse")
def pin_lighthouse(request: api.Pin, brain: BrainDep) -> api.Lighthouse:
    """Pin the goal, in place of the one before."""
    return lighthouse.pin(brain, request)


@router.delete("/lighthouse")
def unpin_lighthouse(request: Annotated[api.InProject, Query()], brain: BrainDep) -> api.Lighthouse:
    """Unpin the goal. An item that was pinned stays."""
    return lighthouse.unpin(brain, request)


@router.get("/queries")
def logged_queries(request: Annotated[Learner, Query()], brain: BrainDep) -> api.QueryLog:
    """Your latest queries, if the query log is on."""
    return query_log.logged_queries(brain, request)


@router.get("/sources/{source}/history")
def history_state(source: str, request: Annotated[Learner, Query()], brain: BrainDep) -> api.HistoryState:
    """How far a repository's commits have been learned."""
    return commits.history_state(brain, source, request)


@router.post("/sources/{source}/history")
def learn_history(source: str, request: api.LearnHistory, brain: BrainDep) -> api.HistoryLearned:
    """Learn from commits, each of them once."""
    return commits.learn_history(brain, source, request)


@router.get("/sources/{source}/bundle")
def publish_bundle(source: str, request: Annotated[Learner, Query()], brain: LevelDep) -> api.Published:
    """The project's facts and strongest synapses, as a file to commit."""
    return publishing.publish(brain, source, request)


@router.post("/sources/{source}/bundle")
def import_bundle(source: str, request: api.ImportBundle, brain: LevelDep) -> api.Imported:
    """Add a bundle's facts, and merge its synapses into `shared`."""
    return importing.import_bundle(brain, source, request)
