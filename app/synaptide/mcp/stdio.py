"""`synaptide mcp`: a thin client of the service, which it starts while the SDK is being imported."""

import contextlib
import functools
import threading
from pathlib import Path
from typing import Any

from synaptide.cli.session import Session
from synaptide.mcp.tools import Fields, Place, request_for
from synaptide_schema.errors import NotAllowed, SynaptideError


def serve(session: Session | None = None) -> None:
    tools = _Tools(session)

    import anyio.to_thread
    from mcp.server.stdio import stdio_server

    from synaptide.mcp.server import make_server

    async def call(_: object, name: str, arguments: Fields) -> Any:
        return await anyio.to_thread.run_sync(tools.call, name, arguments)

    async def run() -> None:
        server = make_server(call)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


class _Tools:
    def __init__(self, session: Session | None) -> None:
        self._given = session
        self._starting = threading.Thread(target=self._start_service, daemon=True)
        self._starting.start()

    def _start_service(self) -> None:
        with contextlib.suppress(SynaptideError, OSError):  # The first call meets it again, and can tell the agent.
            _ = self._session.client

    @functools.cached_property
    def _session(self) -> Session:
        return self._given or Session()

    @functools.cached_property
    def _source(self) -> str | None:
        return self._session.source()

    def call(self, name: str, arguments: Fields) -> Any:
        self._starting.join()
        session = self._session
        if name == "learn_from":
            from synaptide.cli import sources

            options = {flag: bool(arguments.get(flag)) for flag in ("extract", "force")}
            return sources.upload(
                session, self._inside(arguments.get("path")), arguments.get("source"), None, **options
            )
        if name == "study_status":
            from synaptide.cli import status

            return {"sources": status.studies(session, arguments.get("source") or self._source)}
        return session.connection.post(name, **request_for(name, arguments, self._place()))

    def _place(self) -> Place:
        """Asked anew at each call, since the branch may have changed."""
        source, workspace, user = self._source, self._session.workspace, self._session.user
        return (
            Place(source, workspace.namespace(), workspace.episode(source), user)
            if source and workspace
            else Place(source, user=user)
        )

    def _inside(self, path: object) -> Path | None:
        top = self._session.repository.top if self._session.repository else Path.cwd().resolve()
        if path and not (top / str(path)).resolve().is_relative_to(top):
            raise NotAllowed(f"{path} is outside {top}. Run `synaptide learn` there instead.")
        return top / str(path) if path else None
