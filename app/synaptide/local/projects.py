"""Which source a repository, a folder or a file is. It keeps its name through a move, and no namesake takes it over."""

import contextlib
import uuid
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from synaptide_adapters.data_folder.claims import Claim, changing_claims
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import Repository, find_repository
from synaptide_adapters.git.workspace import IDENTITY, Workspace
from synaptide_schema.ids import digest, loosely, source_for_folder

if TYPE_CHECKING:
    from synaptide_schema.api.sources import SourceInfo

Sources = Mapping[str, "SourceInfo"]


class ProjectIdentity:
    """A git repository is known by a random id in its git folder, and anything else by its inode and time."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._workspace = Workspace.around(str(repository.top)) if repository.git_dir else None
        self._path = repository.home if repository.git_dir else repository.top

    @property
    def plain_name(self) -> str:
        """The name that its folder had when it was first seen."""
        return self._noted.get("name") or source_for_folder(self._repository.home.name)

    def name_in_a_team(self, sources: Sources) -> str:
        """Teammates' checkouts must share a name, so only a file or a plain folder here is told from its namesakes."""
        held = sources[self.plain_name]["path"] if self.plain_name in sources else None
        is_taken = not self._workspace and held and Path(held).exists() and Path(held) != self._path
        return self._with_suffix(ascii(self._path)) if is_taken else self.plain_name

    def claim_name(self, folder: DataFolder, sources: Sources, chosen: str | None = None) -> str:
        """Its name in the user's own brain: the one `chosen` at `init`, else the one that it has, else a free one."""
        with changing_claims(folder) as claims:
            if not chosen and self._is_a_copy(claims):
                self._noted = self._note_anew()
            known = {name: Claim(s["path"], [], s["commit"]) for name, s in sources.items() if s["path"]} | claims
            name = chosen or self._own_name(known) or self._free_name(known)
            claim = claims.get(name)
            if claim and self._id in claim.ids:
                path = claim.path if chosen and Path(claim.path).exists() else str(self._path)
                claims[name] = claim._replace(path=path, commit=claim.commit or self._commit())
            else:
                earlier = claim.ids if claim and self._workspace else []
                claims[name] = Claim(str(self._path), [*earlier, self._id], self._commit(), self._origin)
            return name

    def _own_name(self, known: Mapping[str, Claim]) -> str | None:
        def first(names: list[str]) -> str | None:
            return min(names, key=lambda name: (name != self.plain_name, name), default=None)

        by_id = [name for name, claim in known.items() if self._id in claim.ids]
        if self._workspace and by_id:
            return first(by_id)
        here = [name for name, claim in known.items() if _home_of(Path(claim.path)) == self._path]
        here = [name for name in here if not (self._workspace and known[name].ids) or self._is_related(known[name])]
        gone = [name for name, claim in known.items() if not Path(claim.path).exists()]
        return first(here) or first([name for name in gone if name in by_id or self._succeeds(name, known[name])])

    def _succeeds(self, name: str, claim: Claim) -> bool:
        """Whether this takes the place of a project that has gone, as a new clone or a newer export does."""
        if name not in (self.plain_name, self._with_suffix(ascii(Path(claim.path)))):
            return False
        if self._path.is_file():
            return Path(claim.path).name == self._path.name
        return self._is_related(claim) or not (claim.ids or claim.commit)

    def _is_related(self, claim: Claim) -> bool:
        if not self._workspace:
            return False
        if claim.origin and claim.origin == self._origin:
            return True
        return bool(claim.commit and git.has_commit(self._repository.top, claim.commit))

    def _free_name(self, known: Mapping[str, Claim]) -> str:
        taken = set(map(loosely, known))
        names = self.plain_name, self._with_suffix(ascii(self._repository.home))
        return next((name for name in names if loosely(name) not in taken), self._with_suffix(self._id))

    def _with_suffix(self, seed: str) -> str:
        return f"{self.plain_name[:90]}-{digest(seed)[:6]}"

    def _is_a_copy(self, claims: Mapping[str, Claim]) -> bool:
        """`cp -a` copies the id too. The original is the one that is still where it was."""
        places = (Path(claim.path) for claim in claims.values() if self._workspace and self._id in claim.ids)
        others = (Workspace.around(str(place)) for place in places if _home_of(place) not in (None, self._path))
        return any(other and other.read(IDENTITY).get("id") == self._id for other in others)

    @property
    def _id(self) -> str:
        if self._workspace:
            return self._noted["id"]
        with contextlib.suppress(OSError):
            status = self._path.stat()
            return f"{status.st_ino}@{status.st_mtime_ns}"  # An inode alone is soon given to another file.
        return digest(ascii(self._path))

    @cached_property
    def _noted(self) -> dict[str, str]:
        noted = self._workspace.read(IDENTITY) if self._workspace else {}
        return noted if not self._workspace or {"id", "name"} <= noted.keys() else self._note_anew()

    def _note_anew(self) -> dict[str, str]:
        assert self._workspace
        noted = {"id": uuid.uuid4().hex, "name": source_for_folder(self._repository.home.name)}
        try:
            self._workspace.write(IDENTITY, **noted)
        except OSError:  # A repository that cannot be written to is known by its place.
            noted["id"] = digest(ascii(self._path))
        return noted

    def _commit(self) -> str | None:
        return git.head(self._repository.top)[0] if self._workspace else None

    @cached_property
    def _origin(self) -> str | None:
        address = self._workspace and git.ask(self._repository.top, "config", "--get", "remote.origin.url")
        return digest(address.strip()) if address else None


def _home_of(path: Path) -> Path | None:
    """For a worktree, the main one. None if the path is gone, or was on another machine."""
    if not path.exists():
        return None
    repository = find_repository(path) if path.is_dir() else None
    return repository.home if repository and repository.top == path else path
