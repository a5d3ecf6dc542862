"""Synaptide, the memory of coding agents. `Client`, `Project`, the errors and `workflows` are the public Python API."""

from synaptide_schema import __version__
from synaptide_schema.errors import Busy, Conflict, Invalid, NotAllowed, NotFound, SynaptideError, TooLarge, Unavailable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from synaptide.local.client import Client
    from synaptide.local.project import Project

__all__ = [
    "Busy",
    "Client",
    "Conflict",
    "Invalid",
    "NotAllowed",
    "NotFound",
    "Project",
    "SynaptideError",
    "TooLarge",
    "Unavailable",
    "__version__",
]


def __getattr__(name: str) -> object:
    """The two classes are imported when first used, since hooks cannot spare the time."""
    if name == "Client":
        from synaptide.local.client import Client

        return Client
    if name == "Project":
        from synaptide.local.project import Project

        return Project
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
