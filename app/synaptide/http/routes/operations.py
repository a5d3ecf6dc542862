from typing import Annotated

from fastapi import Query, Request
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from synaptide.admin import auditing, backups, doctor
from synaptide.http.bodies import read_body
from synaptide.http.routing import BrainDep, make_router
from synaptide_schema import limits
from synaptide_schema.api.operations import Audit, AuditFilter, Examine, Examined, Loaded, LoadOptions, RestoreOptions

router = make_router("Operations")

_JSON_LINES = "application/jsonl"
_FILE = {"requestBody": {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string"}}}}}


@router.get("/backup", response_class=StreamingResponse, responses={200: {"content": {_JSON_LINES: {}}}})
def backup(brain: BrainDep) -> StreamingResponse:
    """The whole brain, as one checksummed file of JSON Lines."""
    return StreamingResponse(backups.backup(brain), media_type=_JSON_LINES)


@router.post("/backup/restore", openapi_extra=_FILE)
async def restore_backup(options: Annotated[RestoreOptions, Query()], request: Request, brain: BrainDep) -> Loaded:
    """Replace the brain by a backup, once the whole file has been checked."""
    backups.check_may_back_up(brain)
    return await run_in_threadpool(
        backups.restore_backup, brain, await read_body(request, limits.BACKUP_BYTES), options
    )


@router.post("/backup/merge", openapi_extra=_FILE)
async def merge_backup(options: Annotated[LoadOptions, Query()], request: Request, brain: BrainDep) -> Loaded:
    """Add what another brain's backup holds. What either forgot stays forgotten."""
    backups.check_may_back_up(brain)
    return await run_in_threadpool(backups.merge_backup, brain, await read_body(request, limits.BACKUP_BYTES), options)


@router.get("/audit")
def audit(filters: Annotated[AuditFilter, Query()], brain: BrainDep) -> Audit:
    """Who wrote or forgot what, newest first."""
    return auditing.read_audit(brain, filters)


@router.post("/doctor")
def examine(request: Examine, brain: BrainDep) -> Examined:
    """Check the store, the record, the view, Cypher, the model and the disk."""
    return doctor.examine(brain, request)
