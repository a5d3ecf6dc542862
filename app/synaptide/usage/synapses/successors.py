"""What is usually used after something."""

from synaptide.code.written_refs import look_up_written
from synaptide.core.brain import Brain
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespaces import Owner
from synaptide.usage.synapses.habits import Habits
from synaptide_schema.api.learning import Next, Successor, Successors
from synaptide_schema.rows import Fact, Node
from synaptide_schema.times import now


def successors(brain: Brain, request: Next) -> Successors:
    """Of a file that nothing is known about, nothing is known to follow: that is no error."""
    weights = Owner.of(brain.caller, request.user).weights(request.namespace)
    moment = now() if request.at is None else request.at
    with brain.reading() as view:
        start = look_up_written(view, request.ref, request.source)
        if not isinstance(start, Node | Fact):
            return Successors(results=[])
        shares = Habits(view.index(UsageIndex), weights, brain.settings.learning.switches, moment).successors(start.id)
        items = [item for id in shares if shares[id] and (item := view.item(id)) and view.allows(item)]
    total = sum(shares[item.id] for item in items)
    items.sort(key=lambda item: (-shares[item.id], item.id))
    return Successors(
        results=[
            Successor(id=item.id, label=item.label, file=item.file, probability=round(shares[item.id] / total, 4))
            for item in items[: request.limit]
        ]
    )
