"""How one synapse grows and fades."""

from typing import NamedTuple

import orjson

from synaptide.usage.namespaces import EPHEMERAL, SHARED
from synaptide.usage.synapses.clock import Clock
from synaptide_schema.codec import to_json
from synaptide_schema.mechanisms import Mechanism, Switches
from synaptide_schema.rows import Synapse

STEP = 0.3
HALF_LIFE_DAYS = 30.0
SHARED_HALF_LIFE_DAYS = 60.0
TAG_HALF_LIFE_DAYS = 1.0
TRACE_HALF_LIFE_DAYS = 720.0
POTENTIATING_USES = 5
FLOOR = 0.2
CAPTURED_AT = 0.65
FADED_UNDER = 0.01
MOST_TRACE = 1e6

_DIGITS = 6


class Strength(NamedTuple):
    """A synapse as it was at `at`, its last use. It remembers on three time scales."""

    weight: float
    """The Hebbian weight, at most 1: this month's habit."""
    tag: float
    """A mark that is gone in days: today's work."""
    trace: float
    """The sum of all steps, fading over years: how the project has always been."""
    uses: int
    at: float

    @classmethod
    def of(cls, synapse: Synapse) -> "Strength":
        props = orjson.loads(synapse.props)
        tag, trace = props.get("tag"), props.get("trace")
        # A synapse written through Cypher has only a weight.
        tag = tag if isinstance(tag, int | float) else 0.0
        trace = trace if isinstance(trace, int | float) else synapse.weight
        return cls(
            max(synapse.weight, 0.0),
            min(max(tag, 0.0), 1.0),
            min(max(trace, 0.0), MOST_TRACE),
            synapse.uses,
            synapse.at,
        )

    @property
    def total(self) -> float:
        """The one figure that people are shown as a synapse's strength, and that lists are ordered by."""
        return self.weight + self.tag + self.trace

    def row(self, start: str, end: str, namespace: str) -> Synapse:
        weight, tag, trace, uses, at = self.rounded()
        return Synapse(start, end, namespace, weight, uses, at, to_json({"tag": tag, "trace": trace}))

    def rounded(self) -> "Strength":
        """As a row keeps it."""
        return Strength(round(self.weight, _DIGITS), round(self.tag, _DIGITS), round(self.trace, _DIGITS), *self[3:])

    def at_least(self, other: "Strength") -> "Strength":
        return Strength(*map(max, self, other))  # type: ignore[arg-type]

    def scaled(self, factor: float) -> "Strength":
        return self._replace(weight=self.weight * factor, trace=self.trace * factor)


class Plasticity:
    """The rules of one namespace, under one clock and one set of switches."""

    def __init__(self, namespace: str, clock: Clock, switches: Switches) -> None:
        ephemeral = namespace.startswith(EPHEMERAL)
        half_life = SHARED_HALF_LIFE_DAYS if namespace == SHARED else HALF_LIFE_DAYS
        self._half_life = TAG_HALF_LIFE_DAYS if ephemeral else half_life
        self._trace_half_life = TAG_HALF_LIFE_DAYS if ephemeral else TRACE_HALF_LIFE_DAYS
        self._reading = clock.reading
        self._decays = Mechanism.DECAY in switches
        self._floor = FLOOR if Mechanism.POTENTIATION in switches and not ephemeral else 0.0
        self._needs_capture = Mechanism.TAG_AND_CAPTURE in switches

    def left(self, strength: Strength, now: float) -> tuple[float, float, float]:
        """What is left of its weight, tag and trace by `now`."""
        weight, tag, trace, uses, at = strength
        if now <= at or not self._decays:
            return weight, tag, trace
        days = self._reading(now) - self._reading(at)
        faded = weight * 0.5 ** (days / self._half_life)
        if uses >= POTENTIATING_USES and faded < self._floor:
            faded = min(weight, self._floor)
        return faded, tag * 0.5 ** (days / TAG_HALF_LIFE_DAYS), trace * 0.5 ** (days / self._trace_half_life)

    def faded(self, strength: Strength, now: float) -> Strength:
        return Strength(*self.left(strength, now), strength.uses, max(now, strength.at))

    def has_faded(self, strength: Strength, now: float) -> bool:
        return max(self.left(strength, now)) < FADED_UNDER

    def reinforced(self, before: Strength | None, gain: float, at: float) -> Strength:
        """The Hebbian step. A use from before the last one adds only what would be left of it."""
        weight, tag, trace, uses, last = self.faded(before, at) if before else (0.0, 0.0, 0.0, 0, at)
        step = self.faded(Strength(STEP * gain, STEP * gain, STEP * gain, 0, at), last)
        tag += step.tag * (1 - tag)
        if self._needs_capture and not trace and tag < CAPTURED_AT:
            return Strength(weight, tag, trace, uses + 1, last)
        return Strength(min(1.0, weight + step.weight), tag, trace + step.trace, uses + 1, last)

    def summed(self, first: Strength, second: Strength) -> Strength:
        """As if one synapse had had the uses of both."""
        at = max(first.at, second.at)
        weight, tag, trace = map(sum, zip(self.left(first, at), self.left(second, at), strict=True))
        return Strength(min(weight, 1.0), min(tag, 1.0), trace, first.uses + second.uses, at)

    def rehearsed(self, before: Strength, gain: float) -> Strength:
        """A step of the weight alone. It is no new evidence, so the count, the time and the trace stay as they are."""
        if not before.trace:
            return before
        return before._replace(weight=min(1.0, before.weight + STEP * gain))
