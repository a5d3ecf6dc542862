from pydantic import ConfigDict
from typing_extensions import TypedDict

from synaptide_schema.api.fields import Name, Request, Time


class SyncOptions(Request):
    force: bool = False
    """Sync even if it deletes over half of the source, or is older than the last snapshot."""
    dry_run: bool = False
    """Count the changes without making them."""
    commit: Name | None = None
    at: Time | None = None
    """When the snapshot was taken."""
    path: Name | None = None
    """The project's folder."""


class LearnFrom(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"path": ".", "dry_run": True}]})

    path: Name | None = None
    """A graph's file or a project's folder, under a root of the service. Default: the first root."""
    source: Name | None = None
    """Default: the project folder's name."""
    project: Name | None = None
    """The source for a project's own graph, if `source` is not given. Other files still get their own name."""
    extract: bool = False
    """First have graphify read the code. That writes into the folder, so it needs the role `admin`."""
    format: Name | None = None
    """The name of an adapter. Default: by the look of the path."""
    force: bool = False
    dry_run: bool = False


class EdgeCounts(TypedDict):
    created: int
    updated: int
    deleted: int
    unchanged: int
    skipped: int


class NodeCounts(EdgeCounts):
    renamed: int


class Synced(TypedDict):
    source: str
    nodes: NodeCounts
    edges: EdgeCounts
    warnings: list[str]


class SourceInfo(TypedDict):
    source: str
    nodes: int
    edges: int
    path: str | None
    commit: str | None
    at: str | None
    synced_at: str
    live: bool
    """Whether the service reads its files itself."""
    last_changes: dict[str, dict[str, int]]


class Sources(TypedDict):
    sources: list[SourceInfo]


class Stats(TypedDict):
    nodes: int
    edges: int
    facts: int
    synapses: int
    forgotten: int
    sources: int
    pending_embeddings: int
    revision: int
