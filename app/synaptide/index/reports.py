"""Reads a query as a bug report: its title, the code that it names, its traceback and its error messages."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from synaptide.index.terms import STOP_WORDS, WORD, analyse, plain_words, stems, terms, words_in

KINDS = QUESTION, TASK, REPORT = "question", "task", "report"
"""A question asks where something is. A task says in a sentence or two what to change, and a report says more."""
READ_CHARS = 20_000
_JOINED_CHARS = 4_000
_TITLE_CHARS = 200
_LINE_CHARS = 400
_FORM_CHARS = 100
_WORDS_OF_A_REPORT = 30
_MOST_NAMES = 80
_MOST_PHRASES = 40
_PHRASE_WORDS = 3

_UNSAID = re.compile(r"<!--.*?(?:-->|\Z)|!\[[^\]\n]{0,200}\]\([^)\s]*\)|https?://\S+", re.DOTALL)
_FORM = re.compile(
    r"[\s#*_>-]*(?:describe the \w+|(?:steps|how|code) to reproduce|to reproduce|(?:expected|actual|current) \w+"
    r"|additional context|environment(?: info\w*)?|screenshots?"
    r"|your project|description|problem|summary|versions?)\b.{0,20}$"
    r"|\s*[-*] \[[ xX]\]"
    r"|[\s*|-]*[\w ./*-]{1,40}(?:[:=|]+|\s)[\s*`\[]*v?\d+\.\d+[^\s]*.{0,30}$",
    re.IGNORECASE,
)
"""A line that is a heading or a box of an issue's form, or that gives the version of something."""
_FRAMES = [
    re.compile(pattern)
    for pattern in (
        r'File "(?P<path>[^"]+)", line \d+, in (?P<name>\w+)',
        r"^(?P<path>\S+\.\w+)(?::\d+:?)? ?in [`']?(?:[\w:]+[#.])?(?P<name>\w+)",
        r"\bat (?:async |new )?(?:\S+\.)?(?P<name>\w+) ?\((?P<path>[^():]+):\d+",
        r"(?<!\S)(?P<path>\S+\.(?:exs?|erl)):\d+: (?:\S+\.)?(?P<name>\w+)[?!]?/\d",
        r"^\s+(?:at )?(?P<path>\S+\.\w+):\d+(?P<name>)",
    )
]
_INNERMOST_LAST = re.compile(r"most recent call last|^E  ", re.MULTILINE)
_PATH = re.compile(r"(?<![\w./\\-])[\w./\\-]+(?:[./\\]|::)\w+(?:::\w+)*")
_MESSAGE = re.compile(r"(?:error|exception|warning|panic|fatal)\w*\]?:\s+(.{10,})|[\"'`]([^\"'`]{15,})[\"'`]", re.I)
_ASKS_FOR = {
    "test": re.compile(r"\b(?:test(?:s|ing|ed)?|specs?|flaky|coverage)\b|\btest_", re.IGNORECASE),
    "document": re.compile(r"\b(?:docs?|readme|changelog|manual|guide|typos?)\b", re.IGNORECASE),
    "aside": re.compile(r"\b(?:examples?|demos?|bench\w*|scripts?|ci|build)\b", re.IGNORECASE),
}
_IS_ABOUT_TESTS = re.compile(
    r"^\W*(?:tests?|specs?)\W*[:(]|\bflaky\b|\b(?:add|write|fix|update|which|where)\b[\w\s]{0,30}\b(?:tests?|specs?)\b",
    re.IGNORECASE,
)
"""A report that only mentions a test is still about the code that is tested."""
_ASKS = re.compile(r"\W*(?:how|where|what|when|which|who)\b", re.IGNORECASE)
_IS_A_TASK = re.compile(
    r"^\W*(?:please )?(?:add|allow|avoid|bump|change|clean|convert|correct|deprecate|disable|document|don.?t|do not"
    r"|drop|enable|ensure|expose|extract|fix|handle|implement|improve|introduce|let|make|move|optimi[sz]e|prevent|raise"
    r"|reduce|refactor|release|remove|rename|replace|return|revert|rework|set|simplify|skip|speed|stop|support"
    r"|switch|update|upgrade|use)(?:e?[sd]|ing)?\b(?!\S)|^[\w./()!,-]+: |#\d|\b(?:fix\w*|bug|crash\w*|fails?|broken"
    r"|wrong|incorrect\w*|should\w*|doesn.?t|does not|not working|regression|instead of|typos?)\b",
    re.IGNORECASE,
)
_RUN_OF_WORDS = re.compile(r"\b[A-Za-z]\w*(?:(?:[ .-]|::)[A-Za-z]\w*)+")


class Frame(NamedTuple):
    path: str
    name: str


class Report(NamedTuple):
    kind: str
    text: str
    """Without links, comments, versions and the words of the form."""
    title_terms: dict[str, float]
    all_terms: dict[str, float]
    """Each counts for more, the more often it is said."""
    compounds: dict[str, float]
    """The whole of each identifier, and of each few words in a row that may be one, as `--max-count` is `max_count`."""
    subjects: list[str]
    """The plain forms of what it begins with: the whole of a dotted name, and then its last part."""
    title_pairs: list[str]
    title_names: set[str]
    names: dict[str, str]
    """Each word that is written as code, in its plain form, with its spelling. A frame's counts only as that."""
    paths: list[tuple[str, ...]]
    """The parts of each path or dotted name."""
    frames: list[Frame]
    """The innermost first."""
    phrases: list[str]
    """A few words of an error message or a quotation, as they may stand in the code."""
    asks_for: set[str]
    """The roles of files that its title speaks of."""

    @property
    def is_long(self) -> bool:
        return self.kind == REPORT


def read_report(query: str) -> Report:
    whole = query[:READ_CHARS].strip()
    title, *lines = _UNSAID.sub(" ", whole).strip().splitlines() or [""]
    text = "\n".join([title, *(line for line in lines if len(line) > _FORM_CHARS or not _FORM.match(line))])
    title, lines = title[:_TITLE_CHARS], [line[:_LINE_CHARS] for line in lines]
    frames = list(_frames(lines))
    in_frames = {word for frame in frames for word in (frame.name, path_parts(frame.path))}
    is_long = len(whole.split()) >= _WORDS_OF_A_REPORT or bool(frames)
    asks_for = {role for role, pattern in _ASKS_FOR.items() if pattern.search(title)}
    if is_long and not _IS_ABOUT_TESTS.search(title):
        asks_for.discard("test")
    subject = plain_words("".join(title.split()[:1]))
    names = dict([pair for pair in dict(_names(text)).items() if pair[1] not in in_frames][:_MOST_NAMES])
    if whole.isidentifier():
        names[analyse(whole).plain] = whole
    return Report(
        kind=REPORT if is_long else TASK if _IS_A_TASK.search(text) and not _ASKS.match(text) else QUESTION,
        text=text,
        title_terms=dict.fromkeys(terms(title), 1.0),
        all_terms={term: 1 + math.log(count) for term, count in Counter(terms(text)).items()},
        compounds={term: 1 + math.log(count) for term, count in Counter(_compounds(text[:_JOINED_CHARS])).items()},
        subjects=list(dict.fromkeys(["".join(subject), *subject[-1:]])) if subject else [],
        title_pairs=list(dict.fromkeys(_joined(title))),
        title_names={plain for plain, _ in _names(title)},
        names=names,
        paths=[p for p in dict.fromkeys(map(path_parts, _PATH.findall(whole))) if p not in in_frames][:_MOST_NAMES],
        frames=list(dict.fromkeys(frames[::-1] if _INNERMOST_LAST.search(whole) else frames))[:_MOST_NAMES],
        phrases=list(dict.fromkeys(_phrases([title, *lines])))[:_MOST_PHRASES],
        asks_for=asks_for,
    )


def path_parts(written: str) -> tuple[str, ...]:
    return tuple(filter(None, re.split(r"[./\\:]+", written.lower())))


def _frames(lines: list[str]) -> Iterator[Frame]:
    for line in lines:
        if found := next(filter(None, (pattern.search(line) for pattern in _FRAMES)), None):
            yield Frame(found["path"], found["name"])


def _names(text: str) -> Iterator[tuple[str, str]]:
    for match in WORD.finditer(text):
        word, before, after = analyse(match[0]), text[match.start() - 1 : match.start()], text[match.end() :][:1]
        if word.terms and (word.is_compound or after in ("(", "`") or before in (".", "`", ":", "@")):
            yield word.plain, match[0]


def _joined(text: str) -> Iterator[str]:
    """Yields each two words in a row as one plain word."""
    for run in _RUN_OF_WORDS.findall(text):
        pairs = pairwise(plain_words(run))
        yield from (first + second for first, second in pairs if not STOP_WORDS.issuperset((first, second)))


def _compounds(text: str) -> list[str]:
    identifiers = (word.terms[-1] for word in map(analyse, words_in(text)) if word.is_compound and word.terms)
    return [*identifiers, *stems(list(_joined(text)))]


def _phrases(lines: list[str]) -> Iterator[str]:
    for said in (message or quoted for line in lines for message, quoted in _MESSAGE.findall(line)):
        words = list(WORD.finditer(said))
        runs = zip(words, words[_PHRASE_WORDS - 1 :], strict=False)
        yield from (said[first.start() : last.end()] for first, last in runs)
