"""Uses a brain in this process, in the words of the routes."""

from service import node
from synaptide.code.sources import sync_upload
from synaptide.search import activation
from synaptide.usage import observing
from synaptide.usage.synapses import inspecting
from synaptide_schema.api.learning import Activate, Observe, SynapseFilter
from synaptide_schema.api.sources import SyncOptions
from synaptide_schema.codec import to_json


def files(*names):
    return {"nodes": [node(name, f"{name}.py", f"src/{name}.py") for name in names], "links": []}


def sync(brain, graph, source="s"):
    return sync_upload(brain, source, to_json(graph).encode(), SyncOptions())


def observe(brain, *refs, times=1, user=None, source=None, **fields):
    return observing.observe(brain, Observe(events=[{"refs": list(refs), **fields}] * times, user=user, source=source))


def activated(brain, *seeds, **options):
    results = activation.activate(brain, Activate(seeds=list(seeds), **options))["results"]
    return {result["id"]: result["activation"] for result in results}


def synapses(brain, ref, **options):
    """By the id at the other end."""
    found = inspecting.list_synapses(brain, SynapseFilter(ref=ref, limit=1000, **options))["synapses"]
    return {synapse["ends"][1]["id"]: synapse for synapse in found}


def stay_active(brain, *months, year=2020):
    """Keeps the brain's clock running, with a use of something else every ten days."""
    days = [f"{year}-{month:02}-{day:02}" for month in months for day in (1, 11, 21)]
    observing.observe(brain, Observe(events=[{"refs": ["other.txt"], "at": day} for day in days]))


def record_of(brain):
    with brain.reading() as view:
        return view.record
