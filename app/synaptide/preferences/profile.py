"""A user's profile: what it starts as, where it is kept, and how its beliefs are read."""

from collections.abc import Iterable

from synaptide.core.view import View
from synaptide.usage.beliefs.belief import Belief
from synaptide.usage.namespaces import Owner
from synaptide_schema.api.preferences import Dimension, Evidence, Profile, Trigger
from synaptide_schema.entries import StoredPreferences
from synaptide_schema.errors import NotFound

LEAST_WEIGHT = 0.1
WEIGHT_RANGE = 2.9

OPTIONS: dict[Dimension, tuple[str, ...]] = {
    "tone": ("Concise", "Technical", "Casual", "Persuasive", "Creative"),
    "intent": ("Summarize", "Create", "Analyze", "Brainstorm", "ActionableSteps"),
    "domain": ("Work", "Personal", "GameDesign", "Marketing", "Writing"),
}
"""The dimensions in the order of a prefix, each with its first options."""


def first_profile() -> Profile:
    return Profile(
        format="synaptide.preferences",
        version=1,
        beliefs={dimension: {name: Evidence() for name in names} for dimension, names in OPTIONS.items()},
        triggers=[
            Trigger(app="editor", dimension="tone", option="Technical", factor=2),
            Trigger(app="editor", dimension="domain", option="Work", factor=2),
            Trigger(focus="deep", dimension="tone", option="Concise", factor=2),
            Trigger(time="morning", dimension="intent", option="ActionableSteps", factor=1.5),
            Trigger(time="evening", dimension="domain", option="Personal", factor=1.5),
        ],
    )


def profile_of(view: View, owner: Owner) -> Profile:
    """A copy, which the caller may change."""
    entry = view.get(StoredPreferences, owner.personal)
    return Profile.model_validate_json(entry.profile) if entry else first_profile()


def as_entry(profile: Profile, owner: Owner) -> StoredPreferences:
    return StoredPreferences(owner.personal, profile.model_dump_json(exclude_none=True))


def as_belief(evidence: Evidence) -> Belief:
    return Belief(evidence.alpha, evidence.beta)


def weight(belief: Belief) -> float:
    """Never zero, so that a disliked option is still tried now and then."""
    return LEAST_WEIGHT + WEIGHT_RANGE * belief.mean


def spelled(name: str, known: Iterable[str]) -> str:
    """The name as it is already known in any letter case, else as given."""
    return next((other for other in known if other.casefold() == name.casefold()), name)


def known_option(profile: Profile, dimension: Dimension, name: str) -> str:
    options = profile.beliefs[dimension]
    if (option := spelled(name, options)) not in options:
        raise NotFound(f"There is no {dimension} {name!r}. Use one of {', '.join(options)}, or add it first.")
    return option
