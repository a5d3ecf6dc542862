"""Joins the names, dots and arguments that a query has captured into chains, such as `client.session().close()`."""

import re
from typing import NamedTuple

from synaptide_adapters.extractors.outline import CALLED, UNKNOWN
from synaptide_adapters.extractors.syntax import Syntax

LITERAL = '"'
"""Starts a chain on a string, whose methods are the language's own."""
_ARGUMENTS, _PASSES, _DOT, _USE = range(4)
"""Of two captures that start at one place, the earlier of these is read first."""
_SPACES = re.compile(rb"\s*")
_RESERVED = re.compile(r"[.\s(~]|^[?\"]")
"""These have a meaning in a stored reference, but a command's name or a quoted one may have them too."""
_LONGEST = 200


class Chain(NamedTuple):
    dotted: str
    """Its names joined by dots. `CALLED` follows each name that is called."""
    start: int
    last: int
    """Where its last name starts."""


class Chains:
    def __init__(self, code: bytes, syntax: Syntax, casts: dict[int, Chain], names_have_dots: bool) -> None:
        """`code` has no comments. `casts` has a chain for the type of each cast, by the place where the cast ends."""
        self._code, self._names_have_dots = code, names_have_dots
        self.by_end = {end: Chain(LITERAL, start, -1) for start, end in syntax.spans["string"]} | casts
        """The chain of each expression, by the place where the expression ends."""
        self._mentioned: dict[int, Chain] = {}
        self._read(syntax)

    def mentioned(self) -> list[Chain]:
        """Returns each chain that is called, and each other one that is not the start of a longer one, in order."""
        return [chain for last, chain in sorted(self._mentioned.items()) if last >= 0 and chain.dotted[0] != LITERAL]

    def _read(self, syntax: Syntax) -> None:
        kinds = {_ARGUMENTS: "arguments", _PASSES: "passes", _DOT: "dot", _USE: "use"}
        captures = sorted((start, kind, end) for kind, name in kinds.items() for start, end in syntax.spans[name])
        called = {end for _, end in syntax.spans["called"]}
        code, by_end, mentioned = self._code, self.by_end, self._mentioned
        receivers: dict[int, Chain] = {}  # By the place where the name after a dot starts.
        names_end = 0
        for start, kind, end in captures:
            if kind == _USE:
                if start < names_end or start == end:
                    continue  # It lies within the last name, as `total` does in `$total`.
                names_end = end
                name = code[start:end].decode(errors="ignore")
                if not (name.replace(".", "") if self._names_have_dots else name).isidentifier():
                    name = _RESERVED.sub("·", name.removeprefix(":") or name)  # Ruby may write a name as `:total`.
                if end in called:
                    name += CALLED
                chain = self._member(receivers[start], name, start) if start in receivers else Chain(name, start, start)
                by_end[end] = mentioned[start] = chain
                continue
            if kind == _PASSES and start in receivers:  # Java writes `list.<T>get()`.
                receivers[self._after_spaces(end)] = receivers[start]
            before = by_end.get(start) or self._before_spaces(start)
            if kind == _DOT:
                receivers[self._after_spaces(end)] = before or Chain(UNKNOWN, start, -1)
            if before and kind == _ARGUMENTS and before.dotted[-1] != CALLED:
                before = mentioned[before.last] = Chain(before.dotted + CALLED, before.start, before.last)
            if before:
                by_end[end] = before

    def _member(self, receiver: Chain, name: str, place: int) -> Chain:
        if receiver.dotted[-1] != CALLED:
            self._mentioned.pop(receiver.last, None)
        holder = receiver.dotted if len(receiver.dotted) < _LONGEST else UNKNOWN
        return Chain(f"{holder}.{name}", receiver.start, place)

    def _before_spaces(self, place: int) -> Chain | None:
        while place and self._code[place - 1] in b" \t\n":
            place -= 1
        return self.by_end.get(place)

    def _after_spaces(self, place: int) -> int:
        spaces = _SPACES.match(self._code, place)
        return spaces.end() if spaces else place
