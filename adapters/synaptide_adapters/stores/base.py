"""The interface of a store. tests/stores/test_contract.py is its contract."""

from typing import Any, NamedTuple, Protocol

from synaptide_schema.record import Changeset, Record


class Query(NamedTuple):
    text: str
    parameters: dict[str, Any]
    limit: int


class Rows(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    """Plain JSON values."""
    truncated: bool


class Outpaced(Exception):
    """Another replica wrote first. Nothing was applied: catch up and plan again."""


class Store(Protocol):
    dialect: str

    def load(self) -> Record: ...

    def apply(self, changes: Changeset) -> None:
        """Durably, all or nothing. After an `Unavailable`, only `load` can tell which."""

    def is_at(self, revision: int) -> bool:
        """Whether no other replica has written since this revision."""

    def changes_since(self, record: Record) -> Changeset:
        """What brings this record, loaded earlier, up to date."""

    def query(self, query: Query) -> Rows:
        """Run a caller's Cypher, read-only."""

    def rehearse(self, query: Query) -> tuple[Rows, Record]:
        """Run a caller's writing Cypher on a copy, and give what the copy then holds, unchecked."""

    def edge_types(self) -> list[str]: ...

    def compact(self) -> None: ...

    def close(self) -> None: ...
