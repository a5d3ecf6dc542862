"""Words as people write them, turned into the terms that are indexed and asked for."""

import re
import threading
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import Stemmer

# Scripts written without spaces, or with endings joined on: Thai and Lao, kana, Han, Hangul.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
# Accents and vowel signs, which `\w` leaves out.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e00-\u0eff\u3099\u309a"

WORD = re.compile(rf"[\w{_MARKS}]+(?:(?:\+\+|(?<=\b[A-Za-z])#)(?![A-Za-z]))?")
_WITH_A_SIGN = re.compile(r"[+#](?<=\w.)")
_ONLY_WORDS = bytes(byte if chr(byte).isalnum() or chr(byte) == "_" else ord(" ") for byte in range(256))
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]")
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_SEAM = re.compile(r"_+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s\b|s[A-Z_])[a-z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
LONGEST_WORD = 200

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """
        a an the of to in on at for from by with about into as and or but if so than then there not no some any
        is are was were be been being do does did has have had would could should will can may might
        what which who whom whose when where why how that this these those
        it its i you he she we they me him her us them my your his our their s t d ll m re ve
        """,
    )
)

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


class Word(NamedTuple):
    plain: str
    """Without case, accents or underscores: the same for `getUser`, `get_user` and `GETUSER`."""
    terms: tuple[str, ...]
    """Its parts and its whole, stemmed. A stop word has none."""
    is_compound: bool


@lru_cache(maxsize=1 << 15)
def analyse(word: str) -> Word:
    spaced, grams = [word], []
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", word)))
        runs = _UNSPACED_RUN.split(word)
        spaced, grams = runs[::2], [gram for run in runs[1::2] for gram in (*run, *map(str.__add__, run, run[1:]))]
    parts = [_lower(part) for run in spaced for part in _seams(run[:LONGEST_WORD]) if part]
    spellings = [part for part in parts if part not in STOP_WORDS]
    if len(parts) > 1:
        spellings.append("".join(parts))
    if word.endswith("++") and len(word) > len("C++"):  # `count++` is still `count`, though `C++` is not `C`.
        spellings.append(parts[-1].rstrip("+") if parts else "")
    return Word(_lower(word).replace("_", ""), (*stems(spellings), *grams), len(parts) > 1)


def stems(words: list[str]) -> list[str]:
    with _stemming:
        return list(_stemmer.stemWords(words))


def _seams(word: str) -> list[str]:
    """Most words are lower-case letters and underscores, which need no pattern."""
    return word.split("_") if word.islower() and word.replace("_", "").isalpha() else _SEAM.split(word)


def _lower(text: str) -> str:
    return text.lower() if text.isascii() else text.casefold().translate(_PLAIN_LETTERS)


def words_in(text: str) -> list[str]:
    if not text.isascii() or _WITH_A_SIGN.search(text):
        return WORD.findall(text)
    return text.encode().translate(_ONLY_WORDS).decode().split()  # Four times as fast.


def terms(text: str) -> list[str]:
    return [term for word in map(analyse, words_in(text)) for term in word.terms]


def plain_words(text: str) -> list[str]:
    return [analyse(word).plain for word in WORD.findall(text)]


def spelled_out(text: str) -> str:
    """Identifiers as separate words, which is how a model of prose knows them."""
    return " ".join(part for word in WORD.findall(text) for part in _seams(word) if part)
