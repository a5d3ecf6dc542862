from typing import Annotated

from fastapi import Query, Request
from starlette.concurrency import run_in_threadpool

from synaptide.concepts import gathering
from synaptide.http.bodies import read_body
from synaptide.http.routing import BrainDep, make_router
from synaptide.tools import tool_finding
from synaptide_schema import limits
from synaptide_schema.api.knowledge import Concepts, FindTools, FoundTools
from synaptide_schema.api.sources import Synced, SyncOptions

router = make_router("Agents")

_EXAMPLE = {"tools": [{"name": "refund", "description": "Give a payment back.", "inputSchema": {"type": "object"}}]}
_TOOLS = {"required": True, "content": {"application/json": {"schema": {"type": "object"}, "example": _EXAMPLE}}}


@router.put("/sources/{source}/tools", openapi_extra={"requestBody": _TOOLS})
async def register_tools(
    source: str, options: Annotated[SyncOptions, Query()], request: Request, brain: BrainDep
) -> Synced:
    """Make a source match an MCP tool list or an OpenAPI document."""
    body = await read_body(request, limits.REQUEST_BYTES)
    return await run_in_threadpool(tool_finding.register_tools, brain, source, body, options)


@router.post("/tools")
def find_tools(request: FindTools, brain: BrainDep) -> FoundTools:
    """The best three registered tools for a task."""
    return tool_finding.find_tools(brain, request)


@router.get("/concepts")
def list_concepts(brain: BrainDep) -> Concepts:
    """The concepts, with their members and related concepts."""
    return gathering.list_concepts(brain)


@router.post("/concepts")
def gather_concepts(brain: BrainDep) -> Concepts:
    """Cluster recurring findings into concepts now. It also happens in idle time."""
    return gathering.gather_concepts(brain)
