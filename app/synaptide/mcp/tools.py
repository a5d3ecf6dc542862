"""The tools, each declared once: its request's model, and those of its fields that agents are offered.

The schemas are in every prompt of every agent, so together they stay under 6,000 characters.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import ValidationError

from synaptide.mcp import replies
from synaptide.mcp.arguments import Fields, field_schemas, read_arguments
from synaptide.mcp.protocol import INVALID_PARAMS, ProtocolError
from synaptide_schema.api.agents import StudyFilter, Work
from synaptide_schema.api.code import Check, Explain, Survey
from synaptide_schema.api.cypher import Recall
from synaptide_schema.api.facts import FactFilter, Relink, Remember, Retire
from synaptide_schema.api.faults import describe_faults
from synaptide_schema.api.fields import Request
from synaptide_schema.api.finding import Confirm, Context, Search
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.learning import Activate, Feedback
from synaptide_schema.api.sources import LearnFrom
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import FACTS

_CYPHER_ROWS = 100
_FACTS_LISTED = 20


class Place(NamedTuple):
    """Where the agent is at work, as far as the transport can tell."""

    source: str | None = None
    namespace: str | None = None
    episode: str | None = None
    user: str | None = None

    @property
    def learner(self) -> Fields:
        return {"namespace": self.namespace, "user": self.user}

    @property
    def scope(self) -> Fields:
        return {"sources": [self.source, FACTS] if self.source else None} | self.learner


class Tool(NamedTuple):
    """It calls the route of its own name."""

    description: str
    model: type[Request]
    offered: dict[str, str]
    """The fields that an agent may give, each with a hint. The rest, such as permanent forgetting, are for people."""
    defaults: Callable[[Place], Fields] = lambda place: {"source": place.source}
    render: Callable[[Any], list[str]] = replies.as_json
    reads_only: bool = False
    takes_source: bool = True
    """Whether the argument `source` names another project than the one in hand."""
    lists_are_prose: bool = False
    insists_on: tuple[str, ...] = ()
    """Fields that the model lets other callers leave out."""
    is_listed: bool = True
    """A tool that agents seldom need still answers, but takes no room in every prompt."""
    is_main: bool = False
    """Claude Code is asked to keep it loaded, rather than to look it up when the model asks."""
    destroys: bool = False

    def schema(self) -> Fields:
        """`source` is taken without being offered, except by the main tools."""
        properties = {n: each for n, each in self._properties().items() if n in self.offered or self.is_main}
        return {"type": "object", "properties": properties} | ({"required": r} if (r := self._required()) else {})

    def annotations(self) -> Fields:
        """Codex runs a tool unasked only if it reads, or is said neither to destroy nor to reach outside."""
        return {"readOnlyHint": True} if self.reads_only else {"destructiveHint": self.destroys, "openWorldHint": False}

    def request(self, arguments: Fields, place: Place) -> Fields:
        """The checked fields for the route."""
        properties = self._properties()
        given = read_arguments(arguments, properties, self._required(), self.lists_are_prose)
        if unknown := given.keys() - properties.keys():
            raise Invalid(f"`{min(unknown)}` is no argument of this tool. It takes {', '.join(properties)}.")
        if "source" in given and "source" not in self.offered:
            place = place._replace(source=given.pop("source"))
        fields = {name: value for name, value in self.defaults(place).items() if value is not None} | given
        try:
            checked = self.model.model_validate(fields)
        except ValidationError as error:
            raise Invalid(describe_faults(error.errors())) from None
        # The model has turned text such as "false" and "5" into what it means.
        return fields | {
            name: getattr(checked, name) for name in given if properties[name]["type"] in ("boolean", "integer")
        }

    def _properties(self) -> dict[str, Fields]:
        schemas = {"source": {"type": "string"}} | field_schemas(self.model)
        hints = self.offered | ({"source": ""} if self.takes_source else {})
        return {name: schemas[name] | ({"description": hint} if hint else {}) for name, hint in hints.items()}

    def _required(self) -> list[str]:
        needed = (name for name in self.offered if self.model.model_fields[name].is_required())
        return [*(name for name in needed if name not in self.defaults(Place())), *self.insists_on]


TOOLS = {
    "context": Tool(
        "Call this first for any task or question. Gives a cited brief of the code and decisions that bear on it.",
        Context,
        {"query": "The task, in plain words", "budget": "Most characters"},
        lambda place: place.scope | {"episode": place.episode or place.source},
        replies.as_brief,
        is_main=True,
        reads_only=True,
    ),
    "search": Tool(
        "List the code and facts that match plain words, with their ids. For more hits than `context`, or history.",
        Search,
        {
            "query": "",
            "limit": "",
            "kinds": "Such as code, decision, tool",
            "group_by": "",
            "as_of": "Facts that held at this ISO date",
        },
        lambda place: place.scope | {"snippets": False},
        replies.as_short_hits,
        reads_only=True,
    ),
    "symbol": Tool(
        "A function's or class's whole code as it is now, with its callers, callees, tests and facts.",
        Explain,
        {"ref": "name, Class.method, path::name, path:line or a path", "limit": ""},
        is_main=True,
        render=replies.as_markdown,
        reads_only=True,
    ),
    "outline": Tool(
        "The files and symbols of the repository, a folder or a file, the most central first.",
        Survey,
        {"path": "", "budget": "Most characters"},
        render=replies.as_markdown,
        reads_only=True,
    ),
    "check": Tool(
        "The code, tests and facts that a change reaches. No arguments: your uncommitted edits.",
        Check,
        {"refs": "Symbols or paths that you will change", "base": "A branch or commit to compare with", "limit": ""},
        lambda place: {"source": place.source, "user": place.user},
        replies.as_markdown,
        reads_only=True,
    ),
    "remember": Tool(
        "Store a decision, fix or lesson that the code does not show: one short fact, with why. It follows its links "
        "through renames. The reply lists facts that it may contradict.",
        Remember,
        {
            "text": "",
            "kind": "",
            "links": "Symbols or paths that it is about",
            "supersedes": "Ids of facts that it ends",
            "topic": "A newer fact on a topic ends the older",
        },
        lambda place: {"project": place.source},
        is_main=True,
    ),
    "facts": Tool(
        "List remembered facts, newest first.",
        FactFilter,
        {"about": "A symbol or path", "marked": "Only those that may no longer hold", "limit": ""},
        lambda place: {
            "source": place.source,
            "within": place.source,
            "limit": _FACTS_LISTED,
            "conflicts": True,
            "user": place.user,
        },
        replies.as_facts,
        reads_only=True,
    ),
    "confirm": Tool(
        "Say that a marked fact still holds for the code as it is now.",
        Confirm,
        {"ref": "The fact's id"},
        render=replies.as_confirmation,
        is_main=True,
    ),
    "relink": Tool(
        "Replace the symbols or paths that a fact is about.",
        Relink,
        {"ref": "The fact's id", "links": ""},
        render=replies.as_new_links,
    ),
    "activate": Tool(
        "List what goes with files or symbols, by calls, facts and past use: what else a change may touch.",
        Activate,
        {"seeds": "Paths or ids", "limit": ""},
        lambda place: {"source": place.source} | place.learner,
        replies.as_rounded_json,
        reads_only=True,
        is_listed=False,
    ),
    "recall": Tool(
        "Read-only Cypher for exact questions such as who calls this. Graph: (:Node {id,source,kind,label,file,line})"
        "-[:CALLS|IMPORTS|INHERITS|CONTAINS|METHOD|USES]->(:Node), (:Fact {id,kind,text,at,valid_until})-[:ABOUT]->(). "
        "Labels look like 'parse()', '.method()', 'Class'.",
        Recall,
        {"query": "", "parameters": "", "limit": ""},
        lambda _: {"limit": _CYPHER_ROWS},
        reads_only=True,
        takes_source=False,
        is_listed=False,
    ),
    "feedback": Tool(
        "Say whether a hit of a brief helped, so that later briefs are better.",
        Feedback,
        {"context": "The id at the brief's end", "ref": "The hit's id", "useful": ""},
        render=replies.as_rounded_json,
    ),
    "working_memory": Tool(
        "Keep the state of a long task, for later briefs and sessions. Lists add to it; no arguments read it.",
        Work,
        {
            **dict.fromkeys(("goal", "subtasks", "findings", "hypotheses", "unknowns"), ""),
            "done": "Subtasks, hypotheses or unknowns now settled",
            "results": "Tool output to find again",
            "close": "The task is over",
            "episode": "Default: this branch",
        },
        lambda place: {
            "project": place.source,
            "episode": place.episode or place.source or "default",
            "user": place.user,
        },
        lists_are_prose=True,
    ),
    "forget": Tool(
        "Hide a fact that was never true, or a node. What it superseded holds again. The user can restore it.",
        Forget,
        {"ref": "An id or a path"},
        insists_on=("ref",),
        is_listed=False,
        destroys=True,
    ),
    "retire": Tool(
        "End a fact that no longer holds and has no successor. What it superseded stays ended.",
        Retire,
        {"ref": "The fact's id"},
    ),
    "learn_from": Tool(
        "Sync the code's graph (graphify-out/graph.json) into memory. Only what differs is changed.",
        LearnFrom,
        {
            "path": "Default: this repository",
            "extract": "Re-read the code first",
            "force": "Accept a much smaller graph",
            "source": "",
        },
        lambda place: {"project": place.source},
        is_listed=False,
    ),
    "study_status": Tool(
        "Whether memory is as new as the files: fresh, stale or unknown, what changed, and what an update would cost.",
        StudyFilter,
        {},
        reads_only=True,
        is_listed=False,
    ),
}


def listing() -> list[Fields]:
    return [
        {"name": name, "description": tool.description, "inputSchema": tool.schema(), "annotations": tool.annotations()}
        | ({"_meta": {"anthropic/alwaysLoad": True}} if tool.is_main else {})
        for name, tool in TOOLS.items()
        if tool.is_listed
    ]


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        raise ProtocolError(INVALID_PARAMS, f"There is no tool {name!r}. Choose from {', '.join(TOOLS)}.")
    return TOOLS[name]
