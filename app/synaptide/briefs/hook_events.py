"""Follows a conversation through its hooks: its prompts, the files that it uses, and each time that it stops."""

from functools import partial

from synaptide.briefs.after_tools import shown_by_its_command, told_after_a_tool
from synaptide.briefs.briefing import brief
from synaptide.briefs.conversations import Conversation, Conversations, Turn, conversation_of
from synaptide.briefs.drift import has_drifted
from synaptide.briefs.errors import error_lines, error_marks
from synaptide.briefs.journal.keeping import keep
from synaptide.briefs.journal.notes import after_prompt, has_a_subject
from synaptide.briefs.journal.recalling import task_id
from synaptide.briefs.prompts import is_correction, slash_command, states_a_rule, users_words
from synaptide.briefs.selecting import Unasked
from synaptide.briefs.stopping import list_at_the_stop
from synaptide.briefs.turns import begin_turn, changed_ids, note_tool
from synaptide.core.brain import Brain
from synaptide.core.refs import used_file
from synaptide.core.view import View
from synaptide.facts.seen import ShownStates
from synaptide.rules.refusing import refusal
from synaptide.usage.namespaces import Owner
from synaptide.usage.observing import masked, observe
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema.api.agents import Moment, PlannedUse, Prompt, Stop, Told, ToolUse, Touch
from synaptide_schema.api.finding import Context
from synaptide_schema.api.learning import Event, Observe, Observed
from synaptide_schema.entries import Task
from synaptide_schema.ids import FACTS
from synaptide_schema.times import now

_READ_STRENGTH = 0.3
_COMPANIONS = 4


def on_prompt(brain: Brain, request: Prompt) -> Told:
    conversation, text = conversation_of(brain, request), masked(users_words(request.text))
    with conversation.lock, brain.reading() as view:
        # A turn that was interrupted never stopped, and its edits are still to be asked about.
        if not (conversation.turn and conversation.turn.edited):
            conversation.turn = begin_turn(view, request.source)
        conversation.is_closing = bool(text)
        if states_a_rule(text):
            conversation.ruled_at = now()
    in_hand = None
    if request.journal and (said := text or slash_command(request.text)):
        if conversation.notes and conversation.turn.edited:
            _keep_task(brain, request, conversation, conversation.turn)
        in_hand = conversation.notes and conversation.notes.task("", "", "")
        namespace = Owner.of(brain.caller, request.user).personal
        with brain.reading() as view:
            is_stored = partial(_is_stored, view, namespace)
            conversation.notes = after_prompt(conversation.notes, request.session, said, now(), is_stored)
    if not text:
        return Told(text="", cited=[])
    if has_a_subject(text) or not conversation.cue:
        conversation.previous_cue, conversation.cue, conversation.touched = conversation.cue, text, {}
    whose = request.model_dump(include={"episode", "namespace", "user"})
    asked = Context(query=text, sources=[request.source, FACTS], stages={"bodies": False}, **whose)
    conversation.lived.update([task_id(in_hand)] if in_hand else ())
    unasked = Unasked(request.known_files, may_name_code=not (is_correction(text) or states_a_rule(text)))
    reply, state = brief(brain, asked, conversation.told | conversation.lived, unasked)
    cited = [*(hit["id"] for hit in reply["hits"]), *reply.get("tasks", ())]
    if not cited and conversation.told.issuperset(state):
        return Told(text="", cited=[])
    conversation.told = {*(cited or conversation.told), *state}
    return Told(text="\n".join([reply["text"], *brain.doubts]), cited=cited)


def _is_stored(view: View, namespace: str, key: str) -> bool:
    return view.get(Task, (namespace, key)) is not None


def before_tool(brain: Brain, request: PlannedUse) -> Told:
    """The files are not looked at for this, since the agent waits for it before every command."""
    brain.caller.require_source(request.source)
    with brain.writer.reading(brain.caller, needs=[request.source]) as view:
        return refusal(view, request)


def on_tool(brain: Brain, request: ToolUse) -> Told:
    conversation, command = conversation_of(brain, request), request.command
    error = error_lines(mask_secrets(command.output).text, command.failed) if command and command.output else []
    with conversation.lock:
        with brain.reading() as view:
            edited = note_tool(view, conversation, request)
            read = [*request.read, *shown_by_its_command(view, request)]
        told = told_after_a_tool(brain, conversation, request, read, edited, error)
        if conversation.notes and edited:
            conversation.notes.note_edit()
        if conversation.notes and command and request.journal:
            conversation.notes.note_command(command.line, command.failed, error_marks(error) if command.failed else ())
        for path in (*read, *request.written) if _may_write(brain) else ():
            moment = request.model_dump(include={"source", "session", "namespace", "user"})
            on_touch(brain, Touch(ref=path, edited=path in request.written, **moment))
    return told


def on_stop(brain: Brain, request: Stop) -> Told:
    conversation = conversation_of(brain, request)
    with conversation.lock:
        turn = conversation.turn
        if request.asks:  # The agent may go on without a prompt, to mend what it is told now.
            with brain.reading() as view:
                conversation.turn = begin_turn(view, request.source)
        if conversation.notes and request.journal:
            if conversation.is_closing or (turn and turn.edited):
                conversation.notes.note_reply(request.summary)
            conversation.is_closing &= not request.asks
            _keep_task(brain, request, conversation, turn)
        if not (turn and request.asks):
            return Told(text="", cited=[])
        with brain.reading() as view:
            owner = Owner.of(brain.caller, request.user)
            told = list_at_the_stop(view, request.source, conversation, turn, owner, _may_write(brain))
            for id in told["cited"]:
                brain.part(ShownStates).note(brain, view, view.record.facts[id])
            return told


def _keep_task(brain: Brain, moment: Moment, conversation: Conversation, turn: Turn | None) -> None:
    assert conversation.notes
    with brain.reading() as view:
        conversation.notes.changed.update(dict.fromkeys(changed_ids(view, moment.source, turn) if turn else ()))
    if _may_write(brain):
        keep(brain, conversation.notes, moment.source, moment.user)


def _may_write(brain: Brain) -> bool:
    return brain.caller.role != "read"


def on_touch(brain: Brain, request: Touch) -> Observed:
    conversation = brain.part(Conversations).get(brain.caller.name, request.session)
    # Drift is judged here and not at the prompt, where the user would wait for it.
    if earlier := conversation.previous_cue:
        conversation.previous_cue = ""
        with brain.reading() as view:
            conversation.topic += has_drifted(view, earlier, conversation.cue)
    touched = conversation.touched
    if touched.get(request.ref) in (True, request.edited):  # Ten edits of one file for one prompt are one use.
        return Observed(events=0, sweeping=0, created=[])
    companions = [ref for ref in touched if ref != request.ref][-_COMPANIONS:]
    touched[request.ref] = request.edited

    def event(refs: list[str], edited: bool, **more: str | None) -> Event:
        return Event(refs=refs, namespace=request.namespace, strength=1 if edited else _READ_STRENGTH, **more)

    events = [
        event([request.ref], request.edited, cue=conversation.cue, episode=f"{request.session}#{conversation.topic}")
    ]
    events += [event([request.ref, other], request.edited and touched[other]) for other in companions]
    origin = task_id(conversation.notes) if conversation.notes else ""
    return observe(brain, Observe(events=events, user=request.user), partial(used_file, source=request.source), origin)
