"""Who is asking, and what they may do."""

from typing import Literal, NamedTuple, get_args

from synaptide_schema.errors import NotAllowed
from synaptide_schema.ids import is_private, private_prefix

Role = Literal["read", "write", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)


class Caller(NamedTuple):
    name: str = "local"
    role: Role = "admin"
    sources: frozenset[str] | None = None
    """The only sources that this caller may see and change; None for all."""
    branch: str = ""
    """The git branch that it is at work on. Empty for the main one, or if it has not said."""
    branches_elsewhere: tuple[tuple[str, str], ...] = ()
    """For each source that it has no checkout of, the side branch whose code it sees, if there is one."""

    def require(self, role: Role, action: str = "This") -> None:
        if ROLES.index(self.role) < ROLES.index(role):
            raise NotAllowed(f"{action} needs a token with the role {role!r}, and yours has {self.role!r}.")

    def owner_name(self, user: str | None) -> str:
        """Returns the name under which personal rows are kept. It is empty for the local user.

        A token's name always comes first, so that nobody can write as someone else by naming them.
        """
        return "/".join(filter(None, [None if self.name == LOCAL.name else self.name, user]))

    def reaches(self, source: str | None) -> bool:
        return self.sources is None or source in self.sources

    def may_read(self, id: str) -> bool:
        """Tells whether this id is open to the caller. A private fact is open only to its owner and to admins."""
        return not is_private(id) or self.role == "admin" or id.startswith(private_prefix(self.name))

    def require_source(self, source: str | None) -> None:
        if not self.reaches(source):
            own = ", ".join(sorted(self.sources or ()))
            raise NotAllowed(f"Your token is limited to {own}. Name one of these as the source or the project.")

    def require_whole_brain(self, role: Role, action: str) -> None:
        self.require(role, action)
        self.require_everything(action)

    def require_everything(self, action: str = "This") -> None:
        if self.sources is not None:
            raise NotAllowed(f"{action} spans the whole brain, so it needs a token that is not limited to sources.")


LOCAL = Caller()
