"""The project around a folder."""

from pathlib import Path
from typing import NamedTuple

from synaptide_adapters.git.home import is_home_or_root
from synaptide_adapters.git.workspace import Workspace

GRAPHIFY_FOLDER = "graphify-out"
GRAPH_FILE = f"{GRAPHIFY_FOLDER}/graph.json"
"""Where graphify leaves its graph, from the top of a project."""


class Repository(NamedTuple):
    top: Path
    """The top of the working tree."""
    home: Path
    """The top of the main working tree, which all its worktrees share."""
    git_dir: Path | None = None


def find_repository(folder: Path) -> Repository | None:
    """The git repository around the folder; without one, the nearest folder that graphify has been run in."""
    if workspace := Workspace.around(str(folder)):
        top = Path(workspace.top)
        return Repository(top, _home(workspace), Path(workspace.git_dir)) if workspace.has_git else Repository(top, top)
    folder = folder.resolve()
    for top in (folder, *folder.parents):
        if is_home_or_root(str(top)):
            break
        if (top / GRAPHIFY_FOLDER).is_dir():
            return Repository(top, top)
    return None


def _home(workspace: Workspace) -> Path:
    if workspace.common_dir == workspace.git_dir:
        return Path(workspace.top)
    common = Path(workspace.common_dir)
    home = common.parent if common.name.startswith(".") else common.with_name(common.name.removesuffix(".git"))
    return home / workspace.part
