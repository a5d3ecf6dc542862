from synaptide.http.routing import BrainDep, make_router
from synaptide.learning import observing
from synaptide.retrieval import activation
from synaptide_schema.api.learning import Activate, Activated, Observe, Observed

router = make_router("Learning")


@router.post("/activate")
def activate(request: Activate, brain: BrainDep) -> Activated:
    """Spread activation from some seeds over edges, links and synapses."""
    return activation.activate(brain, request)


@router.post("/observe")
def observe(request: Observe, brain: BrainDep) -> Observed:
    """Say that these things were used together."""
    return observing.observe(brain, request)
