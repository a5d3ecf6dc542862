"""Parses a file with tree-sitter and runs its language's query. `queries/README.md` lists what a query may capture."""

import importlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from operator import itemgetter
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from synaptide_adapters.extractors.languages import Language

Match = dict[str, list[Node]]
Span = tuple[int, int]

_SPANS = frozenset(
    "comment docstring string number layout parentheses group wrapper attribute scope import package "
    "use dot arguments passes called declared private static".split()
)
_IN_ANY_ORDER = frozenset(("use", "dot", "arguments", "passes"))
"""These are most of a file's captures, and `chains.py` puts them in order itself."""


class Syntax(NamedTuple):
    spans: dict[str, list[Span]]
    """The captures of which only the place matters, in order, with an outer one before those within it."""
    matches: list[Match]
    has_errors: bool


def parse(language: Language, source: bytes) -> Syntax:
    grammar, query, span_names = _loaded(language)
    if language.hidden:
        source = bytes(blanked(source, (found.span(1) for found in re.finditer(language.hidden, source))))
    root = tree_sitter.Parser(grammar).parse(source).root_node
    spans: dict[str, list[Span]] = {name: [] for name in _SPANS}
    matches = []
    for pattern, match in tree_sitter.QueryCursor(query).matches(root):
        name = span_names.get(pattern)
        if name is None:
            name = span_names[pattern] = next(iter(match.keys() & _SPANS), "")
        if name:
            spans[name].append(match[name][0].byte_range)
        else:
            matches.append(match)
    for name in _SPANS - _IN_ANY_ORDER:
        spans[name].sort(key=itemgetter(1), reverse=True)
        spans[name].sort(key=itemgetter(0))
    return Syntax(spans, matches, root.has_error)


@cache
def _loaded(language: Language) -> tuple[tree_sitter.Language, tree_sitter.Query, dict[int, str]]:
    module, _, function = (language.grammar or f"{language.name}:language").partition(":")
    grammar = tree_sitter.Language(getattr(importlib.import_module(f"tree_sitter_{module}"), function)())
    folder = files(__package__) / "queries"
    text = "\n".join((folder / f"{name}.scm").read_text("utf-8") for name in language.queries or (language.name,))
    return grammar, tree_sitter.Query(grammar, text), {}


def outermost(spans: list[Span]) -> list[Span]:
    """Those of these ordered spans that lie within no other."""
    kept, reached = [], 0
    for span in spans:
        if span[0] >= reached:
            kept.append(span)
            reached = span[1]
    return kept


def blanked(source: bytes, spans: Iterable[Span]) -> bytearray:
    """Returns the source with spaces in place of these spans."""
    code = bytearray(source)
    for start, end in spans:
        code[start:end] = b" " * (end - start)
    return code


def without_comments(source: bytes, syntax: Syntax) -> bytearray:
    return blanked(source, (*syntax.spans["comment"], *syntax.spans["docstring"]))
