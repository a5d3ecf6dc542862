"""The briefs that were given lately, so that their hits can be rated. Giving one writes nothing."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from synaptide.usage.cues.evidence import Cue
from synaptide.usage.namespaces import Owner
from synaptide_schema.errors import NotFound

KEPT_BRIEFS = 2_000
_ID_BYTES = 6


class GivenBrief(NamedTuple):
    caller: str
    owner: Owner
    query: str
    cue: Cue
    hits: tuple[str, ...]
    ratings: dict[str, bool]


class RecentBriefs:
    def __init__(self) -> None:
        self._given: OrderedDict[str, GivenBrief] = OrderedDict()
        self._lock = threading.Lock()

    def keep(self, caller: str, owner: Owner, query: str, cue: Cue, hits: Sequence[str]) -> str:
        """Gives the brief's id."""
        id = secrets.token_hex(_ID_BYTES)
        with self._lock:
            self._given[id] = GivenBrief(caller, owner, query, cue, tuple(hits), {})
            if len(self._given) > KEPT_BRIEFS:
                self._given.popitem(last=False)
        return id

    def forget_queries(self) -> None:
        """After an erasure, keeps the queries from being stored as cues. The hits can still be rated."""
        with self._lock:
            self._given = OrderedDict((id, brief._replace(query="")) for id, brief in self._given.items())

    def find(self, id: str, caller: str) -> GivenBrief:
        brief = self._given.get(id)
        if brief is None or brief.caller != caller:
            raise NotFound(
                f"There is no brief {id[:80]!r}. Only the latest {KEPT_BRIEFS:,} since the service started "
                "can be rated. Ask again, and rate the new one."
            )
        return brief
