"""Random sequences of remembering, superseding, forgetting and retiring, against one rule: of one line of versions,
at most one holds at any time. The model knows only which facts were put in one line, and never works out an order.
"""

import contextlib
import random

import pytest

from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.facts import forgetting, remembering, retiring
from synaptide.facts.validity import settle_validity
from synaptide.index.embeddings import EmbeddingIndex
from synaptide.index.search_index import SearchIndex
from synaptide_schema.api.facts import Remember, Retire
from synaptide_schema.api.forgetting import Forget, Restore
from synaptide_schema.callers import LOCAL
from synaptide_schema.errors import Conflict, Invalid
from synaptide_schema.record import Record
from synaptide_schema.times import DAY, iso

TODAY = 20_000 * DAY
LINES = ["topic", "refs", "both"]


class Timeline:
    """A brain without a store, with a clock that the test sets."""

    caller = LOCAL

    def __init__(self, monkeypatch):
        self.clock = TODAY
        self.view = View(Record(), [SearchIndex(EmbeddingIndex(None, None), None)])
        for module in (forgetting, remembering, retiring):
            monkeypatch.setattr(module, "now", lambda: self.clock)
        monkeypatch.setattr(EmbeddingIndex, "erase_unused", lambda _: None)

    def write(self, _, plan):
        reply = plan(draft := Draft(self.view))
        self.view.prepare(draft.changeset())()
        return reply

    def remember(self, text, **fields):
        return self.write("", lambda draft: remembering.plan_remember(draft, [(Remember(text=text, **fields), [])]))[0]

    def holding(self, ids, moment=None):
        facts = filter(None, map(self.view.record.facts.get, ids))
        return {f.id for f in facts if (f.is_current(self.clock) if moment is None else f.holds_at(moment))}


def add_version(timeline, chance, name, line):
    """Ties a new fact to the line: by its topic, or by superseding any one of its versions."""
    live = sorted(line & timeline.view.record.facts.keys())
    # A line of both kinds has its topic only on some versions, so each must also supersede one by ref.
    if name != "topic" and line and not live:
        return
    fields = {"topic": name} if name == "topic" or (name == "both" and chance.random() < 0.5) else {}
    if live and (name != "topic" or chance.random() < 0.3):
        fields["supersedes"] = [chance.choice(live)]
    start = timeline.clock + chance.randint(-5, 5) * DAY
    fields |= {"at": iso(start)} if chance.random() < 0.4 else {}
    fields |= {"expires_at": iso(start + chance.randint(1, 9) * DAY)} if chance.random() < 0.2 else {}
    had_plans = any(timeline.view.record.facts[id].current_from > timeline.clock for id in fields.get("supersedes", ()))
    stored = timeline.remember(f"{name} is {chance.choice('ABC')}.", **fields)
    line.add(stored["id"])
    is_plain = not (had_plans or fields.keys() & {"at", "expires_at"})
    if (
        is_plain
        and all(fact.stamped for id in line if (fact := timeline.view.record.facts.get(id)))
        and not timeline.view.record.tombstones
    ):
        assert timeline.holding(line) == {stored["id"]}, "what was said last, with no date, holds"


def take_a_step(timeline, chance, name, line):
    record, roll = timeline.view.record, chance.random()
    live, hidden = sorted(line & record.facts.keys()), sorted(line & record.tombstones.keys())
    before = timeline.holding(line)
    if roll < 0.5 or not (live or hidden):
        add_version(timeline, chance, name, line)
    elif roll < 0.72:
        reply = forgetting.forget(timeline, Forget(ref=chance.choice(live + hidden), permanent=roll < 0.58))
        assert {fact["id"] for fact in reply["revived"]} == timeline.holding(line) - before
        assert reply["id"] in before or not before or timeline.holding(line) == before
    elif roll < 0.82 and hidden:
        forgetting.restore(timeline, Restore(ref=chance.choice(hidden)))
    elif roll < 0.9 and live:
        id = chance.choice(live)
        retiring.retire(timeline, Retire(ref=id))
        assert timeline.holding(line) == before - {id}, "retiring revives nothing"
    else:
        timeline.clock += chance.choice([3 * DAY, DAY, -3600, -2 * DAY])


@pytest.mark.parametrize("seed", range(40))
def test_of_one_line_of_versions_at_most_one_holds(monkeypatch, seed):
    chance, timeline, lines = random.Random(seed), Timeline(monkeypatch), {name: set() for name in LINES}
    for _ in range(60):
        timeline.clock += 1
        name = chance.choice(LINES)
        with contextlib.suppress(Conflict, Invalid):  # Such as saying again what is forgotten.
            take_a_step(timeline, chance, name, lines[name])
        facts = list(timeline.view.record.facts.values())
        for moment in (None, *{fact.at for fact in facts}):
            assert len(timeline.holding(lines[name], moment)) <= 1, (name, moment)
    settle_validity(draft := Draft(timeline.view), facts)
    assert not draft.changeset(), "each step left what settling everything anew gives"
