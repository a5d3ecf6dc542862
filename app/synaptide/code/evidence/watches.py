"""How the hashes of a fact's evidence are written down."""

from collections.abc import Sequence
from typing import NamedTuple

from synaptide.code.evidence.passages import MARK_CHARS, split_marks
from synaptide.code.evidence.places import PLACE_CHARS
from synaptide_adapters.extractors.outline import short_hash
from synaptide_schema.rows import Node
from synaptide_schema.symbols import bare_name

STATE_CHARS = PLACE_CHARS + MARK_CHARS


class Watch(NamedTuple):
    """One symbol of a fact's evidence."""

    state: str
    """Its place, and then the mark of its content."""
    statements: Sequence[str] = ()
    """The marks of the statements that are watched, in order. With none, all of it is watched."""

    @classmethod
    def read(cls, text: str) -> "Watch":
        return cls(text[:STATE_CHARS], split_marks(text[STATE_CHARS:]))

    def written(self) -> str:
        return self.state + "".join(self.statements)


def name_mark(node: Node) -> str:
    return short_hash(bare_name(node).encode())
