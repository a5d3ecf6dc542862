"""What is read from one file."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

FILE, CLASS, FUNCTION, METHOD, PROPERTY, CONSTANT = "file", "class", "function", "method", "property", "constant"
SECTION, PIECE = "section", "piece"
"""A document's part under one heading, and a stretch of any other text."""
CALLABLE = frozenset((FUNCTION, METHOD, PROPERTY))

UNKNOWN = "?"
"""Starts a reference whose receiver has no known type: `?.close`."""
TYPED = "~"
"""Starts a reference in which a variable was replaced by its type: `~Client.close`."""
SELF, SUPER = "<self>", "<super>"
CALLED = "("
"""Follows each name of a reference that is called: `client.session(.close(`."""
EVERYTHING = "*"
ITSELF = "self"
"""The name by which an import means the module in which it stands."""
DEFAULT = "default"
"""The name of what a module exports as a whole."""
PRIVATE, STATIC = "private", "static"
"""A definition that its file keeps to itself, and a method of a class rather than of its objects."""


class Import(NamedTuple):
    module: str
    """As it is written, with slashes between its parts. A relative one starts with `./` or `../`.

    It is empty where a file exports a name of its own.
    """
    name: str = ""
    """What is taken from it: a name, `EVERYTHING`, or nothing for the module itself."""
    alias: str = ""
    """The name that this gives to it, if any."""


@dataclass(slots=True)
class Symbol:
    type: str
    qualified: str
    """Its owners' names and its own, joined by dots. The file's is empty."""
    name: str
    start: int
    """Its first line, which may be a comment or a decorator."""
    line: int
    end: int
    parent: int = 0
    """The place in its file's list of the symbol that holds it."""
    signature: str = ""
    doc: str = ""
    hash: str = ""
    """Of its tokens, without its own name, comments and layout."""
    body_hash: str = ""
    """The same for its body alone. Empty if that is so short that two authors might write it alike."""
    size: int = 0
    """The characters that were hashed."""
    text: str = ""
    """Its lines from `start` on. Those that belong to a symbol within it are empty."""
    gives: str = ""
    """The type that a function returns or a constant holds."""
    bases: list[str] = field(default_factory=list)
    interfaces: list[str] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    """The types of a class's attributes."""
    references: dict[str, list[int]] = field(default_factory=dict)
    """The dotted names that its own code mentions, each with the numbers of its lines."""
    modifier: str = ""
    """`PRIVATE` or `STATIC`, in the languages where that decides what a name means."""
    arity: int = -1
    """How many parameters a method has, in the languages where it may overload a method of its base class."""


@dataclass(slots=True)
class FileOutline:
    symbols: list[Symbol]
    """The file itself, and then the rest in order. A file that is not text has none."""
    imports: list[Import] = field(default_factory=list)
    language: str = ""
    left_out: str = ""
    """Why it is known by name only."""
    has_errors: bool = False
    """Its grammar could not make sense of all of it, so symbols may be missing."""
    package: str = ""
    """The package or namespace that it declares, with slashes between its parts."""
    manifest: dict[str, Any] = field(default_factory=dict)
    """What it says about the names of modules, if it is a file such as `go.mod`. See `manifests.py`."""


def short_hash(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()
