"""Follows a conversation through its hooks: a brief for each prompt, and learning from each file that it uses."""

from functools import partial

from synaptide.briefs.briefing import brief
from synaptide.briefs.conversations import Conversations
from synaptide.briefs.drift import has_drifted
from synaptide.core.brain import Brain
from synaptide.core.refs import used_file
from synaptide.index.terms import terms
from synaptide.usage.observing import masked, observe
from synaptide_schema.api.agents import Prompt, Told, Touch
from synaptide_schema.api.finding import Context
from synaptide_schema.api.learning import Event, Observe, Observed
from synaptide_schema.ids import FACTS

_READ_STRENGTH = 0.3
_COMPANIONS = 4
_TERMS_OF_A_SUBJECT = 3
"""A prompt with fewer, such as "yes, go on", carries on the one before."""


def on_prompt(brain: Brain, request: Prompt) -> Told:
    conversation = brain.part(Conversations).get(brain.caller.name, request.session)
    text = masked(request.text).strip()
    if not text:
        return Told(text="", cited=[])
    if len(set(terms(text))) >= _TERMS_OF_A_SUBJECT or not conversation.cue:
        conversation.previous_cue, conversation.cue, conversation.touched = conversation.cue, text, {}
    asked = Context(
        query=text, sources=[request.source, FACTS], **request.model_dump(include={"episode", "namespace", "user"})
    )
    reply, state = brief(brain, asked, conversation.told)
    cited = [hit["id"] for hit in reply["hits"]]
    if not cited:
        return Told(text="", cited=[])
    conversation.told = {*cited, *state}
    return Told(text="\n".join([reply["text"], *brain.doubts]), cited=cited)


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
    return observe(brain, Observe(events=events, user=request.user), partial(used_file, source=request.source))
