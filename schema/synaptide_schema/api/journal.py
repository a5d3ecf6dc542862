from typing import Annotated, Literal

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Limit, Name, Ref, Request, SourceName, Time
from synaptide_schema.api.learners import Learner


class TaskFilter(Learner):
    source: SourceName | None = None
    query: Name | None = None
    """Only the tasks that have these words, the best first."""
    about: Ref | None = None
    """Only those that changed this symbol or file."""
    limit: Limit = 20


class Fix(TypedDict):
    failed: str
    worked: str


class TaskInfo(TypedDict):
    id: str
    source: str
    at: str
    branch: str
    asked: str
    changed: list[str]
    """Where that code is now, as `path` or `path::name`."""
    summary: str
    corrections: list[str]
    fixes: list[Fix]


class Tasks(TypedDict):
    tasks: list[TaskInfo]
    total: int
    markdown: str


class EraseTasks(Learner):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "everything": True}]})

    ids: Annotated[list[Name], Field(max_length=limits.BATCH_ITEMS)] = []
    everything: bool = False
    source: SourceName | None = None
    """With `everything`, only this source's."""


class ErasedTasks(TypedDict):
    erased: int


class Step(Request):
    kind: Literal["prompt", "command", "failure", "edit", "reply"]
    """A `failure` is a command that failed."""
    text: Annotated[str, Field(max_length=limits.QUERY_CHARS)]
    """Of an edit, the file's path."""
    at: Time


class PastConversation(Learner):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "session": "1", "steps": []}]})

    source: SourceName
    session: Name
    branch: Name | None = None
    steps: Annotated[list[Step], Field(max_length=10 * limits.BATCH_ITEMS)]
    dry_run: bool = False
