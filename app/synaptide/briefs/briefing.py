"""Adds the current task's working memory and related past tasks to a brief."""

from collections.abc import Collection

from synaptide.briefs import selecting
from synaptide.briefs.brief_text import TITLE, Note
from synaptide.briefs.journal.recalling import journal_section, own_tasks, subject_of, task_id, tasks_for
from synaptide.briefs.prompts import looks_back
from synaptide.briefs.working_memory import carried
from synaptide.core.brain import Brain
from synaptide.core.view import View
from synaptide_schema.api.finding import Brief, Context

_SHARE_OF_STATE = 0.4
_SHARE_OF_JOURNAL = 0.3
_SHARE_WHEN_ASKED = 0.8


def brief(
    brain: Brain,
    request: Context,
    told: Collection[str] = (),
    unasked: selecting.Unasked | None = None,
) -> tuple[Brief, list[str]]:
    """Returns the brief without the ids that were `told` already, and the ids of the working state now known."""
    with brain.reading() as view:
        state = carried(view, request.episode, request.user, request.profile)
        journal, tasks = _journal(view, request, told)
    notes = _within({id: note for id, note in state.items() if id not in told}, request)
    asked = request.model_copy(update={"budget": request.budget - len(journal)})
    if tasks and not subject_of(request.query):  # "What did we try last time?" is no question about the code.
        asked = asked.model_copy(update={"profile": "lightweight"})
    reply = selecting.context(brain, asked, list(notes.values()), {*told, *notes}, unasked)
    if tasks:
        reply["text"] = (reply["text"] if reply["text"].startswith(TITLE) else TITLE) + journal
        reply["confident"], reply["tasks"] = True, tasks
    return reply, [id for id in state if id in notes or id in told]


def _journal(view: View, request: Context, told: Collection[str]) -> tuple[str, list[str]]:
    is_filtered = request.kinds or request.since or request.until or request.as_of
    if is_filtered or request.profile == "lightweight":
        return "", []
    tasks = [task for task in own_tasks(view, request.user, request.sources) if task_id(task) not in told]
    share = _SHARE_WHEN_ASKED if looks_back(request.query) else _SHARE_OF_JOURNAL
    room = int(request.budget * share) - len(TITLE)
    return journal_section(view, tasks_for(request.query, tasks), room) if tasks else ("", [])


def _within(notes: dict[str, Note], request: Context) -> dict[str, Note]:
    if request.profile == "lightweight":
        return notes
    kept, room = {}, request.budget * _SHARE_OF_STATE
    for id, note in notes.items():
        if room > 0:
            kept[id] = note
            room -= len(note.name) + len(note.text)
    return kept
