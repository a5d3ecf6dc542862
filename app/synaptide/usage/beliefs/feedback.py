"""Rating a hit of a brief."""

from synaptide.code.written_refs import resolve_written
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.gate import safe_text
from synaptide.usage.beliefs.belief import Belief
from synaptide.usage.beliefs.current import CurrentBeliefs
from synaptide.usage.beliefs.recent_briefs import GivenBrief, RecentBriefs
from synaptide.usage.index import UsageIndex
from synaptide.usage.ledger import with_vector
from synaptide.usage.observing import cue_terms, learn, masked
from synaptide.usage.synapses.confidence_gate import adapted_gate
from synaptide_schema.api.learning import BeliefInfo, Feedback
from synaptide_schema.entries import Use
from synaptide_schema.errors import Invalid
from synaptide_schema.mechanisms import Mechanism, Switches
from synaptide_schema.times import now


def feedback(brain: Brain, request: Feedback) -> BeliefInfo:
    """A retry counts once."""
    brain.caller.require("write", "feedback")
    brief, learning, moment = (
        brain.part(RecentBriefs).find(request.context, brain.caller.name),
        brain.settings.learning,
        now(),
    )
    with brain.writer.turn():
        with brain.reading() as view:
            item = resolve_written(view, request.ref, request.source)
            is_safe = safe_text(view, brief.query) == brief.query  # Its vector was made from all of its words.
        terms = cue_terms(masked(brief.query)) if is_safe and Mechanism.CUES in learning.switches else ()
        if item.id not in brief.hits:
            raise Invalid(f"{item.id} is not a hit of that brief. Rate one of the ids that it cites.")
        if learning.enabled and brief.ratings.get(item.id) != request.useful:
            brain.write_soon(
                "feedback", lambda draft: _rate(draft, brief, terms, item.id, request.useful, learning.switches, moment)
            )
            brief.ratings[item.id] = request.useful
    with brain.reading() as view:
        return CurrentBeliefs(view, brief.owner, learning.switches, moment).info(item)


def _rate(
    draft: Draft, brief: GivenBrief, terms: tuple[str, ...], id: str, useful: bool, switches: Switches, at: float
) -> None:
    """The belief is about the item wherever it shows. The use is about the item for words like the brief's."""
    usage, namespace = draft.view.index(UsageIndex), brief.owner.personal
    if Mechanism.BELIEFS in switches:
        draft.put(usage[namespace].beliefs.get(id, Belief()).after(useful, at).entry(namespace, id))
    if Mechanism.CONFIDENCE_GATE in switches:
        draft.put(adapted_gate(draft.view, brief.owner, useful))
    use = Use(at, usage.progress.uses, namespace, (id,), 1.0 if useful else -1.0, terms=terms)
    if terms and brief.cue.vector is not None:
        use = with_vector(use, brief.cue.model, brief.cue.vector)
    learn(draft, [use], switches)
