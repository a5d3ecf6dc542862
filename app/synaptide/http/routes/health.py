from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from synaptide.http.routing import BrainDep
from synaptide_schema import __version__

router = APIRouter(tags=["Operations"])


@router.get("/healthz")
async def healthz(request: Request) -> dict[str, str]:
    """Answers once the service can serve."""
    return {"status": "ok", "version": __version__, "instance": request.app.state.instance}


@router.get("/readyz")
def readyz(brain: BrainDep) -> dict[str, str]:
    """Answers 200 while the store can be reached and the view is level with it, and 503 otherwise."""
    brain.writer.check_ready()
    return {"status": "ready"}


@router.get("/metrics", response_class=Response)
def metrics(request: Request, brain: BrainDep) -> Response:
    """Request times and counts, for Prometheus."""
    return Response(request.app.state.metrics.render(brain), media_type=CONTENT_TYPE_LATEST)
