"""Which source a repository is."""

from collections.abc import Iterable
from pathlib import Path

from synaptide_adapters.git.repository import Repository, find_repository
from synaptide_schema.ids import digest, source_for_folder


def source_for(repository: Repository, known: Iterable[tuple[str, str | None]]) -> str:
    """The source, among the known (name, path) pairs, that was learned from this repository or a worktree of it.

    Failing that, the folder's name, with a suffix if another repository on this machine holds that name.
    """
    homes = {name: _home_of(Path(path)) for name, path in known if path}
    name = source_for_folder(repository.home.name)
    ours = sorted(known_name for known_name, home in homes.items() if home == repository.home)
    if ours:
        return name if name in ours else ours[0]
    return f"{name[:90]}-{digest(ascii(repository.home))[:6]}" if homes.get(name) else name


def _home_of(path: Path) -> Path | None:
    """None if the path is gone, or was on another machine."""
    if not path.is_dir():
        return None
    repository = find_repository(path)
    return repository.home if repository and repository.top == path else path
