from typing import Annotated

from fastapi import Query, Request

from synaptide.briefs import hook_events, priming, working_memory
from synaptide.briefs.journal import keeping, recalling
from synaptide.code import freshness
from synaptide.code.live.warming import warm_up_aside
from synaptide.http.routing import BrainDep, CheckoutDep, ConfinedDep, LevelDep, answer_early, make_router
from synaptide.rules.catches import noting_catches
from synaptide_schema.api.agents import (
    PlannedUse,
    Prime,
    Prompt,
    Stop,
    Studies,
    StudyFilter,
    Told,
    ToolUse,
    Touch,
    Work,
    WorkingState,
)
from synaptide_schema.api.journal import ErasedTasks, EraseTasks, PastConversation, TaskFilter, Tasks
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
def prime(request: Prime, brain: ConfinedDep) -> Told:
    """What to tell an agent that starts or resumes."""
    told = priming.prime(brain, request)
    warm_up_aside(brain, request.source)
    return told


@router.post("/agent/prompt")
async def prompt(request: Prompt, connection: Request) -> Told:
    """The brief for a user's prompt: empty when not confident, and without what the last one said."""
    return await answer_early(connection, lambda brain: hook_events.on_prompt(brain, request))


@router.post("/agent/touch")
def touch(request: Touch, brain: ConfinedDep) -> Observed:
    """Say that an agent read or edited a file, for the last prompt of its conversation."""
    return hook_events.on_touch(brain, request)


@router.post("/agent/before_tool")
def before_tool(request: PlannedUse, brain: BrainDep) -> Told:
    """Ask whether an agent may run a command or edit some files. A text in the reply is the reason why it may not."""
    return noting_catches(brain, request.source, hook_events.before_tool(brain, request))


@router.post("/agent/tool")
def tool(request: ToolUse, brain: ConfinedDep) -> Told:
    """Say what one of an agent's tools did. Gives the facts about its files, the rules that it broke, or a remedy."""
    return noting_catches(brain, request.source, hook_events.on_tool(brain, request))


@router.post("/agent/stop")
def stop(request: Stop, brain: ConfinedDep) -> Told:
    """Say that an agent's turn is over. Gives the list of what it should look at before it finishes, if anything."""
    return noting_catches(brain, request.source, hook_events.on_stop(brain, request))


@router.get("/journal")
def journal(asked: Annotated[TaskFilter, Query()], brain: CheckoutDep) -> Tasks:
    """Your past tasks, newest first."""
    return recalling.list_tasks(brain, asked)


@router.post("/journal/import")
def import_conversation(request: PastConversation, brain: LevelDep) -> Tasks:
    """Add the tasks of a past conversation to your journal. The steps themselves are not kept."""
    return keeping.take_in(brain, request)


@router.post("/journal/erase")
def erase_tasks(request: EraseTasks, brain: BrainDep) -> ErasedTasks:
    """Erase tasks of your journal for good."""
    return keeping.erase(brain, request)
