"""Gathers a query's matches into definitions, and works out which holds which."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

from synaptide_adapters.extractors.languages import Language
from synaptide_adapters.extractors.outline import CALLABLE, CLASS, CONSTANT, FILE, FUNCTION, PROPERTY
from synaptide_adapters.extractors.references import made_type, named_type
from synaptide_adapters.extractors.syntax import Match, Span, Syntax, outermost

EXTENSION, _VARIABLE = "extension", "variable"
_KINDS = (CLASS, FUNCTION, PROPERTY, EXTENSION, CONSTANT, _VARIABLE)
"""Where patterns of several kinds match one node, the earliest of these counts."""
_NO_OWNERS = re.compile(r"^(?:module\.)?exports$|^module$|\.prototype$")
_DEEPEST = 32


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
    variables: dict[str, str] = field(default_factory=dict)
    """The types of a function's locals, or of a class's attributes."""
    bases: list[str] = field(default_factory=list)
    interfaces: list[str] = field(default_factory=list)

    def around(self, *kinds: str) -> "Definition | None":
        """Itself or the nearest one that holds it, of these kinds."""
        found: Definition | None = self
        while found and found.kind not in kinds:
            found = found.parent
        return found


class Definitions:
    def __init__(self, source: bytes, syntax: Syntax, language: Language) -> None:
        self._source, self._language = source, language
        self.file = Definition(FILE, (0, len(source)), (0, 0))
        self.in_order = [self.file]
        self.imports = sorted(match["import"][0].byte_range for match in syntax.matches if "import" in match)
        self._closures = outermost(syntax.spans["closure"])
        self._nest(self._gather(syntax.matches))
        self._starts = [definition.span[0] for definition in self.in_order]
        attributes = []
        for match in syntax.matches:
            if "local" in match:
                node = match["local"][0]
                _note(self.at(node.start_byte).variables, self._text(node.byte_range), self._type_in(match))
            elif "field" in match:
                attributes.append(match)
            elif "base" in match or "interface" in match:
                self._note_base(match)
        for match in attributes:
            self._note_attribute(match)

    def at(self, place: int) -> Definition:
        found = self.in_order[bisect_right(self._starts, place) - 1]
        while found.parent and found.span[1] <= place:
            found = found.parent
        return found

    def _text(self, span: Span) -> str:
        return self._source[span[0] : min(span[1], span[0] + 400)].decode(errors="ignore")

    def _type_in(self, match: Match) -> str:
        stated = named_type(self._text(match["type"][0].byte_range)) if "type" in match else ""
        return stated or (made_type(self._text(match["value"][0].byte_range)) if "value" in match else "")

    def _gather(self, matches: list[Match]) -> list[Definition]:
        found: dict[Span, Definition] = {}
        imports = set(self.imports)
        for match in matches:
            if "name" not in match or (kind := next((kind for kind in _KINDS if kind in match), None)) is None:
                continue
            span, name = match[kind][0].byte_range, match["name"][0].byte_range
            if span in imports or name[0] == name[1]:
                continue
            definition = found.setdefault(span, Definition(kind, span, name))
            definition.kind = min(kind, definition.kind, key=_KINDS.index)
            definition.type = definition.type or self._type_in(match)
            if "body" in match:
                definition.body = match["body"][0].byte_range
            if "owner" in match:
                definition.owner = named_type(_NO_OWNERS.sub("", self._text(match["owner"][0].byte_range)))
        return sorted(found.values(), key=lambda definition: (definition.span[0], -definition.span[1]))

    def _nest(self, definitions: list[Definition]) -> None:
        stack = [self.file]
        for definition in definitions:
            while len(stack) > 1 and stack[-1].span[1] < definition.span[1]:
                stack.pop()
            parent = stack[-1]
            self._name(definition)
            if definition.kind in (_VARIABLE, CONSTANT) and not self._is_constant(definition, parent):
                _note(parent.variables, definition.name, definition.type)
            elif definition.name and len(stack) < _DEEPEST:
                definition.kind = CONSTANT if definition.kind == _VARIABLE else definition.kind
                definition.parent = parent
                parent.children.append(definition)
                self.in_order.append(definition)
                stack.append(definition)

    def _name(self, definition: Definition) -> None:
        written = self._text(definition.name_span)
        if definition.kind == EXTENSION:
            definition.name = named_type(written).rpartition(".")[2]
            return
        if "::" in written and self._language.name != "bash":
            owner, _, written = re.sub(r"<[^<>]*>(?=::)", "", written).rpartition("::")
            definition.owner = owner.replace("::", ".").strip(".")
        definition.name = " ".join(written.strip("`\"'").split()).replace(".", "·")

    def _is_constant(self, definition: Definition, parent: Definition) -> bool:
        if parent.kind in CALLABLE or parent.kind == CONSTANT or definition.name.strip("_") == "":
            return False
        closure = bisect_right(self._closures, (definition.span[0], len(self._source))) - 1
        if closure >= 0 and definition.span[0] < self._closures[closure][1]:
            return False
        return definition.kind == CONSTANT or parent.kind == FILE or definition.name.isupper()

    def _note_base(self, match: Match) -> None:
        node = match["base" if "base" in match else "interface"][0]
        holder, base = self.at(node.start_byte), named_type(self._text(node.byte_range))
        if base and holder.kind in (CLASS, EXTENSION):
            (holder.bases if "base" in match else holder.interfaces).append(base)

    def _note_attribute(self, match: Match) -> None:
        node = match["field"][0]
        if "receiver" in match and self._text(match["receiver"][0].byte_range) not in self._language.selves:
            return
        place, type = self.at(node.start_byte), self._type_in(match)
        root, dot, rest = type.partition(".")
        if place.kind != CLASS and root in place.variables and root not in self._language.selves:
            type = place.variables[root] and place.variables[root] + dot + rest
        if (holder := place.around(CLASS)) and not holder.variables.get(name := self._text(node.byte_range)):
            holder.variables[name] = type


def _note(variables: dict[str, str], name: str, type: str) -> None:
    """A variable that is given two types has none."""
    if variables.setdefault(name, type) != type:
        variables[name] = ""
