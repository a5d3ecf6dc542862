from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Name, Request, SourceName
from synaptide_schema.api.learners import Learner

Dimension = Literal["tone", "intent", "domain"]
TimeOfDay = Literal["morning", "afternoon", "evening"]


def _fits_a_prefix(name: str) -> str:
    if not name.isprintable() or not name.strip() or "[" in name or "]" in name:
        raise ValueError(f"{name!r} cannot be a name. Use one line, without square brackets")
    return name.strip()


Label = Annotated[str, Field(max_length=60), AfterValidator(_fits_a_prefix)]
Choice = Annotated[dict[Dimension, Label], Field(min_length=1)]
Mean = Annotated[float, Field(ge=0.01, le=0.99)]
_FEW = Field(max_length=limits.PREFERENCE_ITEMS)


class Evidence(Request):
    alpha: Annotated[float, Field(ge=1, le=100)] = 1.0
    beta: Annotated[float, Field(gt=0, le=100)] = 1.0


class Trigger(Request):
    """Multiplies an option's weight while all of its conditions hold."""

    app: Label | None = None
    focus: Label | None = None
    time: TimeOfDay | None = None
    dimension: Dimension
    option: Label
    factor: Annotated[float, Field(ge=0.01, le=100)]

    @model_validator(mode="after")
    def _has_a_condition(self) -> Self:
        if not (self.app or self.focus or self.time):
            raise ValueError("a trigger needs `app`, `focus` or `time`")
        return self


class Region(Request):
    text: Name | None = None
    """Words that describe it."""
    source: SourceName | None = None
    """Or a project, which stands at the centre of its nodes."""
    vector: Annotated[list[float], Field(min_length=2, max_length=limits.REGION_DIMENSIONS)] | None = None
    """Or a vector of your own."""

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if [self.text, self.source, self.vector].count(None) != 2:
            raise ValueError("give a region one of `text`, `source` and `vector`")
        if self.vector and not any(self.vector):
            raise ValueError("a vector of zeros has no direction")
        return self


class Profile(Request):
    """All of one user's preferences, as they are stored and exported."""

    format: Literal["synaptide.preferences"]
    version: Literal[1]
    beliefs: dict[Dimension, Annotated[dict[Label, Evidence], _FEW]] = {}
    triggers: Annotated[list[Trigger], _FEW] = []
    regions: Annotated[dict[Label, Region], _FEW] = {}


class EditPreferences(Learner):
    model_config = ConfigDict(json_schema_extra={"examples": [{"means": {"tone": {"Concise": 0.9}}}]})

    means: dict[Dimension, Annotated[dict[Label, Mean | None], _FEW]] = {}
    """Sets how much each option is liked. A new name adds an option, and null removes one."""
    triggers: Annotated[list[Trigger], _FEW] | None = None
    """All the triggers from now on."""
    regions: Annotated[dict[Label, Region | None], _FEW] = {}
    """Sets these regions. Null removes one."""


class RateChoice(Learner):
    model_config = ConfigDict(json_schema_extra={"examples": [{"choice": {"tone": "Concise"}, "useful": True}]})

    choice: Choice
    useful: bool


class ImportPreferences(Learner):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"profile": {"format": "synaptide.preferences", "version": 1}, "merge": True}]}
    )

    profile: Profile
    merge: bool = False
    """Average it with the present preferences, rather than replace them."""


class Choose(Learner):
    model_config = ConfigDict(json_schema_extra={"examples": [{"app": "editor", "hour": 9, "seed": 1}]})

    app: Label | None = None
    focus: Label | None = None
    hour: Annotated[int, Field(ge=0, le=23)] | None = None
    """The user's local hour. Default: the service's."""
    force: dict[Dimension, Label] = {}
    """Options to take without a draw."""
    seed: Annotated[int, Field(ge=0, lt=2**53)] | None = None
    """Makes the draw and the faults repeatable."""
    faults: Annotated[float, Field(ge=0, le=1)] | None = None
    """Also report how far choices move when outcomes and region vectors are corrupted with this probability."""


class OptionInfo(TypedDict):
    option: str
    alpha: float
    beta: float
    mean: float
    weight: float


class Preferences(TypedDict):
    beliefs: dict[Dimension, list[OptionInfo]]
    triggers: list[Trigger]
    regions: list[str]


class FaultReport(TypedDict):
    probability: float
    trials: int
    changed: float
    """The share of trials in which the prefix differed."""
    distance: dict[Dimension, float]
    """The mean total variation distance between the chances with faults and without: 0 to 1."""
    nearest_changed: float | None
    """The share of regions whose nearest changed. Null without two regions to compare."""


class Chosen(TypedDict):
    prefix: str
    choice: dict[Dimension, str]
    chances: dict[Dimension, dict[str, float]]
    time: TimeOfDay
    seed: int
    faults: FaultReport | None


class RegionMatrix(TypedDict):
    names: list[str]
    cosines: list[list[float | None]]
    """Null where two regions cannot be compared: their vectors differ in length, or one has nothing in it."""
    nearest: dict[str, str | None]
    notice: str | None
