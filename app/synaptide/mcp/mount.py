"""MCP at /mcp. The SDK takes a second to import, so it is started by the first request for it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import anyio.to_thread
from starlette.types import ASGIApp, Receive, Scope, Send

from synaptide_schema import limits
from synaptide_schema.headers import BRANCH_HEADER, CHECKOUT_HEADER, FOLDER_HEADER

if TYPE_CHECKING:
    from starlette.requests import Request


class McpMount:
    def __init__(self, app: ASGIApp) -> None:
        """Tools call the routes of `app`, with their own request's Host and token."""
        self._app = app
        self._starting = asyncio.Lock()
        self._handle: Callable[[Scope, Receive, Send], Awaitable[None]] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._starting:
            self._handle = self._handle or await self._start()
        await self._handle(scope, receive, send)

    async def _start(self) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
        manager, started = await anyio.to_thread.run_sync(self._make_manager), asyncio.Event()

        async def run() -> None:
            async with manager.run():
                started.set()
                await anyio.sleep_forever()

        self._running = asyncio.create_task(run())  # It ends with the event loop.
        await started.wait()
        return manager.handle_request  # type: ignore[no-any-return]

    def _make_manager(self) -> Any:
        import httpx
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from synaptide.mcp.server import make_server

        self._routes = httpx.AsyncClient(
            transport=httpx.ASGITransport(self._app, False), base_url="http://localhost/v1/"
        )
        server = make_server(lambda context, name, arguments: self._call(context.request, name, arguments))
        # Without sessions any replica can answer. Host and Origin have been checked already, as for every route.
        return StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=limits.REQUEST_BYTES
        )

    async def _call(self, request: "Request | None", name: str, arguments: dict[str, Any]) -> Any:
        from synaptide.local.connection import error_in
        from synaptide.mcp.tools import Place, tool_named

        assert request
        fields = tool_named(name).request(arguments, Place(request.query_params.get("source")))
        passed_on = "authorization", "host", FOLDER_HEADER, CHECKOUT_HEADER, BRANCH_HEADER
        headers = {key: value for key in passed_on if (value := request.headers.get(key))}
        if name in ("study_status", "facts"):
            reply = await self._routes.get(name, params=fields, headers=headers)
        else:
            reply = await self._routes.post(name, json=fields, headers=headers)
        if not reply.is_success:
            raise error_in(reply)
        return reply.json()
