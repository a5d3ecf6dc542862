"""Gathers a query's matches into definitions, and works out which holds which."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from synaptide_adapters.extractors.chains import LITERAL, Chain, Chains
from synaptide_adapters.extractors.imports import read_imports
from synaptide_adapters.extractors.languages import Language
from synaptide_adapters.extractors.outline import CALLABLE, CLASS, CONSTANT, FILE, FUNCTION, PROPERTY, UNKNOWN, Import
from synaptide_adapters.extractors.syntax import Match, Span, Syntax, outermost
from synaptide_adapters.extractors.variables import Variables
from synaptide_adapters.extractors.written_types import LIST, named_type

EXTENSION, _VARIABLE = "extension", "variable"
_KINDS = (CLASS, FUNCTION, PROPERTY, EXTENSION, CONSTANT, _VARIABLE)
"""Where patterns of several kinds match one node, the earliest of these counts."""
_NO_OWNERS = re.compile(r"^(?:module\.)?exports$|^module$|\.prototype$")
_BEFORE_A_VALUE = re.compile(rb"(?:(?:await|new|try|mut)\b|[\s&*\\?!])*")
_DEEPEST = 32


class _Local(NamedTuple):
    name: Span
    takes_effect: int
    """Where its value ends. Within that, its name still means what it did before."""
    type: str


@dataclass(slots=True)
class Definition:
    kind: str
    span: Span
    name_span: Span
    name: str = ""
    owner: str = ""
    """A receiver that is written apart from its class."""
    body: Span | None = None
    type: str = ""
    parent: "Definition | None" = None
    children: "list[Definition]" = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    """The types of a class's attributes."""
    bases: list[str] = field(default_factory=list)
    interfaces: list[str] = field(default_factory=list)
    arity: int = -1
    outer_span: Span = (0, 0)
    """Its span with its decorators, its `export` and the like."""

    def around(self, *kinds: str) -> "Definition | None":
        """Itself or the nearest one that holds it, of these kinds."""
        found: Definition | None = self
        while found and found.kind not in kinds:
            found = found.parent
        return found


class Definitions:
    def __init__(self, code: bytes, syntax: Syntax, language: Language) -> None:
        """`code` is the source without its comments."""
        self._code, self._language = code, language
        self.file = Definition(FILE, (0, len(code)), (0, 0))
        self.in_order = [self.file]
        self._imports = outermost(syntax.spans["import"])
        self._blocks = outermost(syntax.spans["scope"])
        self.chains = Chains(code, syntax, self._casts(syntax.matches), names_have_dots=language.qualifier == ".")
        self.declared: list[Span] = [*syntax.spans["declared"], *self._imports]
        """Where names are declared or imported. A name there is no use of anything."""
        self._locals: list[_Local] = []
        self._nest(self._gather([match for match in syntax.matches if "name" in match]))
        self._starts = [definition.span[0] for definition in self.in_order]
        spans = {each.span: each.kind not in (FILE, CLASS, EXTENSION) for each in self.in_order}
        self.variables = Variables(language, syntax.spans["scope"], spans | {self.file.span: False})
        self.imports = self._read_imports(syntax)
        for match in syntax.matches:
            if "local" in match:
                self._note_local(match)
            elif "another_self" in match:
                self._note_another_self(match)
        self._declare_locals()
        for match in syntax.matches:
            if "field" in match:
                self._note_attribute(match)
            elif "base" in match or "interface" in match:
                self._note_base(match)

    def at(self, place: int) -> Definition:
        """Returns the innermost definition around this place."""
        found = self.in_order[bisect_right(self._starts, place) - 1]
        while found.parent and found.span[1] <= place:
            found = found.parent
        return found

    def _text(self, span: Span) -> str:
        return self._code[span[0] : min(span[1], span[0] + 400)].decode(errors="ignore")

    def _named_type(self, span: Span) -> str:
        return named_type(self._text(span), self._language.wrappers)

    def _casts(self, matches: list[Match]) -> dict[int, Chain]:
        casts = {}
        for match in matches:
            if "cast" in match:
                start, end = match["cast"][0].byte_range
                casts[end] = Chain(self._named_type(match["type"][0].byte_range) or UNKNOWN, start, -1)
        return casts

    def _type_in(self, match: Match) -> str:
        stated = self._named_type(match["type"][0].byte_range) if "type" in match else ""
        return stated or (self._type_of_value(match["value"][0].byte_range) if "value" in match else "")

    def _type_of_value(self, span: Span) -> str:
        """Returns the chain that a value such as `await Client(url)` or `self.client` is taken from."""
        start, end = span
        chain = self.chains.by_end.get(end)
        if not chain or not _BEFORE_A_VALUE.fullmatch(self._code, start, max(chain.start, start)):
            return LIST if self._code[start : start + 1] in (b"[", b"{") else ""
        if chain.dotted[0] == LITERAL:
            return LIST if chain.dotted == LITERAL else ""
        return "" if chain.dotted in self._language.wrappers else chain.dotted

    def _gather(self, matches: list[Match]) -> list[Definition]:
        found: dict[Span, Definition] = {}
        for match in matches:
            kind = next((kind for kind in _KINDS if kind in match), None)
            if kind is None:
                continue
            span, name = match[kind][0].byte_range, match["name"][0].byte_range
            if name[0] == name[1] or _is_within(name[0], self._imports):
                continue
            definition = found.get(span)
            if definition is None:
                definition = found[span] = Definition(kind, span, name)
            elif kind != definition.kind:
                definition.kind = min(kind, definition.kind, key=_KINDS.index)
            if "type" in match or not definition.type:  # A type that is stated counts for more than a value.
                definition.type = self._type_in(match) or definition.type
            if "body" in match:
                definition.body = match["body"][0].byte_range
            if "parameters" in match:
                definition.arity = sum(not each.is_extra for each in match["parameters"][0].named_children)
            if "owner" in match:
                definition.owner = named_type(_NO_OWNERS.sub("", self._text(match["owner"][0].byte_range)), ())
        return sorted(found.values(), key=lambda definition: (definition.span[0], -definition.span[1]))

    def _nest(self, definitions: list[Definition]) -> None:
        stack = [self.file]
        for definition in definitions:
            while len(stack) > 1 and stack[-1].span[1] < definition.span[1]:
                stack.pop()
            parent = stack[-1]
            self._name(definition)
            if definition.kind in (_VARIABLE, CONSTANT) and not self._is_constant(definition, parent):
                self._note_variable(definition, parent)
            elif definition.name and len(stack) < _DEEPEST:
                definition.kind = CONSTANT if definition.kind == _VARIABLE else definition.kind
                definition.parent = parent
                self.declared.append(definition.name_span)
                parent.children.append(definition)
                self.in_order.append(definition)
                stack.append(definition)

    def _note_variable(self, variable: Definition, parent: Definition) -> None:
        self._locals.append(_Local(variable.name_span, variable.span[1], variable.type))
        if parent.kind == CLASS:
            parent.fields[variable.name] = variable.type

    def _name(self, definition: Definition) -> None:
        written = self._text(definition.name_span)
        if definition.kind == EXTENSION:
            definition.name = named_type(written, ("mut", "dyn")).rpartition(".")[2]
            return
        qualifier = self._language.qualifier
        if qualifier and qualifier in written:
            owner, _, written = re.sub(r"<[^<>]*>(?=::)", "", written).rpartition(qualifier)
            definition.owner = owner.replace(qualifier, ".").strip(".")
        definition.name = " ".join(written.strip("`\"'").split()).replace(".", "·")

    def _is_constant(self, definition: Definition, parent: Definition) -> bool:
        if parent.kind in CALLABLE or parent.kind == CONSTANT or definition.name.strip("_") == "":
            return False
        if _is_within(definition.span[0], self._blocks):
            return False
        return definition.kind == CONSTANT or parent.kind == FILE or definition.name.isupper()

    def _note_base(self, match: Match) -> None:
        node = match["base" if "base" in match else "interface"][0]
        holder, base = self.at(node.start_byte), self._named_type(node.byte_range)
        if base and holder.kind in (CLASS, EXTENSION):
            base = self.variables.in_known_names(base, node.start_byte) or base
            (holder.bases if "base" in match else holder.interfaces).append(base)

    def _note_local(self, match: Match) -> None:
        name = match["local"][0].byte_range
        if not _is_within(name[0], self._imports):
            takes_effect = max(match["value"][0].end_byte, name[0]) if "value" in match else name[0]
            self._locals.append(_Local(name, takes_effect, self._type_in(match)))

    def _read_imports(self, syntax: Syntax) -> list[Import]:
        imports: dict[Import, None] = {}
        for place, each in read_imports(self._code, syntax, self._language):
            if place and each.alias and self._language.scope in ("file", "crate"):
                each = each._replace(alias=self.variables.declare_import(each.alias, place, len(imports)))
            imports[each] = None
        return list(imports)

    def _note_another_self(self, match: Match) -> None:
        start, end = match["another_self"][0].byte_range
        is_a_definition = self.at(start).kind in CALLABLE and self.at(start).span[1] == end
        if not is_a_definition:
            self.variables.declare_another_self(start)

    def _declare_locals(self) -> None:
        constants = {child.name for child in self.file.children}
        # Of several patterns that match one name, the one that knows most about it counts.
        by_name = {each.name: each for each in sorted(self._locals, key=lambda each: (each.name, bool(each.type)))}
        for span, takes_effect, type in by_name.values():
            name = self._text(span)
            self.declared.append(span)
            if name not in constants or self.at(span[0]) is not self.file or _is_within(span[0], self._blocks):
                self.variables.declare(name, span[0], takes_effect, type)

    def _note_attribute(self, match: Match) -> None:
        span = match["field"][0].byte_range
        if "receiver" not in match:
            self.declared.append(span)
        elif self._text(match["receiver"][0].byte_range) not in self._language.selves:
            return
        holder, name = self.at(span[0]).around(CLASS), self._text(span)
        if holder and not holder.fields.get(name):
            holder.fields[name] = self.variables.in_known_names(self._type_in(match), span[0])


def _is_within(place: int, spans: list[Span]) -> bool:
    """The spans are in order, and none lies within another."""
    before = bisect_right(spans, place, key=itemgetter(0)) - 1
    return before >= 0 and place < spans[before][1]
