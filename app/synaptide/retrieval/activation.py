"""What comes to mind with these things."""

import heapq

from synaptide.brain import Brain
from synaptide.core.refs import look_up
from synaptide_schema.api.learning import Activate, Activated, Activation
from synaptide_schema.rows import Edge, Fact, Link, Node, Synapse

_HOP = 0.6


def activate(brain: Brain, request: Activate) -> Activated:
    with brain.reading() as view:
        named = {ref: look_up(view, ref, request.source) for ref in request.seeds}
        seeds = {item.id for item in named.values() if isinstance(item, Node | Fact)}
        reached = frontier = {id: (1.0, [id]) for id in seeds}
        for _ in range(request.depth):
            step: dict[str, tuple[float, list[str]]] = {}
            for id, (level, path) in frontier.items():
                rows = [(e, e.weight * e.trust) for e in view.at(Edge, id)]
                for row, weight in (
                    *rows,
                    *((k, 1) for k in view.at(Link, id)),
                    *((s, s.weight) for s in view.at(Synapse, id)),
                ):
                    other = row.end if row.start == id else row.start
                    if level * _HOP * min(weight, 1) > max(step.get(other, (0,))[0], reached.get(other, (0,))[0]):
                        step[other] = level * _HOP * min(weight, 1), [*path, other]
            reached, frontier = reached | step, step
        best = heapq.nlargest(request.limit, reached.keys() - seeds, key=lambda id: reached[id])
        items = filter(None, map(view.item, best))
        return Activated(
            results=[
                Activation(id=i.id, label=i.label, file=i.file, activation=reached[i.id][0], path=reached[i.id][1])
                for i in items
            ],
            unknown=[ref for ref, item in named.items() if not isinstance(item, Node | Fact)],
        )
