"""A brief as an agent gets it: with the work in hand, and ending with how to rate it."""

from collections.abc import Collection

from synaptide.briefs import selecting
from synaptide.briefs.brief_text import Note
from synaptide.briefs.working_memory import carried
from synaptide.core.brain import Brain
from synaptide_schema.advice import RATING
from synaptide_schema.api.finding import Brief, Context

_RATING_CHARS = len(RATING) + 32
_SMALLEST_RATED = 600
"""In a smaller budget, the room goes to the hits."""
_SHARE_OF_STATE = 0.4


def brief(brain: Brain, request: Context, told: Collection[str] = ()) -> tuple[Brief, list[str]]:
    """The brief, less the ids that were `told` already, and the ids of the working state in it."""
    with brain.reading() as view:
        state = carried(view, request.episode, request.profile)
    notes = _within({id: note for id, note in state.items() if id not in told}, request)
    is_rated = request.budget >= _SMALLEST_RATED and request.profile != "lightweight"
    asked = request.model_copy(update={"budget": request.budget - _RATING_CHARS}) if is_rated else request
    reply = selecting.context(brain, asked, list(notes.values()), without={*told, *notes})
    if is_rated and reply["hits"]:
        reply["text"] += RATING.format(id=reply["id"])
    return reply, list(notes)


def _within(notes: dict[str, Note], request: Context) -> dict[str, Note]:
    if request.profile == "lightweight":
        return notes
    kept, room = {}, request.budget * _SHARE_OF_STATE
    for id, note in notes.items():
        if room > 0:
            kept[id] = note
            room -= len(note.name) + len(note.text)
    return kept
