"""Whose learning is written where, and how the namespaces are read as one."""

from typing import NamedTuple

from synaptide_schema.callers import Caller

PERSONAL = "personal"
SHARED = "shared"
EPHEMERAL = "ephemeral"
BRANCH = "branch:"

ACTIVE_WEIGHT = 1.0
PERSONAL_WEIGHT = 0.8
SHARED_WEIGHT = 0.5

Weights = dict[str, float]


class Owner(NamedTuple):
    """A user or an agent. All but the local user have their name after each namespace: `personal:ada`."""

    name: str = ""

    @classmethod
    def of(cls, caller: Caller, user: str | None) -> "Owner":
        return cls(caller.owner_name(user))

    @property
    def personal(self) -> str:
        return self.stored(PERSONAL)

    def stored(self, namespace: str) -> str:
        return f"{namespace}:{self.name}" if self.name and namespace != SHARED else namespace

    def spoken(self, stored: str) -> str | None:
        """What this owner calls a stored namespace; None if it is someone else's."""
        if stored == SHARED:
            return SHARED
        prefix = BRANCH if stored.startswith(BRANCH) else ""
        name, _, owner = stored.removeprefix(prefix).partition(":")  # git allows no colon in a branch's name.
        return prefix + name if owner == self.name else None

    def weights(self, active: str = PERSONAL) -> Weights:
        """The stored namespaces that a read takes in, with the weight of each."""
        weights = {self.personal: PERSONAL_WEIGHT, self.stored(EPHEMERAL): ACTIVE_WEIGHT, SHARED: SHARED_WEIGHT}
        return weights | {self.stored(active): ACTIVE_WEIGHT}
