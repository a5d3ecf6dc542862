"""Finds what a path holds, and the adapter that reads it."""

from pathlib import Path

from synaptide_adapters.sources.base import SourceAdapter
from synaptide_adapters.sources.graph_json import GraphJson
from synaptide_schema.errors import Invalid, NotFound

GRAPHIFY_FOLDER = "graphify-out"


def adapters() -> list[SourceAdapter]:
    return [GraphJson()]


def locate(path: Path) -> tuple[Path, Path]:
    """What to read for `path`, and the project that it describes."""
    if not path.exists():
        raise NotFound(f"There is no file or folder at {path}.")
    if path.is_file():
        in_graphify_folder = path.parent.name == GRAPHIFY_FOLDER
        return path, path.parent.parent if in_graphify_folder else path.parent
    project = path.parent if path.name == GRAPHIFY_FOLDER else path
    graph = project / GRAPHIFY_FOLDER / "graph.json"
    if not graph.is_file():
        raise NotFound(f"There is no graph at {graph}. Run `graphify extract . --code-only` in {project} first.")
    return graph, project


def adapter_for(path: Path) -> SourceAdapter:
    for adapter in adapters():
        if adapter.accepts(path):
            return adapter
    raise Invalid(f"{path} is in no known format ({', '.join(adapter.name for adapter in adapters())}).")
