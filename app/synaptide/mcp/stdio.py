"""`synaptide mcp`: a thin client of the service, which it starts while the SDK is being imported."""

import contextlib
import functools
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synaptide.local.checkout import Checkout
from synaptide_schema.errors import NotAllowed, SynaptideError

if TYPE_CHECKING:
    from synaptide.mcp.tools import Place


def serve(checkout: Checkout | None = None) -> None:
    tools = _Tools(checkout)

    import anyio.to_thread
    from mcp.server.stdio import stdio_server

    from synaptide.mcp.server import make_server

    async def call(_: object, name: str, arguments: dict[str, Any]) -> Any:
        return await anyio.to_thread.run_sync(tools.call, name, arguments)

    async def run() -> None:
        server = make_server(call)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


class _Tools:
    def __init__(self, checkout: Checkout | None) -> None:
        self._given = checkout
        self._starting = threading.Thread(target=self._start_service, daemon=True)
        self._starting.start()

    def _start_service(self) -> None:
        with contextlib.suppress(SynaptideError, OSError):  # The first call meets it again, and can tell the agent.
            _ = self._checkout.client

    @functools.cached_property
    def _checkout(self) -> Checkout:
        return self._given or Checkout()

    @functools.cached_property
    def _source(self) -> str | None:
        return self._checkout.source()

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        from synaptide.mcp.tools import TOOLS

        self._starting.join()
        checkout, fields = self._checkout, TOOLS[name].request(arguments, self._place())
        if name == "learn_from":  # The files are read here, since a team's service cannot see them.
            from synaptide.local.uploading import upload

            options = {flag: fields.get(flag, False) for flag in ("extract", "force")}
            return upload(checkout, self._inside(fields.get("path")), fields.get("source"), None, **options)
        if name == "study_status":
            from synaptide.local.status import studies

            return {"sources": studies(checkout, fields.get("source"))}
        if name == "check":
            from synaptide.local.checking import reach_of

            return reach_of(checkout, **fields)
        return getattr(checkout.client, name)(**fields)

    def _place(self) -> "Place":
        """Asked anew at each call, since the branch may have changed."""
        from synaptide.mcp.tools import Place

        source, workspace, user = self._source, self._checkout.workspace, self._checkout.user
        return (
            Place(source, workspace.namespace(), workspace.episode(source), user)
            if source and workspace
            else Place(source, user=user)
        )

    def _inside(self, path: object) -> Path | None:
        top = self._checkout.repository.top if self._checkout.repository else self._checkout.cwd
        if path and not (top / str(path)).resolve().is_relative_to(top):
            raise NotAllowed(f"{path} is outside {top}. Run `synaptide learn` there instead.")
        return top / str(path) if path else None
