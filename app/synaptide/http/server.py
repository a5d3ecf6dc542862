"""Serves an open brain until it is told to stop."""

import contextlib
import logging
import os
import signal
import socket
import uuid

import uvicorn

from synaptide.core.brain import Brain
from synaptide.http.access import Access
from synaptide.http.app import make_app
from synaptide.index.search_index import save_words
from synaptide.service import jobs
from synaptide.service.settings import Settings
from synaptide_adapters.data_folder.folder import Announcement, DataFolder
from synaptide_schema import __version__
from synaptide_schema.errors import SynaptideError, Unavailable

log = logging.getLogger(__name__)

_SECONDS_TO_FINISH = 30
_REQUEST_CHECK_SECONDS = 0.2
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}


def run(brain: Brain, settings: Settings) -> None:
    access = Access(settings)
    with _listen_where_it_did(settings, brain.folder) as listener:
        activity, instance = jobs.Activity(), uuid.uuid4().hex
        config = uvicorn.Config(
            make_app(brain, access, activity, instance),
            log_config=None,
            access_log=False,  # A URL may hold an id, and no log may keep what is forgotten.
            ws="none",
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        server = uvicorn.Server(config)

        url = _url(listener)
        announcement = Announcement(url, os.getpid(), __version__, instance)

        def stop(*_: object) -> None:
            server.should_exit = True

        def answer_requests(brain: Brain) -> None:
            """Acts on the files that local clients leave in the data folder, and stops a service that is idle."""
            is_idle = settings.idle_seconds is not None and activity.idle_seconds() > settings.idle_seconds
            if is_idle or brain.folder.stop_request.exists():
                stop()
            if brain.folder.announcement_request.exists():
                brain.folder.announce(announcement)

        for name in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again once it is done.
            signal.signal(name, stop)
        brain.folder.announce(announcement)
        log.info("Serving %s at %s", brain.folder.path, url)
        answering = jobs.Job("answer-requests", _REQUEST_CHECK_SECONDS, answer_requests, needs_every_source=False)
        with jobs.running([*jobs.JOBS, answering], brain, activity):
            server.run([listener])
        with contextlib.suppress(SynaptideError, OSError):  # Without them the next start only takes longer.
            save_words(brain)


def _listen_where_it_did(settings: Settings, folder: DataFolder) -> socket.socket:
    """Where any port will do, the last one is tried first, so that open pages and bookmarks go on working."""
    if settings.port:
        return _listen(settings)
    try:
        listener = _listen(settings.model_copy(update={"port": folder.last_port()}))
    except (Unavailable, OverflowError):
        listener = _listen(settings)
    folder.note_port(listener.getsockname()[1])
    return listener


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise Unavailable(f"Cannot listen on {settings.host}:{settings.port}: {cause}. Pass another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own.
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in _WILDCARDS:
        host = _WILDCARDS[host]
    elif ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}"
