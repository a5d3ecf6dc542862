"""Finds an erased string in text, by hashes alone.

Only letters and digits are compared, in any case. Where the string has punctuation, white space or the start of a word
in camel case, the text may have any of these, or none. So `Vantor Mills` is also found as `VantorMills`, in an id that
was made from it, across a wrapped line, and inside JSON.
"""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synaptide_schema.entries import ErasedText
from synaptide_schema.ids import digest
from synaptide_schema.texts import ERASED

_SPACE = ord(" ")
_ASCII = np.array([ord(chr(code).lower()) if chr(code).isalnum() else _SPACE for code in range(128)], np.uint32)
_BASE = 0x9E3779B97F4A7C15
_INVERSE_OF_BASE = pow(_BASE, -1, 2**64)
_BITS_DROPPED = np.uint64(44)
"""The 20 bits that stay rule out nearly every position of a text, and say little about the string."""


class _Folded(NamedTuple):
    """A text in small letters, without its punctuation and white space."""

    codes: NDArray[np.uint32]
    places: NDArray[np.intp]
    """Where each of these characters stands in the text."""

    @classmethod
    def of(cls, text: str) -> "_Folded":
        lowered = text.replace("İ", "i").lower().replace("ς", "σ")  # Then every character keeps its place.
        codes = np.frombuffer(lowered.encode("utf-32-le", "surrogatepass"), np.uint32)
        codes = np.where(codes < len(_ASCII), _ASCII[codes % len(_ASCII)], codes)
        beyond_ascii = np.unique(codes[codes >= len(_ASCII)]).tolist()
        gaps = [code for code in beyond_ascii if unicodedata.category(chr(code)).startswith(("P", "Z", "Cf"))]
        is_kept = ~np.isin(codes, [_SPACE, *gaps])
        return cls(codes[is_kept], np.flatnonzero(is_kept))

    def gaps(self, start: int = 0, end: int | None = None) -> list[int]:
        """Returns after how many characters of this stretch something was left out."""
        return list((np.flatnonzero(np.diff(self.places[start:end]) > 1) + 1).tolist())

    def rough_hashes(self, length: int) -> NDArray[np.uint64]:
        """Returns a rolling hash of the stretch of this length that starts at each position."""
        powers = np.cumprod(np.full(len(self.codes), _BASE, np.uint64))
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(self.codes * powers, dtype=np.uint64)])
        windows = sums[length:] - sums[:-length]
        shifts = np.cumprod(np.full(len(windows), _INVERSE_OF_BASE, np.uint64))
        return np.asarray((windows * shifts) >> _BITS_DROPPED)

    def text(self, start: int = 0, end: int | None = None) -> str:
        return self.codes[start:end].tobytes().decode("utf-32-le", "replace")


def folded(text: str) -> str:
    """Returns the text in the form in which it is compared."""
    return _Folded.of(text).text()


def fingerprint(text: str, at: float) -> ErasedText:
    plain, salt = folded(text), os.urandom(16).hex()
    [rough_hash] = _Folded.of(plain).rough_hashes(len(plain))
    gaps = _Folded.of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)).gaps()
    return ErasedText(digest(salt, plain), salt, len(plain), int(rough_hash), tuple(gaps), at)


def has_erased(text: str, erased: Collection[ErasedText]) -> bool:
    return any(_spans(text, erased))


def without_erased(text: str, erased: Collection[ErasedText]) -> str:
    """Replaces each erased string by `[erased]`. Lines keep their numbers."""
    pieces, done = [], 0
    for start, end in sorted(_spans(text, erased)):
        if start >= done:
            pieces += [text[done:start], ERASED]
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _spans(text: str, erased: Collection[ErasedText]) -> Iterator[tuple[int, int]]:
    candidates = [each for each in erased if each.length <= len(text)]
    if not candidates:
        return
    plain = _Folded.of(text)
    for each in candidates:
        for start in np.flatnonzero(plain.rough_hashes(each.length) == each.rough_hash).tolist():
            end = start + each.length
            if digest(each.salt, plain.text(start, end)) == each.mark and {*plain.gaps(start, end)} <= {*each.gaps}:
                yield int(plain.places[start]), int(plain.places[end - 1]) + 1
