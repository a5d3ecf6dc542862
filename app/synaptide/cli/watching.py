"""`synaptide watch`: learning for editors that have no hooks."""

import json
import signal
import time
import uuid
from pathlib import Path
from typing import Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import with_session
from synaptide.cli.session import Session
from synaptide.local.uploading import upload
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import GRAPH_FILE
from synaptide_schema import limits
from synaptide_schema.errors import NotFound, SynaptideError

commands = typer.Typer()
_TICK_MS = 300


@commands.command(rich_help_panel="Agents")
@with_session
def watch(
    session: Session,
    gap: Annotated[float, typer.Option(min=0, help="Edits fewer seconds apart than this are one event.")] = 120,
) -> None:
    """Learn from files that are edited together, and sync each new graph.json. Runs until interrupted."""
    import watchfiles

    if not session.repository:
        raise NotFound("There is no repository here to watch.")
    watcher = _Watcher(session, session.repository.top, gap)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # The edits since the last gap are still to be sent.
    try:
        ticks = watchfiles.watch(watcher.top, step=_TICK_MS, rust_timeout=_TICK_MS, yield_on_timeout=True)
        for number, changes in enumerate(ticks):
            if not number:
                output.note(f"Watching {watcher.top}. Ctrl-C stops.")
            watcher.notice({Path(path) for _, path in changes})
    except KeyboardInterrupt:
        watcher.close_event()


class _Watcher:
    def __init__(self, session: Session, top: Path, gap: float) -> None:
        self._session, self.top, self._gap = session, top, gap
        self._source, self._episode = session.source(), uuid.uuid4().hex
        self._edited: set[Path] = set()
        self._last_edit = 0.0

    def notice(self, paths: set[Path]) -> None:
        graph = self.top / GRAPH_FILE
        edited = {path for path in paths if not path.is_relative_to(graph.parent) and path.is_file()}
        edited -= git.ignored(self.top, edited) if edited else set()
        try:
            if edited and len(edited) <= limits.WIRED_REFS:  # More at once is a checkout or a formatter.
                self._edited, self._last_edit = self._edited | edited, time.monotonic()
            elif time.monotonic() - self._last_edit > self._gap:
                self.close_event()
            if graph in paths and _is_whole(graph):
                synced = upload(self._session, self.top, self._source, None)
                self._session.show(synced, lambda _: output.say(f"Synced {GRAPH_FILE}."))
        except (SynaptideError, OSError) as error:
            output.note(f"Error: {error}")

    def close_event(self) -> None:
        # An editor's temporary files have gone again by now.
        refs = sorted(path.relative_to(self.top).as_posix() for path in self._edited if path.is_file())
        self._edited = set()
        if refs:
            session = self._session
            event = {"refs": refs, "episode": self._episode, "namespace": session.namespace()}
            session.client.observe([event], source=self._source, user=session.user)
            session.show(event, lambda _: output.say(f"Edited together: {', '.join(refs)}"))


def _is_whole(graph: Path) -> bool:
    try:
        json.loads(graph.read_bytes())
    except (ValueError, OSError, RecursionError):
        return False  # The rest of it will come as another change.
    return True
