"""What every reply says of a node or a fact."""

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
