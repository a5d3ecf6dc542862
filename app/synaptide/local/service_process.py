"""Finds, starts and stops the service of a data folder. It imports little, so that clients start at once."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from typing import IO

from synaptide_adapters.data_folder.folder import Announcement, DataFolder
from synaptide_adapters.system.priority import lower_priority
from synaptide_schema import __version__
from synaptide_schema.errors import Damaged, Unavailable

FOLDER_IN_USE = 3
"""The exit status of a service that found another in its data folder."""
DAMAGED = 4
_START_SECONDS = 600
_STOP_SECONDS = 300
_SHORTEST_PAUSE = 0.02
_LONGEST_PAUSE = 2
_LONGEST_LOG = 2**20
_APART_ON_WINDOWS = 0x00000200 | 0x08000000  # A new process group, with no window.


def running(folder: DataFolder) -> Announcement | None:
    """Returns the folder's service if it answers. Another program may have taken the port of one that was killed."""
    announced = folder.announcement()
    if not announced:
        return None
    address = announced.url.removeprefix("http://")
    host, _, port = address.rpartition(":")
    try:
        with socket.create_connection((host.strip("[]"), int(port)), timeout=30) as connection:
            connection.sendall(f"GET /healthz HTTP/1.0\r\nHost: {address}\r\n\r\n".encode())
            reply = connection.makefile("rb").read(4096)
    except (OSError, ValueError, OverflowError):
        return None
    return announced if announced.instance.encode() in reply else None


def ensure(folder: DataFolder, heeds_stop: bool = False) -> str:
    """Returns the URL of the folder's service, which is started or upgraded if need be.

    With `heeds_stop`, which is for work in the background, it raises `Unavailable` rather than undo `synaptide stop`.
    """
    service = running(folder)
    if service:
        if _version_numbers(service.version) >= _version_numbers(__version__):
            return service.url
        stop(folder)
        allow_start(folder)
    process = None
    for _ in _attempts(_START_SECONDS):
        service = running(folder)
        if service:
            return service.url
        if heeds_stop and folder.stop_request.exists():
            raise Unavailable("The service was stopped. The next command starts it again.")
        if not process or process.poll() == FOLDER_IN_USE:
            if _is_held(folder):  # Its service is starting, is stopping, or has lost its announcement.
                folder.announcement_request.touch()
            else:
                process = start(folder, heeds_stop)
        elif process.poll() == DAMAGED:
            raise Damaged(_last_log_line(folder))
        elif process.poll() is not None:
            raise Unavailable(f"The service could not start. {_last_log_line(folder)}")
    raise Unavailable(f"The service did not start within {_START_SECONDS} seconds. See {folder.log}.")


def _attempts(seconds: float) -> Iterator[None]:
    """Yields again and again for this long. Each pause is a fiftieth of the time so far, so long waits are cheap."""
    started = time.monotonic()
    while time.monotonic() - started < seconds:
        yield
        pause = (time.monotonic() - started) / 50
        time.sleep(min(max(pause, _SHORTEST_PAUSE), _LONGEST_PAUSE))


def _is_held(folder: DataFolder) -> bool:
    """Tells whether a service holds the folder's lock."""
    if not folder.lock.exists():
        return False
    import filelock

    try:
        with filelock.FileLock(folder.lock, timeout=0):
            return False
    except filelock.Timeout:
        return True
    except OSError:  # Starting the service names the cause.
        return False


def allow_start(folder: DataFolder) -> None:
    """Withdraws the request that `stop` left, which would end the next service as soon as it is up."""
    with contextlib.suppress(OSError):  # There is none, or the folder is unusable, which starting the service reports.
        folder.stop_request.unlink()


def start(folder: DataFolder, heeds_stop: bool = False) -> "subprocess.Popen[bytes]":
    """Starts the service apart from this process, without waiting for it."""
    from synaptide_adapters.data_folder import format_file

    try:
        format_file.check(folder.path)  # A newer version's folder gets not even a log.
        folder.create()
        if not heeds_stop:
            allow_start(folder)
        is_long = folder.log.exists() and folder.log.stat().st_size > _LONGEST_LOG
        with folder.log.open("wb" if is_long else "ab") as log:
            return spawn(["serve", "--data", str(folder.path), "--background"], str(folder.path), log)
    except OSError as error:
        raise Unavailable(f"{folder.path} cannot be the data folder: {error.strerror}.") from None


def start_refresh(top: str, is_urgent: bool = True) -> None:
    """Refreshes the repository at `top` in the background, into the brain that `init` chose for it."""
    process = spawn(["refresh", "--background"], top, without=("SYNAPTIDE_DATA", "SYNAPTIDE_URL"))
    if not is_urgent:
        lower_priority(process.pid)


def spawn(
    arguments: Sequence[str], cwd: str, log: IO[bytes] | None = None, without: tuple[str, ...] = ()
) -> "subprocess.Popen[bytes]":
    """Runs a command of ours that outlives this process, without the variables that git sets for its hooks."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "synaptide", *arguments],
        cwd=cwd,
        env={name: value for name, value in os.environ.items() if not name.startswith(("GIT_", *without))},
        stdin=subprocess.DEVNULL,
        stdout=log or subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=_APART_ON_WINDOWS if sys.platform == "win32" else 0,
    )


def stop(folder: DataFolder) -> bool:
    """Asks the service to stop, and waits until it has let go of the folder. Returns False if none was running."""
    if folder.lock.exists():  # Also if none runs, since a refresh in the background may be about to start one.
        folder.stop_request.touch()
    if not (_is_held(folder) or running(folder)):
        return False
    asked = None
    for _ in _attempts(_STOP_SECONDS):
        service = running(folder)
        if not service and not _is_held(folder):
            folder.withdraw()
            return True
        if asked and service not in (None, asked):  # Another client has started the next one already.
            return True
        if not asked:  # A client that starts one withdraws the request, so it is made until one that answers has it.
            folder.stop_request.touch()
            asked = service
    raise Unavailable(f"The service has not stopped after {_STOP_SECONDS} seconds. See {folder.log}.")


def _version_numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdecimal()]


def _last_log_line(folder: DataFolder) -> str:
    lines = folder.log.read_text("utf-8", errors="replace").strip().splitlines()
    return lines[-1].removeprefix("Error: ") if lines else f"See {folder.log}."
