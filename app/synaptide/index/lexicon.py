"""Everything that search knows about words: who holds a term, who bears a name, and how facts spell a term."""

import re
from collections.abc import Iterator, Sequence

from synaptide.core.view import Commit
from synaptide.index.counting import Field, Texts
from synaptide.index.postings import Postings
from synaptide.index.terms import STOP_WORDS, WORD, analyse, plain_words
from synaptide_schema.layered_dict import layer_over
from synaptide_schema.rows import Fact, Item

TITLE_WEIGHT = 2
SOURCE_TEXT_WEIGHT = 0.25
"""A word in a symbol's body says less about it than one in its name."""
LONGEST_NAME = 8
"""In words."""
SPELLED_CHARS = 20_000
"""Each new word costs a run of the model, so only those this early in a fact get synonyms."""
LONGEST_SPELLING = 24
_QUALIFIER = re.compile(r"(?<=\w) \(.*|, .*")


def fields_of(item: Item, source_text: str) -> list[Field]:
    if isinstance(item, Fact):
        return [(item.title or "", TITLE_WEIGHT), (item.text, 1), (item.topic or "", 1)]
    return [(item.label, 1), (item.file, 1), (item.text, 1), (source_text, SOURCE_TEXT_WEIGHT)]


def name_of(item: Item) -> str:
    """What others call the item, as plain words run together: "Paris, Texas" and "Paris (film)" are both `paris`."""
    title = item.title if isinstance(item, Fact) else item.label
    if not title or title.count(" ") > 2 * LONGEST_NAME:
        return ""
    words = plain_words(_QUALIFIER.sub("", title))
    return "".join(words) if len(words) <= LONGEST_NAME else ""


def spellings(item: Item) -> dict[str, str]:
    """A spelling for each term of a fact's ordinary words, from which the model can tell its synonyms."""
    if not isinstance(item, Fact):
        return {}
    words = (analyse(word) for word in WORD.findall(item.text, 0, SPELLED_CHARS) if len(word) <= LONGEST_SPELLING)
    return {word.terms[0]: word.plain for word in words if len(word.terms) == 1 and word.plain.isalpha()}


class Wordings:
    """The words and names of the items that a changeset brings, or of those that it takes away."""

    def __init__(self) -> None:
        self.texts = Texts()
        self.names: list[tuple[int, str]] = []

    def add(self, slot: int, item: Item, source_text: str) -> None:
        self.texts.add(slot, fields_of(item, source_text))
        if name := name_of(item):
            self.names.append((slot, name))


class Lexicon:
    def __init__(self) -> None:
        self.postings = Postings()
        self._bearers: dict[str, set[int]] = {}

    def layered(self) -> "Lexicon":
        lexicon = Lexicon()
        lexicon.postings, lexicon._bearers = self.postings.layered(), layer_over(self._bearers)
        return lexicon

    def prepare(self, leaving: Wordings, arriving: Wordings) -> Commit:
        commit_postings = self.postings.prepare(leaving.texts, arriving.texts)

        def commit() -> None:
            commit_postings()
            for slot, name in leaving.names:
                self._bearers.setdefault(name, set()).remove(slot)
                if not self._bearers[name]:
                    del self._bearers[name]
            for slot, name in arriving.names:
                self._bearers.setdefault(name, set()).add(slot)

        return commit

    def bearers(self, name: str) -> set[int]:
        return self._bearers.get(name, set())

    def mentions(self, words: Sequence[str]) -> Iterator[tuple[int, int, set[int]]]:
        """Each run of these plain words that is something's name: where it starts and ends, and who bears it."""
        for start in range(len(words)):
            name = ""
            for end, word in enumerate(words[start : start + LONGEST_NAME], start + 1):
                name += word
                if name in self._bearers and (len(words) == end - start or name not in STOP_WORDS):
                    yield start, end, self._bearers[name]
