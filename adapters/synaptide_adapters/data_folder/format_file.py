"""`format.json`, which keeps a release out of a data folder that a later one has written to."""

import json
from pathlib import Path

from synaptide_adapters.system import durable
from synaptide_migrations.steps import FORMAT_VERSION
from synaptide_schema import __version__
from synaptide_schema.errors import Unavailable
from synaptide_schema.times import iso, now

NAME = "format.json"


def check(folder: Path) -> list[dict[str, object]]:
    """The formats that the folder has had. It only reads, so a folder that is refused stays untouched."""
    path = folder / NAME
    if not path.exists():
        return []
    try:
        said = json.loads(path.read_bytes())
        applied = list(said["applied"])
        version = max((int(entry["version"]) for entry in applied), default=0)
        if said.get("version", version) != version:
            raise ValueError("it names two formats")
    except (ValueError, KeyError, TypeError) as error:
        raise Unavailable(f"{path} is damaged ({type(error).__name__}). Delete it, and it is written anew.") from None
    if version > FORMAT_VERSION:
        raise Unavailable(
            f"{folder} is in format {version}, from a newer Synaptide; this one ({__version__}) reads up to "
            f"format {FORMAT_VERSION}. Upgrade Synaptide. Nothing was changed."
        )
    return applied


def mark_current(folder: Path) -> None:
    """From now on, earlier releases refuse the folder."""
    applied = check(folder)
    if all(entry["version"] != FORMAT_VERSION for entry in applied):
        applied.append({"version": FORMAT_VERSION, "at": iso(now()), "by": __version__})
        durable.write(folder / NAME, json.dumps({"version": FORMAT_VERSION, "applied": applied}, indent=2).encode())
