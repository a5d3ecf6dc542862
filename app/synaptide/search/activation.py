"""What goes with these things: activation spread over edges, links and synapses."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from synaptide.code.written_refs import look_up_written
from synaptide.core.brain import Brain
from synaptide.core.view import View, scope_of
from synaptide.index.terms import terms
from synaptide.search.guesses import rests_on_a_guess
from synaptide.search.spreading import Neighbours, hub_damping, spread
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespaces import Owner
from synaptide.usage.synapses.confidence_gate import gate_of
from synaptide.usage.synapses.habits import Habits
from synaptide_schema.api.learning import Activate, Activated, Activation
from synaptide_schema.ids import FILES
from synaptide_schema.mechanisms import Mechanism
from synaptide_schema.rows import Edge, Fact, Item, Node
from synaptide_schema.times import now

STRUCTURE = 0.5
"""What an edge or a link passes on, beside the 1 that a seed's surest habit does."""
INHIBITION = 0.18

_LEAST_BEAM = 8
_LEAST_WIDTH = 32
_CONTENDERS = 4
"""How many times the results asked for are weighed further."""
_LEAST_CONTENDERS = 40
_SURE_SHARE = 0.1
_KINSHIP_BOOST = 2
_OUTSIDE = 0.5
"""For a name from outside the project, such as a library that the seed imports."""


def activate(brain: Brain, request: Activate) -> Activated:
    owner, switches = Owner.of(brain.caller, request.user), brain.settings.learning.switches
    moment = now() if request.at is None else request.at
    with brain.reading() as view:
        usage = view.index(UsageIndex)
        named = {ref: look_up_written(view, ref, request.source) for ref in request.seeds}
        seeds = {item.id: item for item in named.values() if isinstance(item, Node | Fact)}
        unknown = [ref for ref, item in named.items() if not isinstance(item, Node | Fact)]
        habits = Habits(usage, owner.weights(request.namespace), switches, moment)
        network = _Network(view, habits, seeds, max(request.limit, _LEAST_WIDTH))
        reached, ways = spread(seeds, network.outlets, request.depth, max(request.limit, _LEAST_BEAM))
        if Mechanism.CONFIDENCE_GATE in switches and max(reached.values(), default=0) < gate_of(view, owner):
            return Activated(results=[], unknown=unknown)

        wanted = max(request.limit * _CONTENDERS, _LEAST_CONTENDERS)
        contenders = heapq.nsmallest(wanted, ((-activation, id) for id, activation in reached.items()))
        items = [item for _, id in contenders if (item := view.item(id))]
        scores = _weighed(items, reached, habits, seeds)
        guessed = {item.id for item in items if rests_on_a_guess(view, [*ways[item.id], item.id])}
    if Mechanism.LATERAL_INHIBITION in switches:
        _inhibit(items, scores)
    items.sort(key=lambda item: -scores[item.id])
    peak = max([1.0, *scores.values()])
    results = [
        Activation(
            id=item.id,
            label=item.label,
            file=item.file,
            activation=scores[item.id] / peak,
            path=[*ways[item.id], item.id],
        )
        for item in items[: request.limit]
    ]
    for result in results:
        if result["id"] in guessed:
            result["resolved"] = False
    return Activated(results=results, unknown=unknown)


class _Network:
    """The graph as one caller sees it at one moment."""

    def __init__(self, view: View, habits: Habits, seeds: dict[str, Item], width: int) -> None:
        self._view, self._habits, self._seeds, self._width = view, habits, seeds, width
        self._neighbours = view.index(Neighbours)

    def outlets(self, id: str) -> Iterable[tuple[str, float]]:
        view, is_seed = self._view, id in self._seeds
        structure, partners = self._neighbours.of(view, id), self._habits.partners(id)
        scale, boost = STRUCTURE, 1.0
        if is_seed:
            # A seed's habits are told against its strongest, or a file with many would lose them all to its edges.
            boost = 1 / (max(partners.values(), default=0) + _SURE_SHARE)
            structure = structure or self._contents(id)
        elif Mechanism.HUB_DAMPING in self._habits.switches:
            scale *= hub_damping(len(view.at(Edge, id)))
        outlets = [(other, share * boost) for other, share in sorted(partners.items())]
        outlets += [(other, strength * scale) for other, strength in self._open(structure)]
        return [outlet for outlet in outlets if self._is_open(outlet[0])] if partners else outlets

    def _open(self, structure: list[tuple[str, float]]) -> Iterable[tuple[str, float]]:
        return islice((outlet for outlet in structure if self._is_open(outlet[0])), self._width)

    def _is_open(self, id: str) -> bool:
        """Activation neither reaches nor passes what the caller may not see, or a fact that no longer holds."""
        view = self._view
        if (fact := view.record.facts.get(id)) is not None:
            clock = self._habits.now
            return view.allows(fact) and fact.current_from <= max(clock, now()) and clock < fact.current_until
        return view.caller.sources is None or view.allows(view.record.nodes[id])

    def _contents(self, id: str) -> list[tuple[str, float]]:
        """A file with no node of its own has no edges either, but it leads to what is in it."""
        seed = self._seeds[id]
        if seed.source != FILES:
            return []
        scope = scope_of(seed)
        inside = (node for node in self._view.in_file(seed.file) if node.source != FILES)
        return sorted((node.id, 1.0) for node in inside if scope in (FILES, node.source))


def _weighed(items: list[Item], reached: dict[str, float], habits: Habits, seeds: dict[str, Item]) -> dict[str, float]:
    scores = {item.id: reached[item.id] for item in items}
    if any(seed.file for seed in seeds.values()):
        for item in items:
            scores[item.id] *= _OUTSIDE if isinstance(item, Node) and not item.file else 1
    if Mechanism.HUB_DAMPING in habits.switches:
        for id in scores:
            scores[id] *= habits.loyalty(id, seeds)
    if Mechanism.PRIMING in habits.switches:
        for id in scores:
            scores[id] *= habits.priming(id)
    if Mechanism.KINSHIP in habits.switches:
        for id, kinship in _kinship(items, seeds.values()).items():
            scores[id] *= 1 + _KINSHIP_BOOST * kinship
    return scores


def _kinship(items: list[Item], seeds: Iterable[Item]) -> dict[str, float]:
    """From 0 to 1 for each file, by the rare words that its name shares with a seed's: `auth.py`, `test_auth.py`."""
    words = {word for seed in seeds if isinstance(seed, Node) and seed.is_file for word in _name_words(seed.file)}
    if not words:
        return {}
    shared = {item.id: words & _name_words(item.file) for item in items if isinstance(item, Node) and item.is_file}
    bearers = Counter(word for common in shared.values() for word in common)
    return {id: min(1.0, math.fsum(1 / bearers[word] for word in common)) for id, common in shared.items()}


@lru_cache(maxsize=4096)
def _name_words(path: str) -> frozenset[str]:
    name = path.rpartition("/")[2]
    return frozenset(terms(name.rpartition(".")[0] or name))


def _inhibit(items: list[Item], scores: dict[str, float]) -> None:
    """The strongest cluster, which is a file or an episode, holds back each rival by how far it is ahead."""
    clusters = {item.id: (isinstance(item, Fact) and item.episode) or item.file or item.id for item in items}
    peaks: dict[str, float] = {}
    for id, cluster in clusters.items():
        peaks[cluster] = max(peaks.get(cluster, 0.0), scores[id])
    top = max(peaks.values(), default=0.0)
    for id, cluster in clusters.items():
        scores[id] *= 1 - INHIBITION * (1 - peaks[cluster] / top)
