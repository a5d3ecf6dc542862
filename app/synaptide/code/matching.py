"""Decides for each symbol that arrives in a source whether it continues a stored one, is erased, or is new."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from synaptide.code.erasures import ErasureFinder
from synaptide.code.renames import Matcher
from synaptide.code.summaries import SymbolSummary
from synaptide.core.view import View
from synaptide_schema.rows import Erasure
from synaptide_schema.times import now


class Matches(NamedTuple):
    successors: dict[SymbolSummary, SymbolSummary]
    """The new symbol that each old one has become."""
    erased: set[SymbolSummary]
    """The new symbols that must stay out."""
    finder: ErasureFinder


def erasures_of(view: View, source: str) -> list[Erasure]:
    return [erasure for erasure in view.record.erasures.values() if erasure.source == source]


def match_symbols(
    old: Sequence[SymbolSummary],
    new: Sequence[SymbolSummary],
    moves: Mapping[str, str],
    erasures: Sequence[Erasure],
    ids_for: Callable[[list[SymbolSummary]], Mapping[SymbolSummary, str]],
    whole_text: Callable[[SymbolSummary], str] = lambda symbol: symbol.text,
    suggested: Iterable[tuple[SymbolSummary, SymbolSummary]] = (),
) -> Matches:
    """Works out which old symbol each new one continues, and which new symbols are erased ones.

    `ids_for` returns the ids that new symbols would get. `whole_text` returns a symbol's lines with those of its
    members. A `suggested` pair is taken unless its new symbol is erased, or continues a symbol of the same name and
    owner.
    """
    finder = ErasureFinder(erasures, moves)
    if erasures:
        finder.find_certain(new)
    matcher = Matcher(old, (symbol for symbol in new if symbol not in finder.found), moves, now())
    matcher.match_in_place()
    for was, symbol in suggested:
        if symbol in matcher.new:
            matcher.pair(was, symbol)
    erased: set[SymbolSummary] = set()
    if erasures:
        finder.find_likely(ids_for(list(matcher.new)), whole_text)
        erased = finder.with_descendants(new)
    for symbol in erased:
        matcher.new.pop(symbol, None)
    matcher.match_moved()
    successors = {was: symbol for was, symbol in matcher.successors.items() if symbol not in erased}
    return Matches(successors, erased, finder)
