"""The ways in which a step ends badly."""

from synaptide_schema.errors import SynaptideError


class StepFailed(SynaptideError):
    """Another try may do better."""


class BadAnswer(StepFailed):
    """The endpoint works, but the model said something that cannot be used."""


class OverTheLimit(SynaptideError):
    """The run has had all its steps or tokens."""
