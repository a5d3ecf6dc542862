"""Chooses a tone, an intent and a domain, and writes them as a prompt's prefix."""

import secrets
import time

from synaptide.core.brain import Brain
from synaptide.preferences.chances import Moment, beliefs_in, draw, time_of_day
from synaptide.preferences.editing import export_profile
from synaptide.preferences.faults import inject_faults
from synaptide.preferences.regions import place_regions
from synaptide_schema.api.preferences import Choose, Chosen

_SEED_BITS = 32


def choose(brain: Brain, request: Choose) -> Chosen:
    profile = export_profile(brain, request)
    period = time_of_day(time.localtime().tm_hour if request.hour is None else request.hour)
    seed = secrets.randbits(_SEED_BITS) if request.seed is None else request.seed
    moment, beliefs = Moment(profile, request, period), beliefs_in(profile)
    chances = moment.chances(beliefs)
    choice = draw(chances, seed)
    report = None
    if request.faults is not None:
        vectors, _ = place_regions(brain, profile.regions)
        report = inject_faults(beliefs, moment, vectors, request.faults, seed)
    prefix = " ".join(f"[{option}]" for option in choice.values())
    return Chosen(prefix=prefix, choice=choice, chances=chances, time=period, seed=seed, faults=report)
