"""Counts what each rule has caught, and lists the rules with those counts. No command and no line of code is kept."""

from synaptide.code.text import nodes_in
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.replies import with_texts_cut
from synaptide.core.view import View
from synaptide.facts.reading import describe_fact
from synaptide.facts.rules import rules_in
from synaptide_schema.api.agents import Told
from synaptide_schema.api.review import Catch, OfProject, RuleInUse, Rules
from synaptide_schema.entries import Caught, Rule
from synaptide_schema.rows import Fact, Supersession
from synaptide_schema.times import iso, now


def noting_catches(brain: Brain, source: str, told: Told) -> Told:
    """Counts the refusals and the breaches that an agent is about to be told of, and returns `told`."""
    clock = now()

    def plan(draft: Draft) -> None:
        for each in told["rules"]:
            files = [node.id for node in nodes_in(draft.view, source, each["file"]) if node.is_file]
            catch = Caught((each["id"], *files[:1]), was_refused=not each["file"], times=0, at=clock)
            if draft.get(Rule, each["id"]):
                draft.put(catch._replace(times=(draft.get(Caught, catch.identity) or catch).times + 1))

    if told.get("rules"):  # An agent that may only read is counted too, so this is the service's own write.
        brain.writer.write_soon(plan, needs=[source])
    return told


def list_rules(brain: Brain, request: OfProject) -> Rules:
    """Returns the rules that bind, the newest first."""
    with brain.reading() as view:
        binding = [fact for fact, _ in rules_in(view, request.source)]
        binding.sort(key=lambda fact: (fact.at, fact.sequence), reverse=True)
        rules = [RuleInUse(fact=describe_fact(view, fact), caught=_catches_of(view, fact)) for fact in binding]
    with_texts_cut([rule["fact"] for rule in rules])
    return Rules(rules=rules)


def _catches_of(view: View, fact: Fact) -> list[Catch]:
    """Returns what the rule has caught, under its present wording or an earlier one. The latest comes first."""
    rows = [each for id in _with_earlier_versions(view, fact) for each in view.at(Caught, id)]
    catches: dict[tuple[bool, str], Catch] = {}
    for each in sorted(rows, key=lambda each: (-each.at, each.ends)):
        file = view.record.nodes.get(each.ends[-1])
        if not file or view.allows(file):
            path = file.file if file else ""
            empty = Catch(was_refused=each.was_refused, file=path, times=0, at=iso(each.at))
            catches.setdefault((each.was_refused, path), empty)["times"] += each.times
    return list(catches.values())


def _with_earlier_versions(view: View, fact: Fact) -> set[str]:
    found, waiting = {fact.id}, [fact.id]
    while waiting:
        id = waiting.pop()
        for row in view.at(Supersession, id):
            earlier = view.record.facts.get(row.end)
            if earlier and earlier.id not in found and view.allows(earlier):
                found.add(earlier.id)
                waiting.append(earlier.id)
    return found
