"""What a workflow's YAML may say."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, PositiveFloat, PositiveInt, model_validator

Name = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")]
Values = dict[Name, JsonValue]
Temperature = Annotated[float, Field(ge=0, le=2)]
FieldType = Literal["text", "number", "flag", "texts"] | Annotated[list[str], Field(min_length=1)]
"""A list is the choices that the answer has."""


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, serialize_by_alias=True)

    def given(self) -> set[str]:
        """The keys that were written, as they were spelled."""
        return {name.removesuffix("_") for name in self.model_fields_set}

    def kind_among(self, kinds: dict[str, set[str]], always: frozenset[str] = frozenset()) -> str:
        """`kinds` has the further keys that go with each. Raises ValueError unless it is of exactly one."""
        if len(named := sorted(self.given() & kinds.keys())) != 1:
            raise ValueError(f"write exactly one of {', '.join(kinds)}" + f", not {' and '.join(named)}" * bool(named))
        if stray := self.given() - {*named, *kinds[named[0]], *always}:
            raise ValueError(f"`{min(stray)}` does not go with `{named[0]}`")
        return named[0]


_COMPARISONS = {"equals", "above", "below", "contains"}


class Condition(_Part):
    and_: list["Condition"] = Field([], alias="and")
    or_: list["Condition"] = Field([], alias="or")
    not_: "Condition | None" = Field(None, alias="not")
    state: str = ""
    equals: JsonValue = None
    above: float = 0
    below: float = 0
    contains: JsonValue = None
    check: str = ""
    with_: Values = Field({}, alias="with")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        self.kind_among({"and": set(), "or": set(), "not": set(), "state": _COMPARISONS, "check": {"with"}})
        return self

    def with_its_parts(self) -> Iterator["Condition"]:
        yield self
        for part in (*self.and_, *self.or_, *filter(None, [self.not_])):
            yield from part.with_its_parts()


class Wait(_Part):
    seconds: Annotated[float, Field(ge=0)] = 0
    person: str = ""
    agent: str = ""
    until: Condition | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        self.kind_among({name: set() for name in type(self).model_fields})
        return self


_KINDS = {
    "ask": {"into", "fields", "about", "model", "temperature", "tools", "finding", "optional", "retries", "timeout"},
    "call": {"with", "into", "retries", "timeout"},
    "set": set(),
    "loop": {"limit", "until", "over", "as"},
    "go_to": set(),
    "start": {"as", "with", "tools"},
    "wait": {"into", "timeout"},
}


class Step(_Part):
    id: str = ""
    if_: Condition | None = Field(None, alias="if")
    ask: str = ""
    call: str = ""
    set: Values = {}
    loop: list["Step"] = []
    go_to: str = ""
    start: str = ""
    wait: Wait | None = None

    into: Name | None = None
    with_: Values = Field({}, alias="with")
    retries: Annotated[int, Field(ge=0, le=20)] = 0
    timeout: PositiveFloat | None = None
    fields: dict[Annotated[str, Field(pattern=r"^[A-Za-z]\w*$")], FieldType] = {}
    about: str = ""
    model: str | None = None
    temperature: Temperature | None = None
    tools: list[str] | None = None
    finding: bool = False
    optional: bool = False
    limit: PositiveInt = 1
    until: Condition | None = None
    over: str = ""
    as_: str = Field("", alias="as")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.kind == "loop" and "limit" not in self.given():
            raise ValueError("a loop needs a `limit`, so that it ends")
        if not getattr(self, self.kind):
            raise ValueError(f"`{self.kind}` is empty")
        return self

    @property
    def kind(self) -> str:
        return self.kind_among(_KINDS, frozenset(("id", "if")))

    def conditions(self) -> Iterator[Condition]:
        for whole in filter(None, (self.if_, self.until, self.wait.until if self.wait else None)):
            yield from whole.with_its_parts()

    def written(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


class Agent(_Part):
    tools: list[str] | None = None
    """Default: all that whoever starts it has. For the workflow itself, all that are registered."""
    steps: Annotated[list[Step], Field(min_length=1)]


class Limits(_Part):
    steps: PositiveInt = 200
    tokens: PositiveInt = 200_000
    prompt_tokens: Annotated[int, Field(ge=100, le=50_000)] = 2000
    answer_tokens: PositiveInt = 1000


class Workflow(Agent):
    goal: str = ""
    model: str | None = None
    temperature: Temperature = 0
    limits: Limits = Limits()
    takes_notes: bool = True
    """Whether its goal, findings and tools' results go to working memory, and what helped to feedback."""
    state: Values = {}
    agents: dict[str, Agent] = {}

    def agent(self, name: str) -> Agent:
        return self.agents[name] if name else self
