"""Takes a team's bundle in. Twice is the same as once, and `personal` is never touched."""

from collections.abc import Sequence

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.team.bundle_facts import FactTaker, as_request
from synaptide.team.bundle_refs import BundleRefs
from synaptide.team.earlier_code import earlier_evidence
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespaces import SHARED
from synaptide.usage.synapses.namespace_draft import NamespaceDraft
from synaptide.usage.synapses.pair_draft import PairDraft
from synaptide.usage.synapses.strength import MOST_TRACE, Strength
from synaptide_adapters.text.bundle_file import read_bundle
from synaptide_schema.api.learning import ImportBundle, Imported
from synaptide_schema.bundle import Bundle, PairLine
from synaptide_schema.entries import Evidence
from synaptide_schema.ids import check_source
from synaptide_schema.mechanisms import Switches
from synaptide_schema.snapshot import some_of
from synaptide_schema.times import now


def import_bundle(brain: Brain, source: str, request: ImportBundle) -> Imported:
    brain.caller.require("write", "import")
    brain.caller.require_source(check_source(source))
    bundle, moment = read_bundle(request.text), now()
    facts = [(line, as_request(line, source)) for line in bundle.latest_facts().values()]
    earlier = earlier_evidence(brain, source, [line for line, _ in facts], request.commits)

    def plan(draft: Draft) -> Imported:
        refs = BundleRefs(draft, source, frozenset(request.absent))
        taker, learning = FactTaker(draft, source, refs, earlier), brain.settings.learning
        taken = taker.take(facts)
        pairs = _take_pairs(draft, refs, bundle, learning.switches, moment) if learning.enabled else (0, 0)
        warnings = _warnings(refs.unknown, bundle.disputed_keys())
        assumed = {each.ends[0] for each in draft.drafted(Evidence) if each.is_assumed}
        if assumed:
            warnings.append(
                "These facts have no evidence, and the commits that they were written in cannot be read here, so they "
                f"are marked nearby: {some_of(assumed)}."
            )
        return Imported(facts=taken, synapses=pairs[0], transitions=pairs[1], warnings=warnings)

    return brain.write("import", plan)


def _warnings(unknown: set[str], disputed: set[str]) -> list[str]:
    warnings = []
    if unknown:
        warnings.append(f"Learn the graph and import again, for these name nothing yet: {some_of(unknown)}.")
    if disputed:
        warnings.append(f"A merge left these facts in two wordings, and one was taken: {some_of(disputed)}.")
    return warnings


def _take_pairs(draft: Draft, refs: BundleRefs, bundle: Bundle, switches: Switches, moment: float) -> tuple[int, int]:
    progress = draft.view.index(UsageIndex).progress
    times = [min(line.at, moment) for line in (*bundle.synapses, *bundle.transitions) if line.at is not None]
    clock = progress.clock.with_activity(times)
    shared = NamespaceDraft(draft, SHARED, clock, switches)
    _merge(refs, shared.synapses, bundle.synapses, moment)
    _merge(refs, shared.transitions, bundle.transitions, moment)
    shared.finish(moment)
    counts = len(shared.synapses.changed), len(shared.transitions.changed)
    if any(counts):
        draft.put(progress._replace(clock=clock).entry())
    return counts


def _merge(refs: BundleRefs, pairs: PairDraft, lines: Sequence[PairLine], moment: float) -> None:
    for line in lines:
        start, end = refs.id_of(line.source), refs.id_of(line.target)
        if not start or not end or start == end or not (line.weight or line.trace):
            continue
        known = pairs.partners(start).get(end)
        # A line with no time counts from when it first came, as does one from the future.
        at = line.at if line.at is not None and line.at <= moment else known.at if known else moment
        trace = min(line.trace or line.weight, MOST_TRACE)
        given = Strength(min(line.weight, 1.0), 0.0, trace, line.count, at).rounded()
        if (merged := given.at_least(known or given)) != known:
            pairs.set(start, end, merged)
