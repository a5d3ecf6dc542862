from typing import Annotated

from fastapi import Query

from synaptide.briefs import hook_events, priming, working_memory
from synaptide.code import freshness
from synaptide.http.routing import BrainDep, CheckoutDep, make_router
from synaptide_schema.api.agents import Prime, Prompt, Studies, StudyFilter, Told, Touch, Work, WorkingState
from synaptide_schema.api.learning import Observed

router = make_router("Agents")


@router.post("/working_memory")
def work(request: Work, brain: BrainDep) -> WorkingState:
    """Add to the state of a task in hand, and read it back."""
    return working_memory.work(brain, request)


@router.get("/study_status")
def study_status(asked: Annotated[StudyFilter, Query()], brain: CheckoutDep) -> Studies:
    """Whether each source is as new as its files, and what an update would cost."""
    return freshness.study_status(brain, asked)


@router.post("/agent/prime")
def prime(request: Prime, brain: CheckoutDep) -> Told:
    """What to tell an agent that starts or resumes."""
    return priming.prime(brain, request)


@router.post("/agent/prompt")
def prompt(request: Prompt, brain: CheckoutDep) -> Told:
    """The brief for a user's prompt: empty when not confident, and without what the last one said."""
    return hook_events.on_prompt(brain, request)


@router.post("/agent/touch")
def touch(request: Touch, brain: CheckoutDep) -> Observed:
    """Say that an agent read or edited a file, for the last prompt of its conversation."""
    return hook_events.on_touch(brain, request)
