"""Finds what a path holds, and the adapter that reads it."""

import logging
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from synaptide_adapters.git.repository import GRAPH_FILE, GRAPHIFY_FOLDER
from synaptide_adapters.sources.base import SourceAdapter
from synaptide_adapters.sources.graph_json import GraphJson
from synaptide_schema.errors import Invalid, NotFound

ENTRY_POINTS = "synaptide.sources"

log = logging.getLogger(__name__)


@cache
def adapters() -> list[SourceAdapter]:
    """In the order in which they are asked. graph-json is last, since it takes any file."""
    # Their parsers are slow to import, and a service that is only sent graphs never needs them.
    from synaptide_adapters.sources.graphml import GraphMl
    from synaptide_adapters.sources.markdown import Markdown
    from synaptide_adapters.sources.mcp_memory import McpMemory
    from synaptide_adapters.sources.tools import Tools

    return [*_installed(), Markdown(), GraphMl(), McpMemory(), Tools(), GraphJson()]


def _installed() -> list[SourceAdapter]:
    found = []
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            found.append(entry.load()())
        except Exception as error:  # One broken package must not take the other formats with it.
            log.warning("The source adapter %r (%s) did not load: %s", entry.name, entry.value, error)
    return found


def locate(path: Path, format: str | None = None) -> tuple[Path, Path]:
    """What to read for `path`, and the project that it describes, whose name is the default source.

    Only graph-json describes the folder around it. Anything else is a project by itself, so that learning a
    repository's `openapi.yaml` does not replace that repository's graph.
    """
    if not path.exists():
        raise NotFound(f"There is no file or folder at {path}.")
    if path.is_file():
        if not isinstance(adapter_for(path, format), GraphJson):
            return path, path
        in_graphify_folder = path.parent.name == GRAPHIFY_FOLDER
        return path, path.parent.parent if in_graphify_folder else path.parent
    if format and not isinstance(_named(format), GraphJson):
        return path, path
    project = path.parent if path.name == GRAPHIFY_FOLDER else path
    graph = project / GRAPH_FILE
    if graph.is_file():
        return graph, project
    if not format and not graph.parent.exists() and any(adapter.accepts(path) for adapter in adapters()):
        return path, path
    raise NotFound(
        f"There is no graph at {graph}. Run `graphify extract . --code-only` in {project} first, "
        "as `synaptide learn --extract` does, or give the format `markdown` to read its notes."
    )


def adapter_for(path: Path, format: str | None = None) -> SourceAdapter:
    if format:
        return _named(format)
    for adapter in adapters():
        if adapter.accepts(path):
            return adapter
    raise Invalid(f"{path} is in no known format ({_names()}).")


def _named(format: str) -> SourceAdapter:
    for adapter in adapters():
        if adapter.name.casefold() == format.casefold():
            return adapter
    raise Invalid(f"There is no format {format[:80]!r}. Choose from {_names()}.")


def _names() -> str:
    return ", ".join(sorted(adapter.name for adapter in adapters()))
