from typing import Annotated

from fastapi import Query, Request
from starlette.concurrency import run_in_threadpool

from synaptide.admin import stats as counting
from synaptide.code import sources
from synaptide.code.live.folders import finish_first_readings
from synaptide.http.bodies import read_body
from synaptide.http.routing import BrainDep, make_router
from synaptide_schema import limits
from synaptide_schema.api.sources import LearnFrom, Sources, Stats, Synced, SyncOptions

router = make_router("Sources")

_EXAMPLE = {
    "nodes": [
        {"id": "main", "label": "main()", "file_type": "code", "source_file": "app.py", "source_location": "L9"},
        {"id": "parse", "label": "parse()", "file_type": "code", "source_file": "app.py", "source_location": "L1"},
    ],
    "links": [{"source": "main", "target": "parse", "relation": "calls"}],
}
_GRAPH = {"required": True, "content": {"application/json": {"schema": {"type": "object"}, "example": _EXAMPLE}}}


@router.put("/sources/{source}", openapi_extra={"requestBody": _GRAPH})
async def sync_source(
    source: str, options: Annotated[SyncOptions, Query()], request: Request, brain: BrainDep
) -> Synced:
    """Make a source match a graph-json snapshot, sent plain or with `Content-Encoding: gzip`."""
    sources.check_may_sync(brain, source)
    body = await read_body(request, limits.SNAPSHOT_BYTES)
    return await run_in_threadpool(sources.sync_upload, brain, source, body, options)


@router.post("/learn_from")
def learn_from(request: LearnFrom, brain: BrainDep) -> Synced:
    """Sync a source from a file or folder under one of the service's roots."""
    return sources.learn_from(brain, request)


@router.get("/sources")
def list_sources(brain: BrainDep) -> Sources:
    """The sources, with their sizes and where they came from."""
    return sources.list_sources(brain)


@router.delete("/sources/{source}")
def delete_source(source: str, brain: BrainDep) -> Synced:
    """Remove a source. Facts about it stay, and become stale."""
    return sources.delete_source(brain, source)


@router.get("/stats")
def stats(brain: BrainDep) -> Stats:
    """How much the brain holds, and its revision."""
    finish_first_readings(brain)
    return counting.stats(brain)
