"""What is used together wires together."""

from itertools import combinations

from synaptide.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import as_path, file_node, look_up
from synaptide_schema.api.learning import Observe, Observed
from synaptide_schema.rows import Fact, Node, Synapse
from synaptide_schema.times import now

_STEP = 0.3


def observe(brain: Brain, request: Observe) -> Observed:
    clock = now()

    def plan(draft: Draft) -> Observed:
        view, created = draft.view, []
        for event in request.events:
            ids = set()
            for ref in event.refs:
                item = look_up(view, ref, request.source) or file_node(
                    as_path(view, ref, request.source), request.source
                )
                if isinstance(item, Node | Fact) and view.allows(item):
                    if not draft.item(item.id):
                        draft.put(item)
                        created.append(item.id)
                    ids.add(item.id)
            for start, end in combinations(sorted(ids), 2):
                was = draft.get(Synapse, (start, end, event.namespace)) or Synapse(start, end, event.namespace, 0, 0, 0)
                weight = min(was.weight + _STEP * event.strength, 1.0)
                draft.put(was._replace(weight=weight, uses=was.uses + 1, at=clock if event.at is None else event.at))
        return Observed(created=created)

    return brain.write_soon("observe", plan)
