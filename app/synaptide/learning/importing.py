"""Takes a team's bundle in. Twice is the same as once, and `personal` is never touched."""

from collections.abc import Sequence

from pydantic import ValidationError

from synaptide.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import file_node, look_up
from synaptide.core.view import scope_of
from synaptide.facts.forgetting import is_forgotten
from synaptide.facts.remembering import plan_remember
from synaptide.facts.validity import settle_validity
from synaptide.learning.drafting import Workings
from synaptide.learning.mechanisms import Switches
from synaptide.learning.memory import Memory
from synaptide.learning.namespaces import SHARED
from synaptide.learning.strength import MOST_TRACE, Strength
from synaptide.learning.wiring import Wiring
from synaptide_adapters.secrets import mask_secrets
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.learning import ImportBundle, Imported
from synaptide_schema.bundle import Bundle, FactLine, PairLine, read_bundle
from synaptide_schema.errors import Ambiguous, Invalid
from synaptide_schema.ids import FACTS, FILES, check_source, looks_like_a_path, make_id, source_of
from synaptide_schema.rows import Erasure, Fact, Link, Node, Supersession, Tombstone
from synaptide_schema.snapshot import some_of
from synaptide_schema.times import iso, iso_or_none, now

_SAME_SECONDS = 0.001
_CONTENT = ("text", "title", "kind", "topic", "author")


def import_bundle(brain: Brain, source: str, request: ImportBundle) -> Imported:
    brain.caller.require("write", "import")
    brain.caller.require_source(check_source(source))
    bundle, moment = read_bundle(request.text), now()
    # Of the versions of a fact that a merge has left, the latest counts.
    lines = {line.key: line for line in sorted(bundle.facts, key=lambda line: line.at)}
    facts = [(line, _remember(line, source)) for line in lines.values()]

    def plan(draft: Draft) -> Imported:
        importer = _Importer(draft, source)
        taken = importer.take_facts(facts)
        learning = brain.settings.learning
        pairs = importer.take_pairs(bundle, learning.switches, moment) if learning.enabled else (0, 0)
        return Imported(facts=taken, synapses=pairs[0], transitions=pairs[1], warnings=importer.warnings())

    return brain.write("import", plan)


def _remember(line: FactLine, source: str) -> Remember:
    fields = line.model_dump(include={"key", "kind", "author", "topic"})
    fields |= {"text": mask_secrets(line.text).text, "title": mask_secrets(line.title or "").text or None}
    fields |= {"at": iso(line.at), "expires_at": iso_or_none(line.expires_at), "project": source, "replace": True}
    try:
        return Remember.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"`{part}`: " for part in fault["loc"])
        raise Invalid(f"The bundle's fact {line.key[:80]!r} cannot be stored. {place}{fault['msg']}.") from None


class _Importer:
    def __init__(self, draft: Draft, source: str) -> None:
        self._draft, self._source = draft, source
        self._unknown: set[str] = set()
        self._foreign: set[str] = set()
        self._ids: dict[str, str | None] = {}

    def warnings(self) -> list[str]:
        warnings = []
        if self._foreign:
            warnings.append(f"Skipped the facts whose keys another project uses: {some_of(self._foreign)}.")
        if self._unknown:
            warnings.append(f"Learn the graph and import again, for these name nothing yet: {some_of(self._unknown)}.")
        return warnings

    def take_facts(self, facts: Sequence[tuple[FactLine, Remember]]) -> int:
        draft = self._draft
        news = [(line, request) for line, request in facts if self._is_news(line, request)]
        plan_remember(draft, [(request, []) for _, request in news])
        for line, _ in news:
            id = make_id(FACTS, line.key)
            for ref in line.links:
                # A link to a symbol that is not here yet waits for the sync that brings it.
                end = self._id_of(ref) or (make_id(self._source, ref) if ref in self._unknown else None)
                if end and end != id:
                    draft.put(Link(id, end))
        touched = []
        for line, _ in facts:
            for key in line.supersedes:
                newer, older = self._own_fact(make_id(FACTS, line.key)), self._own_fact(make_id(FACTS, key))
                if newer and older and newer != older:
                    draft.put(Supersession(newer.id, older.id))
                    touched.append(older)
        settle_validity(draft, touched)
        return len(news)

    def _is_news(self, line: FactLine, request: Remember) -> bool:
        """A fact that was forgotten here stays so. Of two versions the later wins, and at a tie the reviewed one."""
        id = make_id(FACTS, line.key)
        if is_forgotten(self._draft, id):
            return False
        if (known := self._draft.get(Fact, id)) is None:
            return True
        if known.project != self._source:
            self._foreign.add(line.key)
            return False
        if abs(line.at - known.at) > _SAME_SECONDS:
            return line.at > known.at
        expires_alike = abs((line.expires_at or 0) - (known.expires_at or 0)) <= _SAME_SECONDS
        return not expires_alike or any(getattr(known, name) != getattr(request, name) for name in _CONTENT)

    def _own_fact(self, id: str) -> Fact | None:
        fact = self._draft.get(Fact, id)
        return fact if fact and fact.project == self._source else None

    def take_pairs(self, bundle: Bundle, switches: Switches, moment: float) -> tuple[int, int]:
        draft, progress = self._draft, self._draft.view.index(Memory).progress
        times = [min(line.at, moment) for line in (*bundle.synapses, *bundle.transitions) if line.at is not None]
        clock = progress.clock.with_activity(times)
        shared = Workings(draft, SHARED, clock, switches)
        self._merge(shared.synapses, bundle.synapses, moment)
        self._merge(shared.transitions, bundle.transitions, moment)
        shared.finish(moment)
        counts = len(shared.synapses.changed), len(shared.transitions.changed)
        if any(counts):
            draft.put(progress._replace(clock=clock).entry())
        return counts

    def _merge(self, wiring: Wiring, lines: Sequence[PairLine], moment: float) -> None:
        for line in lines:
            start, end = self._id_of(line.source), self._id_of(line.target)
            if not start or not end or start == end or not (line.weight or line.trace):
                continue
            known = wiring.fan(start).get(end)
            # A line with no time counts from when it first came, as does one from the future.
            at = line.at if line.at is not None and line.at <= moment else known.at if known else moment
            trace = min(line.trace or line.weight, MOST_TRACE)
            given = Strength(min(line.weight, 1.0), 0.0, trace, line.count, at).rounded()
            if (merged := given.at_least(known or given)) != known:
                wiring.set(start, end, merged)

    def _id_of(self, ref: str) -> str | None:
        if ref not in self._ids:
            self._ids[ref] = self._find(ref)
        return self._ids[ref]

    def _find(self, ref: str) -> str | None:
        """A bundle comes from a repository, so its refs reach nothing outside that project."""
        draft, source = self._draft, self._source
        if source_of(ref) == FACTS and ref != FACTS:
            return ref if self._own_fact(ref) else None
        try:
            found = look_up(draft.view, ref, source)
        except Ambiguous:  # Among other sources, since this one is asked first.
            found = None
        if isinstance(found, Tombstone | Erasure):
            return None
        if not (isinstance(found, Node) and scope_of(found) == source):
            if not looks_like_a_path(ref):
                self._unknown.add(ref)
                return None
            found = file_node(ref.replace("\\", "/").removeprefix("./"), source)
        if found.source == FILES:
            draft.put(found)
        return found.id
