"""The interface of a store. tests/stores/test_contract.py is its contract."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from threading import Event
from typing import Any, NamedTuple, Protocol

from synaptide_schema import limits
from synaptide_schema.errors import Damaged
from synaptide_schema.record import Changeset, Delta, Record
from synaptide_schema.rows import Row

TOO_SLOW = f"The query ran over {limits.CYPHER_SECONDS} seconds. Narrow it, or bound its paths."
WRITE_NOT_ASKED = (
    "This query would write, and here Cypher only reads. To store, correct or remove something, use `remember`, "
    "`relink`, `retire` or `forget`. An admin can run it as it is with `synaptide recall --write`."
)


class Query(NamedTuple):
    text: str
    parameters: dict[str, Any]
    limit: int
    abandoned: Event | None = None
    """It is set once nobody waits for the answer. A store may then stop the query."""


class Rows(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    """Plain JSON values."""
    truncated: bool


class Export(NamedTuple):
    """All that a store holds, in the format that it has."""

    format: int
    revision: int
    rows: list[dict[str, Any]]


class WriteConflict(Exception):
    """Another replica wrote first. Nothing was applied: catch up and plan again."""


@dataclass
class Remains:
    """What can still be read of a damaged log."""

    acknowledged: int | None
    """The last revision that is known to have been written."""
    base: Record = field(default_factory=Record)
    """The sound rows of the record with which the log began."""
    lost_kinds: list[type] = field(default_factory=list)
    """The kinds of row of which `base` may lack some."""
    changes: list[Changeset] = field(default_factory=list)
    """The sound changesets in order. Their revisions have a gap where one is lost."""
    damaged: list[bytes] = field(default_factory=list)
    """The lines that are not as they were written."""


class DamagedLog(Damaged):
    """Some of the log cannot be read, or may not be there. Without `remains`, nothing can be rescued from it."""

    def __init__(self, message: str, remains: Remains | None = None) -> None:
        super().__init__(message)
        self.remains = remains


class Store(Protocol):
    dialect: str
    is_shared: bool
    """Whether other replicas may write to it too."""

    def format(self) -> int:
        """While it is an earlier one than this release's, only `export`, `replace` and `close` may be called."""

    def export(self) -> Export: ...

    def replace(self, record: Record) -> None:
        """Hold this record alone, in this release's format, all or nothing. Its revision follows the export's."""

    def load(self) -> Record: ...

    def apply(self, changes: Changeset) -> None:
        """Durably, all or nothing. After an `Unavailable`, only `load` can tell which."""

    def check(self) -> None:
        """Raises `Damaged` if what it holds is no longer as it was written."""

    def revision(self) -> int: ...

    def changes_since(self, revision: int) -> list[Delta] | None:
        """What was written after this revision, or None if the store no longer knows."""

    def earlier_rows(self) -> Iterator[Row]:
        """Yields the rows that its files may still hold although they have been changed or removed."""

    def query(self, query: Query) -> Rows:
        """Run a caller's Cypher, read-only."""

    def rehearse(self, query: Query) -> tuple[Rows, Record]:
        """Run a caller's writing Cypher on a copy, and give what the copy then holds, unchecked."""

    def edge_types(self) -> list[str]: ...

    def compact(self) -> None: ...

    def close(self) -> None: ...
