import orjson
from fastapi import Response

from synaptide.admin.cypher import recall as recalling
from synaptide.http.routing import BrainDep, LevelDep, make_router
from synaptide_schema.api.cypher import GraphSchema, Recall, Recalled

router = make_router("Cypher")


@router.post("/recall", response_model=Recalled)
def recall(request: Recall, brain: LevelDep) -> Response:
    """Run one Cypher statement, read-only unless `write` is true."""
    reply = recalling.recall(brain, request)
    if brain.doubts:
        reply["notice"] = " ".join(brain.doubts)
    # A million rows are not worth validating again.
    return Response(orjson.dumps(reply), media_type="application/json")


@router.get("/schema")
def schema(brain: BrainDep) -> GraphSchema:
    """The labels, types and properties that Cypher sees, with example queries."""
    return recalling.graph_schema(brain)
