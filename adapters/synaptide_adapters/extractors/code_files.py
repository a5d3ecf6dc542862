"""Turns a file of code into its symbols, each with its lines, its hashes and the names that it mentions."""

import inspect
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from functools import cache
from itertools import accumulate

from synaptide_adapters.extractors import syntax
from synaptide_adapters.extractors.chains import Chain
from synaptide_adapters.extractors.definitions import EXTENSION, Definition, Definitions
from synaptide_adapters.extractors.imports import read_package
from synaptide_adapters.extractors.languages import Language
from synaptide_adapters.extractors.outline import (
    CALLED,
    CLASS,
    CONSTANT,
    EVERYTHING,
    FILE,
    FUNCTION,
    METHOD,
    PRIVATE,
    PROPERTY,
    STATIC,
    FileOutline,
    Symbol,
    short_hash,
)
from synaptide_adapters.extractors.syntax import Span
from synaptide_adapters.extractors.tokens import Tokens
from synaptide_adapters.extractors.variables import IN_A_FUNCTION

DOC_CHARS = 600
SIGNATURE_CHARS = 300
_TELLING_BODY = 48
"""The characters, without layout, from which two like bodies are taken for one."""
_QUOTES = re.compile(r"""^[A-Za-z]{0,2}(\"\"\"|'''|["'])(.*)\1$""", re.DOTALL)
_LICENCE = re.compile(r"copyright|licen[sc]e|^!/|-\*-|frozen_string", re.IGNORECASE)
_PROPERTY = re.compile(rb"@[\w.]*(?:property|\.setter|\.deleter)\b|\b[gs]et $")
_WORD = re.compile(r"\w+")
_SPACE = ord(" ")


def read_code(language: Language, text: str, wanted_names: Collection[str] = ()) -> FileOutline:
    """Returns the code's outline. Mentions of `wanted_names` are kept even if nothing declares or imports them."""
    return _Reader(language, text.encode(), wanted_names).outline()


@cache
def _comment_marks(line_comment: str) -> re.Pattern[str]:
    """Returns a pattern for the marks at the start and the end of a comment's lines."""
    return re.compile(rf"^[ \t]*(?:/\*+!?|\*+/|\*|#+|{re.escape(line_comment)}+!?) ?|\*+/[ \t]*$", re.MULTILINE)


class _Reader:
    def __init__(self, language: Language, source: bytes, wanted_names: Collection[str]) -> None:
        self._language, self._source, self._wanted_names = language, source, wanted_names
        self._syntax = syntax.parse(language, source)
        spans = self._syntax.spans
        self._code = bytes(syntax.without_comments(source, self._syntax))
        self._definitions = Definitions(self._code, self._syntax, language)
        self._tokens = Tokens(source, spans, language.has_string_prefixes)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
        self._wrappers = spans["wrapper"]
        self._attributes = {end: start for start, end in spans["attribute"]}
        self._comments = {self._before(end): start for start, end in spans["comment"]}
        self._docstrings = spans["docstring"]
        self._modifiers = {span: modifier for modifier in (PRIVATE, STATIC) for span in spans[modifier]}
        for definition in self._definitions.in_order:
            definition.outer_span = self._widened(definition)
        self._chains = self._chains_that_may_refer()
        self._chain_places = [chain.last for chain in self._chains]

    def _chains_that_may_refer(self) -> list[Chain]:
        """Returns the chains that may mean a symbol. A name that is being declared does not, nor does a built-in."""
        language, definitions = self._language, self._definitions
        without_declared = syntax.blanked(self._code, definitions.declared)
        chains = [chain for chain in definitions.chains.mentioned() if without_declared[chain.last] != _SPACE]
        if language.scope != "file" or any(each.name == EVERYTHING for each in definitions.imports):
            return chains
        known = {*language.selves, *language.supers, *self._wanted_names, *(each.name for each in definitions.in_order)}
        known.update(each.alias.partition(IN_A_FUNCTION)[0] for each in definitions.imports)
        known.update([name + CALLED for name in known])
        return [chain for chain in chains if chain.dotted in known or "." in chain.dotted]

    def outline(self) -> FileOutline:
        language = self._language
        imports = self._definitions.imports
        symbols: list[Symbol] = []
        self._add(self._definitions.file, "", 0, symbols)
        self._pass_on_bases(symbols)
        package = read_package(self._code, self._syntax, language)
        return FileOutline(symbols, imports, language.name, has_errors=self._syntax.has_errors, package=package)

    def _add(self, definition: Definition, scope: str, parent: int, symbols: list[Symbol]) -> None:
        qualified = ".".join(filter(None, (scope, definition.owner, definition.name)))
        if definition.kind != EXTENSION:
            symbols.append(self._symbol(definition, qualified, parent))
            parent = len(symbols) - 1
        for child in definition.children:
            self._add(child, qualified, parent, symbols)

    def _symbol(self, definition: Definition, qualified: str, parent: int) -> Symbol:
        start, end = definition.outer_span
        name_start, name_end = definition.name_span
        tokens = self._tokens.of((start, name_start), (name_end, end)) if name_end else self._tokens.of((start, end))
        body = self._tokens.of(definition.body) if definition.body else tokens
        first = start if definition.kind == FILE else self._comment_start(start)
        variables = self._definitions.variables
        return Symbol(
            self._type(definition, start),
            qualified,
            definition.name,
            self._line(first),
            self._line(name_start),
            self._line(max(self._before(end) - 1, start)),
            parent,
            self._signature(definition),
            self._doc(definition, (first, start)),
            short_hash(tokens),
            short_hash(body) if len(body) >= _TELLING_BODY else "",
            len(tokens),
            gives=variables.in_known_names(definition.type, definition.span[0]),
            bases=definition.bases,
            interfaces=definition.interfaces,
            fields={name: variables.in_known_names(type, start) for name, type in definition.fields.items() if type},
            references=self._references(definition),
            modifier=self._modifiers.get(definition.name_span, ""),
            arity=definition.arity,
        )

    def _type(self, definition: Definition, start: int) -> str:
        holder = definition.parent.kind if definition.parent else FILE
        if definition.kind != FUNCTION or not (definition.owner or holder in (CLASS, EXTENSION, CONSTANT)):
            return definition.kind
        return PROPERTY if _PROPERTY.search(self._source, start, definition.name_span[0]) else METHOD

    def _widened(self, definition: Definition) -> Span:
        """Returns the definition's span with its decorators, its `export` and the like."""
        start, end = definition.span
        if definition.kind == FILE:
            return start, end
        place = bisect_right(self._wrappers, (start, len(self._source)))
        for before, after in reversed(self._wrappers[max(place - 2, 0) : place]):
            if after >= end and not self._source[end:after].strip(b"; \n") and before > self._floor(definition):
                start, end = before, after
        while (attribute := self._attributes.get(self._before(start))) is not None:
            start = attribute
        return start, end

    def _floor(self, definition: Definition) -> int:
        """A wrapper that starts before the name of its parent is the parent's."""
        return definition.parent.name_span[1] - 1 if definition.parent else -1

    def _before(self, place: int) -> int:
        """Where the spaces that end here begin."""
        while place and self._source[place - 1] in b" \t\n":
            place -= 1
        return place

    def _comment_start(self, start: int) -> int:
        """Of the comments that stand on lines of their own just above."""
        while (above := self._comments.get(end := self._before(start))) is not None:
            is_alone = not self._source[self._line_starts[self._line(above) - 1] : above].strip()
            if not is_alone or self._source.count(b"\n", end, start) > 1:
                break
            start = above
        return start

    def _line(self, place: int) -> int:
        return bisect_right(self._line_starts, place)

    def _signature(self, definition: Definition) -> str:
        if definition.kind == FILE:
            return ""
        start, end = definition.span[0], definition.body[0] if definition.body else definition.span[1]
        if comment := self._comments.get(self._before(end)):
            end = max(self._comment_start(comment), definition.name_span[1])
        written = self._source[start : min(end, start + 4 * SIGNATURE_CHARS)].decode(errors="ignore")
        return " ".join(written.split()).replace("( ", "(").replace(", )", ")").rstrip(":;")[:SIGNATURE_CHARS]

    def _doc(self, definition: Definition, comments: Span) -> str:
        after = definition.body[0] if definition.body else 0 if definition.kind == FILE else definition.span[1]
        place = bisect_left(self._docstrings, (after, 0))
        if place < len(self._docstrings):
            start, end = self._docstrings[place]
            if start - after < 2000 and not self._code[after:start].strip():
                return inspect.cleandoc(_QUOTES.sub(r"\2", self._source[start:end].decode()))[:DOC_CHARS]
        written = self._source[comments[0] : comments[1]].decode()
        text = _comment_marks(self._language.line_comment).sub("", written).strip()
        return "" if _LICENCE.search(text) or not _WORD.search(text) else text[:DOC_CHARS]

    def _references(self, definition: Definition) -> dict[str, list[int]]:
        references: dict[str, list[int]] = {}
        as_stored, line_starts = self._definitions.variables.reference, self._line_starts
        for start, end in self._own_spans(definition):
            first, last = bisect_left(self._chain_places, start), bisect_left(self._chain_places, end)
            for dotted, _, place in self._chains[first:last]:
                reference = as_stored(dotted, place)
                if reference:
                    references.setdefault(reference, []).append(bisect_right(line_starts, place))
        return dict(sorted(references.items()))

    def _own_spans(self, definition: Definition) -> Iterator[Span]:
        """Yields the stretches of a definition that belong to no symbol within it."""
        start, end = definition.outer_span
        for child in definition.children:
            for inner in child.children if child.kind == EXTENSION else [child]:
                before, after = inner.outer_span
                yield start, before
                start = after
        yield start, end

    def _pass_on_bases(self, symbols: list[Symbol]) -> None:
        """What an extension implements, its class does. If the class is in another file, its methods here do."""
        classes = {symbol.name: symbol for symbol in symbols if symbol.type == CLASS}
        for extension in self._definitions.in_order:
            if extension.kind == EXTENSION and extension.name in classes:
                classes[extension.name].interfaces += [*extension.bases, *extension.interfaces]
            elif extension.kind == EXTENSION:
                for method in extension.children:
                    method.interfaces += [*extension.bases, *extension.interfaces]
