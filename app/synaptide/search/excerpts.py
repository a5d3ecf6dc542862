"""The part of a long text that has most to do with the query."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from synaptide.index.terms import terms

SNIPPET_LINES = 8
LINE_CHARS = 200
STRETCHES = 4
"""An excerpt is this many stretches long, and starts at the start of one."""
ELLIPSIS = "…"
OPENING_CHARS = 4


def best_lines(text: str, weights: Mapping[str, float]) -> tuple[int, str]:
    """How many lines come before the best ones, and those."""
    lines = text.split("\n")
    start = _best_start([line[:LINE_CHARS] for line in lines], SNIPPET_LINES, weights)
    return start, "\n".join(shortened(line, LINE_CHARS) for line in lines[start : start + SNIPPET_LINES]).rstrip()


def best_passage(text: str, chars: int, weights: Mapping[str, float]) -> str:
    if len(text) <= chars:
        return text
    stretches = textwrap.wrap(text, max(chars // STRETCHES, 1), expand_tabs=False, replace_whitespace=False)
    start = _best_start(stretches, STRETCHES, weights)
    if not start:
        return shortened(text, chars)
    return shortened(ELLIPSIS + " ".join(stretches[start : start + STRETCHES + 1]), chars)


def shortened(text: str, chars: int) -> str:
    return text if len(text) <= chars else text[: max(chars - 1, 0)].rstrip() + ELLIPSIS


def _best_start(parts: Sequence[str], length: int, weights: Mapping[str, float]) -> int:
    """The start of the earliest run of parts that holds the most of the query, moved so that its match comes early."""
    if len(parts) <= length:
        return 0
    held: list[set[str]] = [set()] * len(parts)
    for place in _may_match(parts, weights):
        held[place] = weights.keys() & terms(parts[place])

    def worth(start: int) -> float:
        return math.fsum(map(weights.__getitem__, set().union(*held[start : start + length])))

    return max([0, *(max(place - 1, 0) for place, found in enumerate(held) if found)], key=worth)


def _may_match(parts: Sequence[str], asked: Iterable[str]) -> set[int]:
    """Finding a part's terms is slow. A stem is spelled as its word starts, but for a last i or e: copy, copi."""
    openings = {term.rstrip("ie")[:OPENING_CHARS] for term in asked}
    lowered = [part.lower().replace("_", "") for part in parts]
    foreign = {place for place, part in enumerate(parts) if not part.isascii()}
    return foreign | {place for opening in openings for place, part in enumerate(lowered) if opening in part}
