"""The Markdown of the answers about code."""

from collections.abc import Iterable, Sequence

from synaptide.search.excerpts import shortened
from synaptide_schema.api.code import AttachedFact, Related
from synaptide_schema.markdown import code_span, marks, quoted

_FACT_CHARS = 600


def section(title: str, lines: Iterable[str], total: int = 0) -> str:
    """`total` is how many there are, where only the first are given."""
    shown = list(lines)
    count = f" ({len(shown)} of {total:,})" if total > len(shown) else ""
    return f"\n## {title}{count}\n{''.join(shown)}" if shown else ""


def related_lines(entries: Sequence[Related]) -> list[str]:
    lines = []
    for entry in entries:
        place = f"{entry['file']}:{entry['line']}" if entry["line"] else entry["file"]
        parts = [code_span(place)] * bool(place) + [code_span(entry["name"])] * (entry["name"] != entry["file"])
        if through := entry.get("through"):
            parts.append(f"through {', '.join(map(code_span, through))}")
        if not entry["resolved"]:
            parts.append("(by name)")
        lines.append(f"- {' '.join(parts)}" + (f": {code_span(entry['code'])}" if "code" in entry else "") + "\n")
    return lines


def fact_lines(facts: Sequence[AttachedFact]) -> list[str]:
    return [
        f"- {code_span(fact['id'])} {fact['kind']}"
        + f" about {', '.join(map(code_span, fact['about']))}" * bool(fact["about"])
        + f"{marks(fact)}\n{quoted(shortened(fact['text'], _FACT_CHARS))}"
        for fact in facts
    ]


def doubts(sentences: Iterable[str]) -> str:
    return section("This may be incomplete", (f"- {' '.join(sentence.split())}\n" for sentence in sentences))


def cut_lists(limit: int, **totals: int) -> list[str]:
    cut = [name for name, total in totals.items() if total > limit]
    return [f"Only the first {limit} are listed of: {', '.join(cut)}. A larger `limit` gives more."] * bool(cut)
