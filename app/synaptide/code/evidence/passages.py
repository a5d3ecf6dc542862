"""A passage is the statements of one symbol, without those of the symbols within it. Evidence is made of their marks.

A mark is the start of a hash. How marks are made is part of the stored format, and of the bundle's.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from synaptide.code.text import own_lines, props_of, symbols_in, text_of
from synaptide.core.view import View
from synaptide.index.terms import analyse, terms, words_in
from synaptide_adapters.extractors.languages import Language, language_of
from synaptide_adapters.extractors.outline import CLASS, FILE, short_hash
from synaptide_adapters.extractors.statements import Statement, bare_code, sentences, statements
from synaptide_adapters.extractors.text_files import is_document
from synaptide_schema.rows import Node

MARK_CHARS = 5
_ASSIGNMENT = re.compile(r"^(?:[\w@#.?<>*&$]+ )*?(\w+) (?:\? )?(?::(?! :)|=(?! [=>]))")


def mark_of(text: str) -> str:
    return short_hash(text.encode())[:MARK_CHARS]


def split_marks(text: str, chars: int = MARK_CHARS) -> list[str]:
    """Marks are stored without anything between them."""
    return [text[start : start + chars] for start in range(0, len(text), chars)]


class StatementMarks(NamedTuple):
    """A statement can be watched in three ways. Each also covers the conditions under which it stands."""

    exact: str
    without_messages: str
    with_its_block: str


class Passage:
    """Each of its properties is worked out when it is first needed, since most passages need few."""

    def __init__(self, text: str, language: Language | None, is_prose: bool, is_a_definition: bool) -> None:
        """The first statement of a definition is its signature, which is no condition of the others."""
        self.text, self._language = text, language
        self._is_prose, self._is_a_definition = is_prose, is_a_definition

    @cached_property
    def statements(self) -> list[Statement]:
        return sentences(self.text) if self._is_prose else statements(self.text, self._language)

    @cached_property
    def all_terms(self) -> frozenset[str]:
        """The terms of its code and of its comments."""
        return frozenset(term for word in set(words_in(self.text)) for term in analyse(word).terms)

    @cached_property
    def block_ends(self) -> list[int]:
        """For each statement, the place after the last one that stands within it."""
        ends = list(range(1, len(self.statements) + 1))
        for place in reversed(range(len(ends))):
            parent = self.statements[place].parent
            if parent >= 0:
                ends[parent] = max(ends[parent], ends[place])
        return ends

    @cached_property
    def marks(self) -> list[StatementMarks]:
        """Statements that are just alike are numbered and counted, so that none can stand in for another."""
        conditions: list[str] = []
        for each in self.statements:
            is_outermost = each.parent < 0 or (self._is_a_definition and self.statements[each.parent].parent < 0)
            above = "" if is_outermost else conditions[each.parent] + self.statements[each.parent].without_messages
            conditions.append(above and mark_of(above))
        blocks = [""] * len(conditions)
        for place in reversed(range(len(blocks))):
            each = self.statements[place]
            blocks[place] = mark_of(f"{each.without_messages}\n{blocks[place]}")
            if each.parent >= 0:
                blocks[each.parent] += blocks[place]
        spellings = [
            (f"{above} exact {each.code}", f"{above} plain {each.without_messages}", f"{above} block {block}")
            for above, each, block in zip(conditions, self.statements, blocks, strict=True)
        ]
        counts = Counter(spelling for three in spellings for spelling in three)
        marks, earlier = [], Counter[str]()
        for three in spellings:
            marks.append(StatementMarks(*(mark_of(f"{earlier[each]} {counts[each]} {each}") for each in three)))
            earlier.update(three)
        return marks

    @cached_property
    def whole_mark(self) -> str:
        return mark_of(bare_code(self.text, self._language))

    @cached_property
    def code_terms(self) -> list[frozenset[str]]:
        return [frozenset(terms(each.code)) for each in self.statements]

    @cached_property
    def cue_terms(self) -> list[frozenset[str]]:
        """The terms of each statement apart from its messages, whose wording seldom makes a fact false."""
        return [frozenset(terms(each.without_messages)) for each in self.statements]

    @cached_property
    def remark_terms(self) -> list[frozenset[str]]:
        return [frozenset(terms(each.remark)) for each in self.statements]

    @cached_property
    def assigned(self) -> dict[str, list[int]]:
        """The places of the statements that give a value to each name, as `self.limit = 3` and `limit: 3` do."""
        places: dict[str, list[int]] = {}
        for place, each in enumerate(self.statements):
            found = _ASSIGNMENT.match(each.code, 0, 200)
            if found:
                places.setdefault(found[1], []).append(place)
        return places

    def block(self, place: int) -> range:
        return range(place, self.block_ends[place])

    def around(self, place: int) -> Iterator[int]:
        """Yields the places of the statements that this one stands in, the innermost first."""
        place = self.statements[place].parent
        while place >= 0:
            yield place
            place = self.statements[place].parent


def is_parsed(view: View, file: Node) -> bool:
    """Tells whether a file's statements are shared out among its symbols. Any other file is a single passage."""
    return language_of(file.file, own_lines(view, file)) is not None


def passages_in(view: View, file: Node) -> list[Node]:
    """Returns the nodes whose passages make up the file."""
    if not is_parsed(view, file):
        return [file]
    return [node for node, props in symbols_in(view, file.source, file.file) if props.type]


def passage_text(view: View, node: Node) -> str:
    if node.is_file and not is_parsed(view, node):
        return text_of(view, node, with_forgotten=True)
    return own_lines(view, node)


def passage_of(view: View, node: Node) -> Passage:
    text = passage_text(view, node)
    return _passage(text, language_of(node.file, text), is_document(node.file), not node.is_file)


_passage = lru_cache(maxsize=2048)(Passage)


def content_mark(view: View, node: Node) -> str:
    """Returns a mark that changes when the node's passage does. A class's does not change with its methods."""
    props = props_of(view, node)
    assert props
    if props.type == CLASS or (props.type == FILE and is_parsed(view, node)):
        return passage_of(view, node).whole_mark
    return mark_of(props.hash)
