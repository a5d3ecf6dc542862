"""The first thing that every request meets, be it for REST, MCP or the web page."""

from starlette.types import ASGIApp, Receive, Scope, Send

from synaptide.brain import Brain
from synaptide.chores import Activity


class Front:
    def __init__(self, app: ASGIApp, brain: Brain, activity: Activity) -> None:
        self._app, self._brain, self._activity = app, brain, activity

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        scope.setdefault("state", {})["brain"] = self._brain
        self._activity.requests_open += 1
        try:
            await self._app(scope, receive, send)
        finally:
            self._activity.requests_open -= 1
            self._activity.touch()
