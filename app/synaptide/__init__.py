"""Synaptide, the memory of coding agents. `Client` and its errors are the whole public Python API."""

from synaptide_schema import __version__
from synaptide_schema.errors import Busy, Conflict, Invalid, NotAllowed, NotFound, SynaptideError, TooLarge, Unavailable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from synaptide.local.client import Client

__all__ = [
    "Busy",
    "Client",
    "Conflict",
    "Invalid",
    "NotAllowed",
    "NotFound",
    "SynaptideError",
    "TooLarge",
    "Unavailable",
    "__version__",
]


def __getattr__(name: str) -> object:
    """The client is imported when first used, since hooks cannot spare the time that httpx takes."""
    if name == "Client":
        from synaptide.local.client import Client

        return Client
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
