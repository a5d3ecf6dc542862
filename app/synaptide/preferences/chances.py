"""How likely each option is at a moment, and the draw among them."""

from collections.abc import Mapping
from random import Random

from synaptide.preferences.profile import OPTIONS, as_belief, known_option, weight
from synaptide.usage.beliefs.belief import Belief
from synaptide_schema.api.preferences import Choose, Dimension, Profile, TimeOfDay

MORNING = range(5, 12)
AFTERNOON = range(12, 17)

Beliefs = Mapping[Dimension, Mapping[str, Belief]]
Chances = dict[Dimension, dict[str, float]]


def time_of_day(hour: int) -> TimeOfDay:
    return "morning" if hour in MORNING else "afternoon" if hour in AFTERNOON else "evening"


def beliefs_in(profile: Profile) -> Beliefs:
    return {
        dimension: {option: as_belief(evidence) for option, evidence in profile.beliefs[dimension].items()}
        for dimension in OPTIONS
    }


class Moment:
    """What the triggers that fire, and any forced options, do to the weights."""

    def __init__(self, profile: Profile, request: Choose, time: TimeOfDay) -> None:
        self._factors = {dimension: dict.fromkeys(options, 1.0) for dimension, options in profile.beliefs.items()}
        for trigger in profile.triggers:
            conditions = (trigger.app, request.app), (trigger.focus, request.focus), (trigger.time, time)
            if all(wanted is None or wanted.casefold() == (given or "").casefold() for wanted, given in conditions):
                self._factors[trigger.dimension][trigger.option] *= trigger.factor
        for dimension, name in request.force.items():
            forced = known_option(profile, dimension, name)
            self._factors[dimension] = {option: float(option == forced) for option in self._factors[dimension]}

    def chances(self, beliefs: Beliefs) -> Chances:
        chances = {}
        for dimension, options in beliefs.items():
            weights = {option: weight(belief) * self._factors[dimension][option] for option, belief in options.items()}
            total = sum(weights.values())
            chances[dimension] = {option: share / total for option, share in weights.items()}
        return chances


def draw(chances: Chances, seed: int) -> dict[Dimension, str]:
    """Options race with the same luck for the same seed, so a small change of chances seldom changes the winner."""
    luck = Random(seed)
    choice = {}
    for dimension, options in chances.items():
        finishes = [(luck.expovariate(1) / chance, option) for option, chance in options.items() if chance]
        choice[dimension] = min(finishes)[1]
    return choice
