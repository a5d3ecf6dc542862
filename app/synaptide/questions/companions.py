"""Finds the companions that a change has missed: files that usually change together with those that it changes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from synaptide.core.view import View
from synaptide.history.index import commit_id
from synaptide.questions.relations import nodes_in_files
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespaces import SHARED, Owner
from synaptide_schema.api.code import Companion
from synaptide_schema.entries import Use
from synaptide_schema.rows import Node, Synapse

_LEAST_SHARE = 0.5
_LEAST_TIMES = 3
_MOST_COMPANIONS = 10


def missed_companions(view: View, source: str, paths: Collection[str], owner: Owner) -> list[Companion]:
    """Returns the companions of these files that are not among them, the closest first."""
    files = {node.id: node for node in nodes_in_files(view, source, paths) if node.is_file}
    events: dict[str, list[Use]] = defaultdict(list)
    for use in view.index(UsageIndex)[owner.personal].ledger.uses:
        if _may_be_a_commit(use):
            for id in files.keys() & use.ends:
                events[id].append(use)

    candidates = [each for id, node in files.items() for each in _companions_of(view, source, node, events[id])]
    candidates.sort(key=lambda pair: (-pair[0], -pair[1]["together"], pair[1]["file"], pair[1]["of"]))
    closest: dict[str, Companion] = {}
    for _, companion in candidates:
        if companion["file"] not in paths:
            closest.setdefault(companion["file"], companion)
    return list(closest.values())[:_MOST_COMPANIONS]


def _may_be_a_commit(use: Use) -> bool:
    """Rules out what hooks record of an agent's reading and editing, which has an episode or else no cue."""
    return use.strength > 0 and not use.episode and bool(use.terms or use.origin)


def _companions_of(view: View, source: str, file: Node, events: list[Use]) -> Iterator[tuple[float, Companion]]:
    """Yields each companion with a score, from the file's own events or, if those are few, from the team's synapses."""
    commits = None
    if len(events) >= _LEAST_TIMES:
        together = Counter(id for event in events for id in event.ends)
        if all(event.origin.startswith(commit_id(source, "")) for event in events):
            commits = len(events)
    else:
        # A bundle says how often two files were used together, but not how often each was used without the other.
        synapses = [synapse for synapse in view.at(Synapse, file.id) if synapse.namespace == SHARED]
        together = Counter({id: synapse.uses for synapse in synapses for id in synapse.ends if id != file.id})
    most = max(together.values(), default=0)
    for id, times in together.items():
        other = view.item(id)
        if times >= max(_LEAST_TIMES, _LEAST_SHARE * most) and other and other.file and view.allows(other):
            yield times / most, Companion(file=other.file, of=file.file, together=times, commits=commits)
