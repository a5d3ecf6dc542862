"""What every reply says of a node or a fact."""

from typing import NotRequired

from typing_extensions import TypedDict


class ItemInfo(TypedDict):
    id: str
    source: str
    gid: str
    kind: str
    label: str
    text: str
    file: str
    line: int | None


class Marks(TypedDict):
    """The reasons not to take an item at its word."""

    stale: bool
    """Something that the fact is about has gone."""
    changed: bool
    """The fact's evidence has changed since it was written or confirmed."""
    nearby: bool
    """Its evidence has not, but other code that it may rest on has."""
    branch: NotRequired[str]
    """The fact was written on this branch, which is not the asker's and is not merged."""
    status: NotRequired[str]
    """The text is from a decision record that is not in force, such as one that is superseded or only proposed."""
    conflicts: NotRequired[list[str]]
    """In a brief, or where asked for, the ids of the facts that may contradict it. The newer comes first."""
    truncated: NotRequired[bool]
    """Its text was cut, to keep the reply small. `GET /v1/nodes/{id}` has all of it."""
