"""What a change to some files bears on: the facts about them, and the files that usually change with them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from synaptide.core.brain import Brain
from synaptide.core.refs import file_node
from synaptide.core.replies import with_texts_cut
from synaptide.core.view import View, scope_of
from synaptide.facts.marks import marks_of
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespaces import SHARED, Owner
from synaptide_schema import limits
from synaptide_schema.api.knowledge import Companion, Impact, Impacted, Subject, TouchedFact
from synaptide_schema.errors import NotFound
from synaptide_schema.ids import FACTS, FILES, gid_of, source_of
from synaptide_schema.rows import Fact, Link, Node, Synapse
from synaptide_schema.times import now

_USUALLY = 0.5
_LEAST_USES = 3
_MOST_COMPANIONS = 10


def impact(brain: Brain, request: Impact) -> Impacted:
    with brain.reading() as view:
        if request.source not in view.record.sources or not brain.caller.reaches(request.source):
            raise NotFound(f"There is no source named {request.source!r}. Run `synaptide learn`, or pass --source.")
        in_files = (node for path in set(request.files) for node in view.in_file(path))
        nodes = [node for node in in_files if scope_of(node) in (request.source, FILES) and view.allows(node)]
        best: dict[str, Companion] = {}
        for companion in sorted(
            _companions(view, nodes, Owner.of(brain.caller, request.user)), key=lambda c: -c["share"]
        ):
            if companion["file"] not in request.files:
                best.setdefault(companion["file"], companion)
        facts = _facts(view, nodes, request)
    reply = Impacted(facts=facts, companions=list(best.values())[:_MOST_COMPANIONS])
    if len(facts) > limits.TOUCHED_FACTS:
        reply["facts"] = sorted(facts, key=lambda fact: (not fact["stale"], not fact["changed"]))[
            : limits.TOUCHED_FACTS
        ]
        reply["left_out"] = len(facts) - limits.TOUCHED_FACTS
    with_texts_cut(reply["facts"])
    return reply


def _facts(view: View, nodes: list[Node], request: Impact) -> list[TouchedFact]:
    about: dict[Fact, list[Subject]] = defaultdict(list)
    for node in sorted(nodes, key=lambda node: node.id):
        for link in view.at(Link, node.id):
            symbol = None if node.is_file or node.kind != "code" else node.label
            about[view.record.facts[link.start]].append(Subject(file=node.file, symbol=symbol))
    # Once the change is synced, what it deleted is known only by its id, which graphify starts with the file's path.
    stems = {"".join(filter(str.isalnum, path.rpartition(".")[0].lower())): path for path in request.files}
    by_id = {file_node(path, request.source).id: path for path in request.files}
    for fact in (fact for fact in view.record.facts.values() if scope_of(fact) in (request.source, FACTS)):
        for id in view.missing_links(fact):
            parts = gid_of(id).lower().split("_") if source_of(id) == request.source else []
            by_stem = (stems.get("".join(parts[:n])) for n in range(len(parts), 0, -1))
            if path := by_id.get(id) or next(filter(None, by_stem), None):
                about[fact].append(Subject(file=path, symbol=None))
    clock = now()
    return [
        TouchedFact(id=fact.id, kind=fact.kind, text=fact.text, about=subjects, **marks_of(view, fact))
        for fact, subjects in sorted(
            about.items(), key=lambda pair: (pair[0].kind not in ("decision", "adr"), pair[0].id)
        )
        if view.is_current(fact, clock) and view.allows(fact)
    ]


def _companions(view: View, nodes: list[Node], owner: Owner) -> Iterator[Companion]:
    """From the caller's own events where there are enough, and else from the synapses that the team has shared."""
    files = {node.id: node for node in nodes if node.is_file}
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for use in view.index(UsageIndex)[owner.personal].ledger.uses:
        for id in files.keys() & use.ends if use.strength > 0 and not use.episode else ():
            together[id].update(use.ends)
    for id, node in files.items():
        if together[id][id] >= _LEAST_USES:
            shares = {other: uses / together[id][id] for other, uses in together[id].items() if uses >= _LEAST_USES}
        else:
            shared = [row for row in view.at(Synapse, id) if row.namespace == SHARED and row.uses >= _LEAST_USES]
            shares = {end: row.uses / max(each.uses for each in shared) for row in shared for end in row.ends}
        for other, share in shares.items():
            if share >= _USUALLY and (item := view.item(other)) and item.file and view.allows(item):
                yield Companion(file=item.file, of=node.file, share=round(share, 2))
