"""Describes an edit by hashes of the short runs of tokens that it adds and removes, whatever their layout."""

import heapq
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.git.patches import Hunk, Patch
from synaptide_schema import limits
from synaptide_schema.entries import SHAPE, TEXT, WORDS, EditSample
from synaptide_schema.symbols import is_test

ADDED = 1
"""This bit is set in the mark of a run that was added, and clear in that of a run that was removed."""
_HASH_BITS = 0xFFFFFE
_RUN_LENGTHS = {WORDS: (1, 2, 3), SHAPE: (1, 2, 3), TEXT: (3,)}
_BREAK = ""
"""This stands among the tokens where a formatter may break a line. No run of code reaches across it."""
_BREAKS_AROUND = {"(", ")", ",", ";", "{", "}", "&&", "||", "and", "or", "\n"}
_LAYOUT = {"(", ")", ",", ";", "\n"}
_MOST_CHARS = 100_000
"""A hunk that is longer than this was most likely generated, and gets no marks."""
_LEAST_NET_SHARE = 0.2
_ANY_NAME = "_"
_KEYWORD = re.compile(
    "and|as|assert|async|await|bool|break|case|catch|class|const|continue|def|default|defer|del|delete|do|elif|else"
    "|elsif|end|ensure|enum|except|export|false|final|finally|fn|for|from|func|function|go|if|impl|import|in"
    "|instanceof|int|is|isinstance|lambda|len|let|loop|match|mut|new|nil|not|null|or|pass|private|pub|public|raise"
    "|range|rescue|return|self|static|str|string|struct|super|switch|this|throw|true|try|type|typeof|undefined"
    "|unless|unsafe|use|var|void|when|while|with|yield"
)
_WORD = re.compile(r"\w+")
_HELPS_TO_TEST = re.compile(r"(?:^|/)(?:testing/(?!test)|test_(?:helper|util)s?\.(?!py))[^/]*$")
_TEST_IN_THE_FILE = re.compile(r"#\[(?:\w+::)?test\b|#\[cfg\(test\)\]|\bmod tests?\b")


class HunkMarks(NamedTuple):
    """A hunk's marks in each of the three readings. The constant that names a reading is its place here."""

    words: set[int]
    shape: set[int]
    text: set[int]


def is_product(path: str) -> bool:
    """Tells whether a file is no test. The helpers that a project offers for testing are part of its product."""
    return not is_test(path) or bool(_HELPS_TO_TEST.search(path))


def path_mark(path: str) -> int:
    return zlib.crc32(path.encode(errors="replace"))


def mark_hunk(path: str, removed: Sequence[str], added: Sequence[str]) -> HunkMarks:
    """Returns the marks of the runs that one side of a hunk has more often than the other."""
    old_text, new_text = "\n".join(removed), "\n".join(added)
    marks = HunkMarks(set(), set(), set())
    if len(old_text) + len(new_text) > _MOST_CHARS:
        return marks
    language = language_of(path)
    pattern = _token_pattern(language.line_comment if language else "//")
    old, new = _readings(old_text, pattern), _readings(new_text, pattern)
    for reading, lengths in _RUN_LENGTHS.items():
        before, after = _runs(old[reading], lengths), _runs(new[reading], lengths)
        for run, _ in before.items() ^ after.items():
            if _BREAK in run:
                continue
            mark = zlib.crc32(" ".join(run).encode(errors="replace"), reading) & _HASH_BITS
            marks[reading].add(mark | ADDED if after.get(run, 0) > before.get(run, 0) else mark)
    return marks


def sample_edits(patch: Patch) -> list[EditSample]:
    """Returns samples of what a commit did to each file of code that is no test."""
    samples: list[EditSample] = []
    for path, hunks in (patch.files | patch.deleted).items():
        if hunks and is_product(path):
            samples += _sample_file(path, hunks)
    return samples


def _sample_file(path: str, hunks: list[Hunk]) -> Iterator[EditSample]:
    """The whole text is sampled only if the other readings see no change, as when two arguments were swapped."""
    marked = [mark_hunk(path, hunk.removed, hunk.added) for hunk in hunks]
    in_product = [marks for hunk, marks in zip(hunks, marked, strict=True) if marks.words and not _is_a_test(hunk)]
    has_code = any(marks.words for marks in marked)
    for reading in (WORDS, SHAPE) if has_code else (TEXT,):
        marks = _net({mark for each in in_product or marked for mark in each[reading]})
        if marks:
            added = sum(mark & ADDED for mark in marks)
            smallest = "".join(f"{mark:06x}" for mark in heapq.nsmallest(limits.SAMPLED_MARKS, marks))
            yield EditSample(path_mark(path), reading, added, len(marks) - added, smallest)


def _net(marks: set[int]) -> set[int]:
    """Leaves out what one hunk adds and another removes, since that depends on how git aligned the lines.

    If little else remains, the edit was a move, and all is kept.
    """
    net = {mark for mark in marks if mark ^ ADDED not in marks}
    return net if len(net) >= _LEAST_NET_SHARE * len(marks) else marks


def _is_a_test(hunk: Hunk) -> bool:
    return any(map(_TEST_IN_THE_FILE.search, (hunk.heading, *hunk.added, *hunk.removed)))


@cache
def _token_pattern(line_comment: str) -> re.Pattern[str]:
    """A match is a comment, a string, or another token."""
    comment = rf"{re.escape(line_comment)}.*"
    if line_comment == "//":  # A hunk may begin or end in the middle of a block comment.
        comment += r"|/\*.*?(?:\*/|$)|^[ \t]*\*(?:[ /].*|$)"
    string = r""""(?:[^"\\\n]|\\.){0,300}"|(?<![&<])'(?:[^'\\\n]|\\.){0,300}'"""
    return re.compile(rf"({comment})|({string})|(\w+|[=!<>]=+|&&|\|\||::|->|[^\s\\]|\n)", re.MULTILINE)


def _readings(text: str, pattern: re.Pattern[str]) -> tuple[list[str], list[str], list[str]]:
    """Returns the tokens of the code, the same with all plain names made alike, and the whole text."""
    words: list[str] = []
    shape: list[str] = []
    whole: list[str] = []
    previous = ""
    for comment, string, token in pattern.findall(text):
        if comment:
            whole += _WORD.findall(comment)
            continue
        word = token or f'"{string[1:-1]}'
        if word not in (",", ";", "\n"):
            whole.append(word)
        if word in _BREAKS_AROUND:
            between = [_BREAK] if word in _LAYOUT else [_BREAK, word, _BREAK]
            words += between
            shape += between
            continue
        is_a_name = word[0].islower() or word[0] == "_"
        is_plain = is_a_name and previous not in (".", "::", "->") and not _KEYWORD.fullmatch(word)
        words.append(word)
        shape.append(_ANY_NAME if is_plain else word)
        previous = word
    return words, shape, whole


def _runs(tokens: list[str], lengths: Sequence[int]) -> Counter[tuple[str, ...]]:
    runs: Counter[tuple[str, ...]] = Counter()
    for length in lengths:
        runs.update(zip(*(tokens[start:] for start in range(length)), strict=False))
    return runs
