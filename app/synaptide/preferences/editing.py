"""Shows a profile and changes it: by hand, by feedback, or from a file."""

from collections.abc import Callable

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.preferences.profile import OPTIONS, as_belief, as_entry, known_option, profile_of, spelled, weight
from synaptide.usage.beliefs.belief import MOST_EVIDENCE
from synaptide.usage.namespaces import Owner
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema import limits
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.preferences import (
    EditPreferences,
    Evidence,
    ImportPreferences,
    OptionInfo,
    Preferences,
    Profile,
    RateChoice,
    Region,
    Trigger,
)
from synaptide_schema.errors import Invalid, NotFound, TooLarge
from synaptide_schema.times import now

STATED_EVIDENCE = 10.0
"""A mean that is set by hand counts as this many outcomes, so that one rating does not undo it."""


def export_profile(brain: Brain, request: Learner) -> Profile:
    with brain.reading() as view:
        return profile_of(view, Owner.of(brain.caller, request.user))


def show(brain: Brain, request: Learner) -> Preferences:
    return _described(export_profile(brain, request))


def edit(brain: Brain, request: EditPreferences) -> Preferences:
    regions = {name: region and _masked(region) for name, region in request.regions.items()}

    def change(profile: Profile) -> None:
        for dimension, means in request.means.items():
            options = profile.beliefs[dimension]
            for name, mean in means.items():
                if mean is None:
                    del options[known_option(profile, dimension, name)]
                else:
                    option = spelled(name, options)
                    options[option] = _with_mean(options.get(option, Evidence()), mean)
        if request.triggers is not None:
            for trigger in request.triggers:
                known_option(profile, trigger.dimension, trigger.option)
            profile.triggers = request.triggers
        for name, region in regions.items():
            if region:
                profile.regions[spelled(name, profile.regions)] = region
            elif not profile.regions.pop(spelled(name, profile.regions), None):
                raise NotFound(f"There is no region {name!r}, so nothing was removed.")

    return _save(brain, request, change)


def rate(brain: Brain, request: RateChoice) -> Preferences:
    def change(profile: Profile) -> None:
        for dimension, name in request.choice.items():
            option = known_option(profile, dimension, name)
            belief = as_belief(profile.beliefs[dimension][option]).after(request.useful, now())
            profile.beliefs[dimension][option] = Evidence(alpha=belief.alpha, beta=belief.beta)

    return _save(brain, request, change)


def import_profile(brain: Brain, request: ImportPreferences) -> Preferences:
    theirs = request.profile
    regions = {name: _masked(region) for name, region in theirs.regions.items()}

    def change(profile: Profile) -> None:
        if not request.merge:
            profile.beliefs.update({dimension: {} for dimension in theirs.beliefs})
            profile.triggers, profile.regions = [], {}
        for dimension, beliefs in theirs.beliefs.items():
            options = profile.beliefs[dimension]
            for name, evidence in beliefs.items():
                option = spelled(name, options)
                ours = options.get(option, evidence)
                options[option] = Evidence(
                    alpha=(ours.alpha + evidence.alpha) / 2, beta=(ours.beta + evidence.beta) / 2
                )
        profile.triggers = [*theirs.triggers, *profile.triggers]  # Of two alike, the later stays.
        for name, region in regions.items():
            profile.regions.setdefault(spelled(name, profile.regions), region)

    return _save(brain, request, change)


def _save(brain: Brain, request: Learner, change: Callable[[Profile], None]) -> Preferences:
    owner = Owner.of(brain.caller, request.user)

    def plan(draft: Draft) -> Preferences:
        profile = profile_of(draft.view, owner)
        change(profile)
        profile.triggers = _triggers_in_use(profile)
        _check(profile)
        draft.put(as_entry(profile, owner))
        return _described(profile)

    return brain.write("preferences", plan)


def _triggers_in_use(profile: Profile) -> list[Trigger]:
    """The last for each set of conditions and option. Those of a removed option go, as do those that do nothing."""
    kept = {}
    for trigger in profile.triggers:
        options = profile.beliefs[trigger.dimension]
        if (option := spelled(trigger.option, options)) in options:
            conditions = ((condition or "").casefold() for condition in (trigger.app, trigger.focus, trigger.time))
            kept[(*conditions, trigger.dimension, option)] = trigger.model_copy(update={"option": option})
    return [trigger for trigger in kept.values() if trigger.factor != 1]


def _check(profile: Profile) -> None:
    for dimension, options in profile.beliefs.items():
        if not options:
            raise Invalid(f"That would leave no {dimension} to choose. Keep at least one.")
    if max(map(len, (*profile.beliefs.values(), profile.triggers, profile.regions))) > limits.PREFERENCE_ITEMS:
        raise TooLarge(f"That makes over {limits.PREFERENCE_ITEMS} options, triggers or regions. Remove some first.")


def _with_mean(evidence: Evidence, mean: float) -> Evidence:
    total = min(max(evidence.alpha + evidence.beta, STATED_EVIDENCE, 1 / mean), MOST_EVIDENCE)
    return Evidence(alpha=max(1.0, mean * total), beta=(1 - mean) * total)


def _masked(region: Region) -> Region:
    return Region(text=mask_secrets(region.text)[0][: limits.NAME_CHARS]) if region.text else region


def _described(profile: Profile) -> Preferences:
    def info(option: str, evidence: Evidence) -> OptionInfo:
        belief = as_belief(evidence)
        return OptionInfo(option=option, alpha=belief.alpha, beta=belief.beta, mean=belief.mean, weight=weight(belief))

    return Preferences(
        beliefs={dimension: [info(*pair) for pair in profile.beliefs[dimension].items()] for dimension in OPTIONS},
        triggers=profile.triggers,
        regions=list(profile.regions),
    )
