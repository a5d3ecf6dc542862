"""The fields by which a request says whose learning it means."""

from typing import Annotated

from pydantic import Field

from synaptide_schema.api.fields import Request

Namespace = Annotated[str, Field(pattern=r"^(personal|shared|ephemeral|branch:[^:\s]+)$", max_length=300)]
User = Annotated[str, Field(pattern=r"^[^\s:/]+$", max_length=100)]


class Learner(Request):
    user: User | None = None
    """Keeps this user's or agent's learning apart from others'. A token's is kept apart in any case."""


class Reader(Learner):
    namespace: Namespace = "personal"
    """The active namespace, such as `branch:<name>`. It is read along with personal, ephemeral and shared."""
