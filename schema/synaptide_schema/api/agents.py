from typing import Annotated, Literal, NotRequired

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Name, Ref, Request, SourceName
from synaptide_schema.api.learners import Learner, Reader

Lines = Annotated[list[Name], Field(max_length=limits.WORKING_LINES)]


class Work(Learner):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"episode": "shop@main", "goal": "Fix VAT rounding", "subtasks": ["Add a test"]}]
        }
    )

    episode: Annotated[str, Field(min_length=1, max_length=500)]
    """Names the line of work. With nothing else given, its state is only read."""
    project: SourceName | None = None
    author: Name | None = None
    """Of the lines that are added."""
    goal: Name | None = None
    """A goal on another topic than the last starts a new episode under the same name."""
    subtasks: Lines = []
    findings: Lines = []
    hypotheses: Lines = []
    unknowns: Lines = []
    done: Lines = []
    """The text or id of subtasks, hypotheses and unknowns that are settled."""
    results: Annotated[
        list[Annotated[str, Field(max_length=limits.TEXT_CHARS)]], Field(max_length=limits.WORKING_LINES)
    ] = []
    """What tools gave. It is stored in searchable pieces, each only once."""
    close: bool = False
    """The task is over. Nothing of it is carried any more, and its findings stay as facts."""


class WorkingLine(TypedDict):
    id: str
    text: str


class WorkingState(TypedDict):
    episode: str
    """The name, with `#2` and so on once the topic has drifted. Its facts carry this."""
    drifted: bool
    goal: str | None
    subtasks: list[WorkingLine]
    findings: list[WorkingLine]
    hypotheses: list[WorkingLine]
    unknowns: list[WorkingLine]
    results: int
    """How many pieces of results it holds."""


class Moment(Reader):
    """Where an agent is at work."""

    source: SourceName
    session: Name
    """The agent's own name for its conversation."""
    episode: Name | None = None
    """The working memory to carry."""
    subagent: Name | None = None
    """The id of a subagent, which shares the conversation's work but not what it was told."""
    retell: bool = False
    """The agent has lost what it was told, or an answer did not reach it."""
    known_files: Lines = []
    """The files that the agent has in its prompt anyway."""
    journal: bool = False
    """The user has agreed that a record of each task is kept."""


class Prompt(Moment):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "session": "1", "text": "fix VAT"}]})

    text: Annotated[str, Field(max_length=limits.QUERY_CHARS)]


class Touch(Moment):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "session": "1", "ref": "src/vat.py"}]})

    ref: Ref
    edited: bool = False


class Command(Request):
    line: Annotated[str, Field(max_length=limits.QUERY_CHARS)]
    failed: bool = False
    folder: Annotated[str, Field(max_length=limits.NAME_CHARS)] = ""
    """Where it starts, from the top of the checkout."""
    top: Annotated[str, Field(max_length=limits.NAME_CHARS)] = ""
    """The checkout's folder on the agent's machine, by which absolute paths in it are known."""
    output: Annotated[str, Field(max_length=limits.QUERY_CHARS)] = ""
    """What it printed, if it failed or a pipe hides whether it did. It is never stored."""


class ToolUse(Moment):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "session": "1", "read": ["vat.py"]}]})

    read: Lines = []
    written: Lines = []
    edited: bool = False
    """It may have changed any file, as a shell command may."""
    moved: bool = False
    """It had git bring other files, which are nobody's edits."""
    command: Command | None = None
    can_be_told: bool = True
    """False if the agent takes no answer to this event."""


class PlannedUse(Moment):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"source": "shop", "session": "1", "command": {"line": "pip install rich"}}]}
    )

    written: Lines = []
    command: Command | None = None


class Stop(Moment):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "session": "1"}]})

    summary: Annotated[str, Field(max_length=limits.QUERY_CHARS)] = ""
    """The agent's closing words, for the journal."""
    asks: bool = True
    """False if the agent cannot be asked anything now."""
    edited: bool = True
    """Has the files looked at again first."""


class Checkpoint(Request):
    folder: Name = "."
    tool: Name | None = None
    changed: Lines = []


class Prime(Moment):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "session": "1", "branch": "main"}]})

    branch: Name | None = None
    head: Name | None = None
    dirty: Lines = []
    headings: Lines = []
    """It is ignored. The hooks of earlier releases send it."""
    test_commands: Lines = []
    checkpoint: Checkpoint | None = None
    advises: bool = True
    """False if the agent gets the advice in another way."""
    resumes: bool = False
    """The conversation goes on with all that it was told."""


class BrokenRule(TypedDict):
    id: str
    file: str
    """The file that breaks it. Empty if a command or an edit was refused."""


class Told(TypedDict):
    text: str
    """What to add to the agent's context. Empty when there is nothing new to say."""
    cited: list[str]
    caught: NotRequired[dict[str, int]]
    """How many findings of each kind the text has, such as `rules broken`."""
    rules: NotRequired[list[BrokenRule]]
    """The rules that the text tells of for the first time."""


class StudyFilter(Request):
    source: SourceName | None = None


class Study(TypedDict):
    source: str
    state: Literal["fresh", "stale", "unknown"]
    changed: list[str]
    deleted: list[str]
    needs_llm: bool | None
    estimated_tokens: int | None
    reason: str
    left_out: NotRequired[dict[str, list[str]]]
    """Of a live source, the files that are not read whole, by the reason."""


class Studies(TypedDict):
    sources: list[Study]
