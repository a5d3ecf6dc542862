"""The part of a long text that has most to do with the query."""

import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from synaptide.index.terms import terms

SNIPPET_LINES = 8
LINE_CHARS = 200
STRETCHES = 4
"""An excerpt is this many stretches long, and starts at the start of one."""
ELLIPSIS = "…"
OPENING_CHARS = 4
_NEAR_CHARS = 20_000
_FADES_DOWN, _FADES_UP = 0.6, 0.4
"""What a line is worth for following a match, and for coming before one."""
_STARTS_PROSE = re.compile(r"""\s*(?:[ru]?\"\"\"|[ru]?'''|#(?:\s|$)|//|/\*|\*(?:\s|/|$))""")


def best_lines(text: str, weights: Mapping[str, float]) -> tuple[int, str]:
    """How many lines come before the best ones, and those."""
    lines = text.split("\n")
    start = _best_start([line[:LINE_CHARS] for line in lines], SNIPPET_LINES, weights)
    return start, "\n".join(shortened(line, LINE_CHARS) for line in lines[start : start + SNIPPET_LINES]).rstrip()


def best_passage(text: str, chars: int, weights: Mapping[str, float]) -> str:
    if len(text) <= chars:
        return text
    if len(text) > _NEAR_CHARS:
        offset = _near_the_query(text, weights)
        near = ELLIPSIS * bool(offset) + text[offset : offset + max(_NEAR_CHARS - 1, chars + 1)]
        if chars >= _NEAR_CHARS // 2:
            return shortened(near, chars)
        text = near
    stretches = textwrap.wrap(
        text, max(chars // STRETCHES, 1), expand_tabs=False, replace_whitespace=False, drop_whitespace=False
    )
    start = _best_start(stretches, STRETCHES, weights)
    if not start:
        return shortened(text, chars)
    return shortened(ELLIPSIS + "".join(stretches[start : start + STRETCHES + 1]).lstrip(), chars)


def _near_the_query(text: str, weights: Mapping[str, float]) -> int:
    """Where to read a text that is too long to analyse: at the block in which most of the query's words first occur."""
    lowered, worth = text.lower(), defaultdict[int, float](float)
    for term, weight in weights.items():
        if (place := lowered.find(term.rstrip("ie") or term)) >= 0:
            worth[place // (_NEAR_CHARS // 2)] += weight
    return max(worth, key=worth.__getitem__, default=0) * (_NEAR_CHARS // 2)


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
    openings = {term.rstrip("ie")[:OPENING_CHARS] or term for term in asked}
    joined = "\0".join(parts)
    if not joined.isascii() or joined.count("\0") >= len(parts):
        return set(range(len(parts)))
    lowered, places = joined.lower().replace("_", ""), set[int]()
    for opening in openings:
        places.update(accumulate(piece.count("\0") for piece in lowered.split(opening)[:-1]))
    return places


def code_excerpt(text: str, start: int, first: int, chars: int, weights: Mapping[str, float]) -> str:
    """Numbered lines within `chars`: the line `first`, then those that match, each with what follows, then the rest.

    `start` is the number of the text's first line. Comments are left out, unless all fits or only they match.
    """
    lines = {n: shortened(line, LINE_CHARS) for n, line in enumerate(text.split("\n"), start) if line.strip()}
    numbers, parts = list(lines), list(lines.values())
    worth, is_prose = [0.0] * len(parts), list(_are_prose(parts))
    for place in _may_match(parts, weights):
        worth[place] = math.fsum(map(weights.__getitem__, weights.keys() & terms(parts[place])))
    in_code = any(each and not prose for each, prose, n in zip(worth, is_prose, numbers, strict=True) if n > first)
    kept = [place for place in range(len(parts)) if not (is_prose[place] and (in_code or not worth[place]))]
    near = {place: worth[place] * (numbers[place] != first) for place in kept}
    for order, fade in ((kept, _FADES_DOWN), (kept[::-1], _FADES_UP)):
        for before, place in pairwise(order):
            near[place] = max(near[place], near[before] * fade)
    chosen, sizes = [], [len(f"  > {number}: {line}\n") for number, line in lines.items()]
    wanted = range(len(parts)) if sum(sizes) <= chars else kept or range(len(parts))
    for place in sorted(wanted, key=lambda p: (numbers[p] != first, -near.get(p, 0), p)):
        if (chars := chars - sizes[place]) < 0:
            break
        chosen.append(place)
    return "\n".join(f"{numbers[place]}: {parts[place]}" for place in sorted(chosen))


def _are_prose(lines: Iterable[str]) -> Iterator[bool]:
    is_open = False
    for line in lines:
        quotes = line.count('"""') + line.count("'''")
        yield is_open or bool(_STARTS_PROSE.match(line))
        is_open = (is_open and not quotes) or (not is_open and quotes == 1 and bool(_STARTS_PROSE.match(line)))
