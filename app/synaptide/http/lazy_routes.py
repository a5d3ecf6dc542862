"""Adds each module of routes to the application when a request first needs it.

Making all the routes takes a quarter of a start, and most runs of the service use few of them.
"""

import importlib
import threading

from fastapi import APIRouter, FastAPI
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

MODULES = (
    "health finding sources code agents facts learning pages explorer cypher knowledge preferences operations".split()
)
"""Those that are needed most often come first, since a request loads them in this order until one answers it."""


def router_of(module: str) -> APIRouter:
    router: APIRouter = importlib.import_module(f"synaptide.http.routes.{module}").router
    return router


class LazyRoutes:
    def __init__(self, app: ASGIApp, api: FastAPI) -> None:
        self._app, self._api = app, api
        self._waiting = list(MODULES)
        self._served: set[tuple[str, str]] = set()
        """The methods and paths, of those without parameters, that a route has answered."""
        self._loading = threading.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and self._needs_more(scope):
            await run_in_threadpool(self._load_for, scope)
        await self._app(scope, receive, send)
        route = scope.get("route")
        if isinstance(route, APIRoute) and route.path == scope["path"] and scope["method"] in (route.methods or ()):
            self._served.add((scope["method"], scope["path"]))

    def _needs_more(self, scope: Scope) -> bool:
        if not self._waiting or (scope["method"], scope["path"]) in self._served:
            return False
        if scope["path"] == self._api.openapi_url:  # It describes every route.
            return True
        return all(route.matches(dict(scope))[0] is not Match.FULL for route in self._api.routes)

    def _load_for(self, scope: Scope) -> None:
        with self._loading:
            while self._needs_more(scope):
                self._api.include_router(router_of(self._waiting[0]))
                del self._waiting[0]
