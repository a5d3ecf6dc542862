"""The fields by which a request says whose learning it means."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from synaptide_schema.api.fields import Request


def _namespace(name: str) -> str:
    if not re.fullmatch(r"personal|shared|ephemeral|branch:[^:\s]+", name):
        raise ValueError(f"{name!r} is no namespace. Use personal, shared, ephemeral or branch:<name>")
    return name


def _user(name: str) -> str:
    if not re.fullmatch(r"[^\s:/]+", name):
        raise ValueError("a user's name is one word, without `:` or `/`")
    return name


Namespace = Annotated[str, Field(max_length=300), AfterValidator(_namespace)]
User = Annotated[str, Field(max_length=100), AfterValidator(_user)]


class Learner(Request):
    user: User | None = None
    """Keeps this user's or agent's learning apart from others'. A token's is kept apart in any case."""


class Reader(Learner):
    namespace: Namespace = "personal"
    """The active namespace, such as `branch:<name>`. It is read along with personal, ephemeral and shared."""
