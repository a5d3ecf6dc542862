"""Decides whether a caller's Cypher may reach an engine.

A read-only transaction still lets a query read and write files, so the statement's tokens are checked here. The engine
gets the text back without comments: then it and this reader need agree only on where strings and quoted names end.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from synaptide_schema import limits
from synaptide_schema.errors import Invalid, NotAllowed

# Anything outside ASCII is a gap, so that no kind of space that an engine knows can hide a keyword inside a word.
_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*.*?\*/)
      | (?P<string>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")
      | (?P<quoted>`[^`]*`)
      | (?P<unclosed>['"`]|/\*)
      | (?P<word>[A-Za-z0-9_]+)
      | (?P<mark>[!-~])
      | (?P<gap>[^!-~]+)""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(r"\d+(E\d*)?")
_PARAMETER = re.compile(r"\$(?:(\w+)|`([^`]*)`)")
_FIRST_WORDS = ("MATCH", "OPTIONAL", "UNWIND", "WITH", "RETURN", "CALL", "CREATE", "MERGE")
_FILE_READS = (["FROM"], ["CSV"], ["WITH", "HEADERS"])


class Token(NamedTuple):
    kind: str
    text: str
    """Words are in upper case."""
    start: int
    end: int


class Statement(NamedTuple):
    text: str
    tokens: list[Token]

    def parameters(self) -> set[str]:
        found = (_PARAMETER.match(self.text, token.start) for token in self.tokens if token.text == "$")
        return {name[1] or name[2] or "" for name in found if name}

    def used(self, parameters: dict[str, object]) -> dict[str, object]:
        """Those of these parameters that the statement names, which must be all that it names."""
        if missing := self.parameters() - parameters.keys():
            raise Invalid(f"The query uses ${min(missing)}, which is not in `parameters`.")
        return {name: parameters[name] for name in self.parameters()}


def check(query: str, procedures: Collection[str]) -> Statement:
    """The statement to run, or an error. `procedures` are those that CALL may name, in upper case."""
    statement = read(query)
    words = [token.text for token in statement.tokens]
    if not words:
        raise Invalid("The query is empty.")
    if ";" in words:
        raise Invalid("Send one statement a call: something follows a ';'.")
    if words[0] not in _FIRST_WORDS:
        raise NotAllowed(
            f"A query cannot start with {words[0][:40]}. Start it like `MATCH (n:Node) RETURN n`. "
            "Files, extensions, settings, transactions and the schema are out of reach."
        )
    if words[0] == "CREATE" and words[1:2] != ["("] and words[2:3] != ["="]:
        raise NotAllowed("CREATE may make nodes and relationships only; the schema is fixed.")
    for place, token in enumerate(statement.tokens):
        if token.kind != "word":
            continue
        if token.text[0].isdigit() and not _NUMBER.fullmatch(token.text):
            raise Invalid(f"{token.text[:40]} is no decimal number. Put a space between a number and a word.")
        if token.text == "LOAD" and any(words[place + 1 :][: len(rest)] == rest for rest in _FILE_READS):
            raise NotAllowed("LOAD reads files, which no query may do. Pass the data in `parameters`, and UNWIND it.")
        if token.text == "CALL":
            _check_call(statement.tokens[place + 1 : place + 12], procedures, first=place == 0)
    _check_nesting(words)
    return statement


def read(query: str) -> Statement:
    pieces: list[str] = []
    tokens: list[Token] = []
    length = 0
    for found in _TOKEN.finditer(query):
        kind, text = found.lastgroup or "", found[0]
        if kind == "unclosed":
            raise Invalid(f"The {text} at character {found.start() + 1} of the query is never closed.")
        if kind == "comment":
            text = re.sub(r"[^\n]", " ", text)  # The same size, so that an engine's error points at the right place.
        elif kind != "gap":
            tokens.append(Token(kind, text.upper() if kind == "word" else text, length, length + len(text)))
        pieces.append(text)
        length += len(text)
    while tokens and tokens[-1].text == ";":
        length = tokens.pop().start
    return Statement("".join(pieces)[:length], tokens)


def may_see_synapses(statement: Statement) -> bool:
    """Returns False only if each relationship in the statement has a type, and none is SYNAPSE."""
    words = ["", *(token.text.strip("`").upper() for token in statement.tokens), "", "", ""]
    dashes = (place for place, word in enumerate(words) if word == "-")
    are_typed = (words[n - 1] == "]" or (words[n + 1] == "[" and ":" in words[n + 2 : n + 4]) for n in dashes)
    return "SYNAPSE" in words or not all(are_typed) or not statement.text.isascii()  # Kùzu knows other dashes.


def _check_call(following: list[Token], procedures: Collection[str], first: bool) -> None:
    """A variable or property may be named `call`, but then no name, gap or block comes next."""
    name = ""
    for token in following:
        if token.text != "." and (token.kind not in ("word", "quoted") or (name and not name.endswith("."))):
            break
        name += token.text
    is_variable = name.startswith(".") or name in ("AS", "ORDER", "WHERE", "RETURN", "IS", "AND", "OR", "LIMIT")
    if not first and (is_variable or (not name and not (following and following[0].text in "({"))):
        return
    if name not in procedures:
        allowed = ", ".join(sorted(procedure.lower() for procedure in procedures))
        raise NotAllowed(f"CALL is allowed only for {allowed}. Quote a variable that is named `call`.")


def _check_nesting(words: list[str]) -> None:
    depth = 0
    for word in words:
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        if depth > limits.CYPHER_NESTING:
            raise Invalid(f"The query nests brackets over {limits.CYPHER_NESTING} deep. Flatten it with WITH.")
