"""`projects.json`: which folder on this machine goes by which source name, so that no other takes the name over."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import filelock

from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.system import durable


class Claim(NamedTuple):
    path: str
    """Where the project was last seen."""
    ids: list[str]
    """What identifies it wherever it moves. It has several if it was cloned anew."""
    commit: str | None = None
    origin: str | None = None
    """A hash of its remote's address. With the commit, it tells a new clone from a stranger."""


@contextmanager
def changing_claims(folder: DataFolder) -> Iterator[dict[str, Claim]]:
    """The claims by name. Other clients wait during the block, and what it changes is saved."""
    path = folder.path / "projects.json"
    with filelock.FileLock(path.with_suffix(".lock")):
        try:
            before = {name: Claim(**fields) for name, fields in json.loads(path.read_bytes()).items()}
        except (FileNotFoundError, ValueError, TypeError, AttributeError):
            before = {}  # Each project claims its name again, by the path and commit that its source has.
        yield (claims := dict(before))
        if claims != before:
            durable.write(path, json.dumps({name: claim._asdict() for name, claim in claims.items()}).encode())
