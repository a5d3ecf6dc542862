import asyncio
from threading import Event

import orjson
from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool

from synaptide.admin.cypher import recall as recalling
from synaptide.core.brain import Brain
from synaptide.http.routing import BrainDep, LevelDep, make_router
from synaptide_schema.api.cypher import GraphSchema, Recall, Recalled

router = make_router("Cypher")


@router.post("/recall", response_model=Recalled)
async def recall(request: Recall, brain: LevelDep, connection: Request) -> Response:
    """Run one Cypher statement, read-only unless `write` is true."""
    abandoned = Event()

    async def notice_leaving() -> None:
        while (await connection.receive())["type"] != "http.disconnect":
            pass
        abandoned.set()

    noticing = asyncio.create_task(notice_leaving())
    try:
        return await run_in_threadpool(_answer, brain, request, abandoned)
    finally:
        noticing.cancel()


def _answer(brain: Brain, request: Recall, abandoned: Event) -> Response:
    reply = recalling.recall(brain, request, abandoned)
    if brain.doubts:
        reply["notice"] = " ".join(brain.doubts)
    # A million rows are not worth validating again.
    return Response(orjson.dumps(reply), media_type="application/json")


@router.get("/schema")
def schema(brain: BrainDep) -> GraphSchema:
    """The labels, types and properties that Cypher sees, with example queries."""
    return recalling.graph_schema(brain)
