"""Learning from events: things that were used together, and what followed what."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import as_path, file_node, look_up
from synaptide.core.view import View
from synaptide.index.terms import terms
from synaptide.usage.cues.vectors import CueTexts
from synaptide.usage.index import UsageIndex
from synaptide.usage.ledger import Ledger
from synaptide.usage.namespaces import Owner
from synaptide.usage.synapses.namespace_draft import NamespaceDraft
from synaptide_adapters.text.fingerprints import without_erased
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema import limits
from synaptide_schema.api.learning import Event, Observe, Observed
from synaptide_schema.entries import ErasedText, Use
from synaptide_schema.errors import TooLarge
from synaptide_schema.ids import FILES, digest
from synaptide_schema.mechanisms import Mechanism, Switches
from synaptide_schema.rows import Fact, Item, Node
from synaptide_schema.times import now

CUE_CHARS = 2_000
CUE_TERMS = 64
_EPISODE_HASH_CHARS = 12
_MASKING_MARGIN = 4_000

Finder = Callable[[View, str], Item | None]
"""Gives the item that a ref of an event stands for."""


def observe(brain: Brain, request: Observe, finder: Finder | None = None, origin: str = "") -> Observed:
    """`origin` is the id of the task whose words the cues are."""
    brain.caller.require("write", "observe")
    if not brain.settings.learning.enabled:
        return Observed(events=0, sweeping=0, created=[])
    events, owner = prepared(brain, request.events), Owner.of(brain.caller, request.user)
    switches, find = brain.settings.learning.switches, finder or partial(used_item, source=request.source)
    origins = [origin if event.cue else "" for event in events]
    return brain.write_soon("observe", lambda draft: plan_observe(draft, events, find, owner, switches, origins))


def prepared(brain: Brain, events: Sequence[Event]) -> list[Event]:
    """The events with their times filled in and their cues masked, once it is known that they are within the limit."""
    pairs = sum(len(event.refs) ** 2 // 2 for event in events if len(event.refs) <= limits.WIRED_REFS)
    if pairs > limits.OBSERVED_PAIRS:
        raise TooLarge(f"These events make {pairs:,} pairs, over the limit of {limits.OBSERVED_PAIRS:,}. Send fewer.")
    moment = now()
    # A time that is still to come would make all else look old, and would itself never fade.
    events = [
        event.model_copy(update={"at": moment if event.at is None else min(event.at, moment), "cue": masked(event.cue)})
        for event in events
    ]
    for cue in {event.cue for event in events if event.cue}:
        brain.part(CueTexts).offer(cue_terms(cue), cue)
    return events


def masked(cue: str | None) -> str:
    # It is cut after masking, or half a key would be kept.
    return mask_secrets(cue[: CUE_CHARS + _MASKING_MARGIN]).text[:CUE_CHARS] if cue else ""


def cue_terms(cue: str) -> tuple[str, ...]:
    return tuple(sorted(list(dict.fromkeys(terms(cue)))[:CUE_TERMS]))


def plan_observe(
    draft: Draft, events: Sequence[Event], find: Finder, owner: Owner, switches: Switches, origins: Sequence[str]
) -> Observed:
    """`origins` has, for each event, the id of the text that its cue was taken from, or nothing."""
    progress = draft.view.index(UsageIndex).progress
    telling = [pair for pair in zip(events, origins, strict=True) if len(set(pair[0].refs)) <= limits.WIRED_REFS]
    refs = dict.fromkeys(ref for event, _ in telling for ref in event.refs)
    items = {ref: item for ref in refs if (item := find(draft.view, ref))}
    created = sorted({item.id for item in items.values() if not draft.item(item.id)})
    for item in items.values():
        if item.source == FILES:
            draft.put(item)

    uses: list[Use] = []
    erased = draft.view.all(ErasedText)
    for event, origin in telling:
        if ids := tuple(sorted({items[ref].id for ref in event.refs if ref in items})):
            episode = digest(event.episode)[:_EPISODE_HASH_CHARS] if event.episode else ""
            cue = cue_terms(without_erased(event.cue or "", erased)) if Mechanism.CUES in switches else ()
            number, namespace = progress.uses + len(uses), owner.stored(event.namespace)
            uses.append(Use(event.at or 0.0, number, namespace, ids, event.strength, episode, cue, origin=origin))
    learn(draft, uses, switches)
    return Observed(events=len(uses), sweeping=len(events) - len(telling), created=created)


def used_item(view: View, ref: str, source: str | None) -> Item | None:
    """What the ref names, else the file of that path. None for what is forgotten."""
    found = look_up(view, ref, source)
    if found is not None:
        return found if isinstance(found, Node | Fact) else None
    view.caller.require_source(source)
    path = as_path(view, ref, source)
    return file_node(path, source) if path.strip() else None


def learn(draft: Draft, uses: Sequence[Use], switches: Switches) -> None:
    """The uses must be numbered on from the brain's last."""
    if not uses:
        return
    progress = draft.view.index(UsageIndex).progress
    clock = progress.clock.with_activity(use.at for use in uses)
    draft.put(progress._replace(clock=clock, uses=progress.uses + len(uses)).entry())
    by_namespace = defaultdict(list)
    for use in uses:
        by_namespace[use.namespace].append(use)
    for namespace, own in by_namespace.items():
        namespace_draft = NamespaceDraft(draft, namespace, clock, switches)
        if Mechanism.HEBBIAN in switches:
            for use in own:
                namespace_draft.synapses.fire(use.ends, use.strength, use.at)
        if Mechanism.TRANSITIONS in switches:
            _learn_transitions(namespace_draft, own)
        namespace_draft.finish(max(use.at for use in own))
        append(draft, namespace_draft.learned.ledger, own)


def _learn_transitions(namespace_draft: NamespaceDraft, uses: Sequence[Use]) -> None:
    episodes = {use.episode for use in uses if use.episode}
    last = (
        {use.episode: use for use in namespace_draft.learned.ledger.uses if use.episode in episodes} if episodes else {}
    )
    for use in uses:
        if not use.episode:
            continue
        if before := last.get(use.episode):
            arrivals = [id for id in use.ends if id not in before.ends]
            for start, end in product(before.ends, arrivals):
                namespace_draft.transitions.reinforce(start, end, use.strength / len(arrivals), use.at)
            namespace_draft.transitions.settle(before.ends, use.at)
        last[use.episode] = use


def append(draft: Draft, ledger: Ledger, uses: Sequence[Use]) -> None:
    """Adds the uses to a namespace's ledger, and drops what then no longer fits."""
    overflow = set(Ledger(sorted([*ledger.uses, *uses])).overflow())
    for use in overflow:
        draft.drop(use)
    for use in uses:
        if use not in overflow:
            draft.put(use)
