"""Knows erased code again after it was edited and renamed, by hashes of the phrases that it alone had.

A phrase is a pair of neighbouring words. Those that other code has too are left out, so that a licence header or an
idiom never makes new code look like erased code.
"""

import heapq
import re
from collections.abc import Collection, Iterable
from itertools import pairwise
from zlib import crc32

from synaptide.code.text import props_of, text_of
from synaptide.core.draft import Draft
from synaptide_schema.entries import SymbolText
from synaptide_schema.ids import digest
from synaptide_schema.rows import Erasure, Node
from synaptide_schema.symbols import bare_name

_WORD = re.compile(r"\w+")
_MOST_PHRASES = 48
_HASH_BITS = 0xFFFFFF
"""So few that many phrases share each hash, and the hashes do not give the text away."""
_ENOUGH_PHRASES = 8
"""Fewer phrases than this count only if each has a word that the rest of the source lacks."""
_LEAST_SHARE = 0.5
_MOST_GROWTH = 4
"""Code that is this many times as long is other code, though it may use the same few phrases."""


def note_phrases(draft: Draft, erased: Collection[Node]) -> None:
    """Adds to the erasure of each of these nodes the phrases that the rest of its source lacks."""
    view, ids = draft.view, {node.id for node in erased}
    for source in {node.source for node in erased if props_of(view, node)}:
        staying = (node for node in view.nodes_of(source).values() if node.id not in ids)
        common = set[str]()
        for node in staying:
            lines = draft.get(SymbolText, node.id)
            common.update(_phrases(_words(lines.text if lines else node.text, bare_name(node))))
        common_words = {word for phrase in common for word in phrase.split()}
        for node in erased:
            erasure = draft.get(Erasure, digest(node.id))
            if erasure and node.source == source and props_of(view, node):
                words = _words(text_of(view, node, with_forgotten=True), bare_name(node))
                own = _phrases(words) - common
                if len(own) < _ENOUGH_PHRASES:
                    own = {phrase for phrase in own if not common_words.issuperset(phrase.split())}
                kept = heapq.nsmallest(_MOST_PHRASES, _hashes(own))
                draft.put(erasure._replace(phrases=tuple(kept), size=len(words)))


def closest_erasure(text: str, name: str, erasures: Iterable[Erasure], may_grow: bool) -> Erasure | None:
    """Returns the erasure whose phrases this text has, if any. `name` is the text's own, and does not count."""
    words = _words(text, name)
    present = _hashes(_phrases(words))

    def share(erasure: Erasure) -> float:
        has_many_phrases = len(erasure.phrases) == _MOST_PHRASES
        is_too_long = len(words) > _MOST_GROWTH * erasure.size and not (may_grow or has_many_phrases)
        return 0 if is_too_long else len(present.intersection(erasure.phrases)) / len(erasure.phrases)

    best = max(erasures, key=share, default=None)
    return best if best and share(best) >= _LEAST_SHARE else None


def _words(text: str, own_name: str) -> list[str]:
    """Splits a symbol's text into words. Its own name becomes an empty string, so that a rename changes nothing."""
    return ["" if word == own_name else word for word in _WORD.findall(text)]


def _phrases(words: list[str]) -> set[str]:
    if len(words) == 1:
        return set(filter(None, words))
    return {f"{first} {second}" for first, second in pairwise(words) if first and second}


def _hashes(phrases: set[str]) -> set[str]:
    return {f"{crc32(phrase.encode()) & _HASH_BITS:06x}" for phrase in phrases}
