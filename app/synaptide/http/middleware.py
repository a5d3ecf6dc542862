"""Checks who each request is from, and times it. REST, MCP and the web page all pass through here."""

import logging
import time
from urllib.parse import unquote

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from synaptide.core.brain import Brain
from synaptide.http.access import OPEN_PATHS, Access
from synaptide.http.metrics import Metrics
from synaptide.http.problems import problem
from synaptide.http.routes.pages import sign_in_page
from synaptide.service.jobs import Activity
from synaptide_schema import limits
from synaptide_schema.errors import SynaptideError, Unauthenticated
from synaptide_schema.headers import BRANCH_HEADER

log = logging.getLogger(__name__)

_PAGES = ("/", "/docs")


class AccessMiddleware:
    def __init__(self, app: ASGIApp, brain: Brain, access: Access, activity: Activity, metrics: Metrics) -> None:
        self._app, self._brain, self._access, self._activity, self._metrics = app, brain, access, activity, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        began, status = time.perf_counter(), 500

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        self._activity.requests_open += 1
        try:
            await self._admitted(scope)(scope, receive, noting_status)
        finally:
            self._activity.requests_open -= 1
            if scope["path"] not in (*OPEN_PATHS, "/metrics", "/v1/revision"):
                self._activity.touch()
            # The route's pattern, never the path, which may hold an id.
            route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - began
            self._metrics.count(route, status, seconds)
            log.debug("request", extra={"fields": {"route": route, "status": status, "seconds": round(seconds, 4)}})

    def _admitted(self, scope: Scope) -> ASGIApp:
        headers = Headers(scope=scope)
        try:
            caller = self._access.caller(scope["path"], headers)
        except SynaptideError as error:
            is_a_visit = scope["path"] in _PAGES and "text/html" in headers.get("accept", "")
            return sign_in_page(headers) if is_a_visit and isinstance(error, Unauthenticated) else problem(error)
        caller = caller._replace(branch=unquote(headers.get(BRANCH_HEADER, ""))[: limits.NAME_CHARS])
        scope.setdefault("state", {})["brain"] = self._brain.acting_for(caller)
        return self._app
