"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio.to_thread
from fastapi import FastAPI

from synaptide.core.brain import Brain
from synaptide.http.access import Access
from synaptide.http.lazy_routes import LazyRoutes
from synaptide.http.metrics import Metrics
from synaptide.http.middleware import AccessMiddleware
from synaptide.http.problems import handle_errors
from synaptide.mcp.mount import McpMount
from synaptide.service.jobs import Activity
from synaptide_schema import __version__, limits

_THREADS_FOR_READS = 64


def make_app(brain: Brain, access: Access, activity: Activity, instance: str) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # Waiting writes and queries hold a thread each, and must leave some for reads.
        anyio.to_thread.current_default_thread_limiter().total_tokens = (
            2 * limits.QUEUED_WRITES + limits.QUEUED_QUERIES + _THREADS_FOR_READS
        )
        yield

    app = FastAPI(
        title="Synaptide",
        summary="What the code is, what people know about it and what is used together, in one graph.",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        # Variables that are meant for the user's own applications would else export our requests and errors.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )

    app.state.instance, app.state.metrics = instance, Metrics()
    app.router.add_route("/mcp", McpMount(app), ["GET", "POST", "DELETE"], include_in_schema=False)  # type: ignore[arg-type]
    handle_errors(app)
    app.add_middleware(LazyRoutes, api=app)
    app.add_middleware(AccessMiddleware, brain=brain, access=access, activity=activity, metrics=app.state.metrics)
    return app
