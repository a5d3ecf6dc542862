from typing import Literal

from typing_extensions import TypedDict

from synaptide_schema.api.fields import Limit, Name, Ref, Request


class LoadOptions(Request):
    dry_run: bool = False
    """Check the file and count the changes without making them."""


class RestoreOptions(LoadOptions):
    force: bool = False
    """Replace a brain that is not empty."""


class MergeConflict(TypedDict):
    id: str
    kept: Literal["ours", "theirs"]
    detail: str


class Loaded(TypedDict):
    added: dict[str, int]
    """Rows by their kind."""
    changed: dict[str, int]
    removed: dict[str, int]
    conflicts: list[MergeConflict]


class AuditFilter(Request):
    ref: Ref | None = None
    """Only writes that touched this id, which may be that of something erased."""
    who: Name | None = None
    limit: Limit = 100


class AuditEntry(TypedDict):
    at: str
    who: str
    action: str
    revision: int
    sources: list[str]
    rows: dict[str, int]
    ids: list[str]
    """Some of what it touched. What the brain no longer holds is a hash."""


class Audit(TypedDict):
    entries: list[AuditEntry]


class Examine(Request):
    fix: bool = False
    """Rebuild what is derived, and compact the store."""


class CheckResult(TypedDict):
    check: str
    state: Literal["ok", "fixed", "warning", "fault"]
    detail: str


class Examined(TypedDict):
    findings: list[CheckResult]
