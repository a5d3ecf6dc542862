"""The mechanisms of learning. Each has a switch; docs/learning.md says what each is worth."""

from collections.abc import Iterable
from enum import StrEnum


class Mechanism(StrEnum):
    HEBBIAN = "hebbian"
    DECAY = "decay"
    POTENTIATION = "potentiation"
    TRACES = "traces"
    PRUNING = "pruning"
    HUB_DAMPING = "hub_damping"
    PRIMING = "priming"
    KINSHIP = "kinship"
    LATERAL_INHIBITION = "lateral_inhibition"
    TAG_AND_CAPTURE = "tag_and_capture"
    INDUCED_FORGETTING = "induced_forgetting"
    RESOURCE_POOL = "resource_pool"
    CONFIDENCE_GATE = "confidence_gate"
    REPLAY = "replay"
    TRANSITIONS = "transitions"
    CUES = "cues"
    RECENT_USE = "recent_use"
    BELIEFS = "beliefs"
    SURPRISE = "surprise"
    LIGHTHOUSE = "lighthouse"
    RERANKER = "reranker"


Switches = frozenset[Mechanism]

OFF_BY_DEFAULT: Switches = frozenset(
    {Mechanism.TAG_AND_CAPTURE, Mechanism.INDUCED_FORGETTING, Mechanism.CONFIDENCE_GATE}
)
DEFAULT: Switches = frozenset(Mechanism) - OFF_BY_DEFAULT


def switched(on: Iterable[Mechanism] = (), off: Iterable[Mechanism] = ()) -> Switches:
    return DEFAULT.union(on).difference(off)
