"""The part of a long text that has most to do with the query."""

import textwrap
from collections.abc import Mapping, Sequence

from synaptide.retrieval.terms import terms

SNIPPET_LINES = 8
LINE_CHARS = 200
STRETCHES = 4
"""An excerpt is this many stretches long, and starts at the start of one."""
ELLIPSIS = "…"


def best_lines(text: str, weights: Mapping[str, float]) -> tuple[int, str]:
    """How many lines come before the best ones, and those."""
    lines = [shortened(line, LINE_CHARS) for line in text.split("\n")]
    start = _best_start(lines, SNIPPET_LINES, weights)
    return start, "\n".join(lines[start : start + SNIPPET_LINES]).rstrip()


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
    held = [weights.keys() & terms(part) for part in parts]

    def worth(start: int) -> float:
        return sum(weights[term] for term in sorted(set().union(*held[start : start + length])))

    return max([0, *(max(place - 1, 0) for place, found in enumerate(held) if found)], key=worth)
