"""Facts as the prime and a file's warnings list them."""

from collections.abc import Iterable

from synaptide.core.view import View
from synaptide.facts.agreement import Group, grouped
from synaptide.facts.marks import marks_of
from synaptide.index.filters import allowed
from synaptide.search.excerpts import shortened
from synaptide.search.hits import places_of
from synaptide_schema.api.finding import Question
from synaptide_schema.entries import Rule
from synaptide_schema.ids import FACTS
from synaptide_schema.markdown import code_span, marks, quoted
from synaptide_schema.rows import Fact
from synaptide_schema.times import iso, now


def groups_in(view: View, source: str, facts: Iterable[Fact]) -> list[Group]:
    return grouped(view, facts, allowed(view, Question.model_construct(query="", sources=[source, FACTS]), now()))


def group_lines(view: View, group: Group, chars: int) -> str:
    return "".join(fact_lines(view, fact, chars, group.rivals_of(fact)) for fact in group.facts)


def fact_lines(view: View, fact: Fact, chars: int, rivals: Iterable[str] = ()) -> str:
    about = f" about {', '.join(map(code_span, places))}" if (places := places_of(view, fact)) else ""
    marked = marks({**marks_of(view, fact), "conflicts": list(rivals)})
    kind = "enforced rule" if view.get(Rule, fact.id) else fact.kind
    head = f"- {code_span(fact.id)} {kind}, {iso(fact.at)[: len('2026-01-01')]}{about}{marked}"
    return f"{head}\n{quoted(shortened(fact.text, chars))}"
