"""Declares each MCP tool once: the model of its request, and which of that model's fields agents are offered.

The listed tools are in every prompt of every agent, so by default there are at most 12, in under 6,000 characters.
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
    """A place says where the agent is working, as far as the transport can tell."""

    source: str | None = None
    namespace: str | None = None
    episode: str | None = None
    user: str | None = None

    @property
    def learner(self) -> Fields:
        """Returns the request fields that say whose learning applies."""
        return {"namespace": self.namespace, "user": self.user}

    @property
    def scope(self) -> Fields:
        """Returns the request fields that keep a search to this project and the facts of no project."""
        sources = [self.source, FACTS] if self.source else None
        return {"sources": sources, **self.learner}


class Tool(NamedTuple):
    """A tool calls the route that has its name."""

    description: str
    model: type[Request]
    offered: dict[str, str]
    """An agent may give these fields, each with its hint. The rest, such as permanent forgetting, are for people."""
    defaults: Callable[[Place], Fields] = lambda place: {"source": place.source}
    render: Callable[[Any], list[str]] = replies.as_json
    reads_only: bool = False
    takes_source: bool = True
    """If this is true, the argument `source` can name another project than the current one."""
    lists_are_prose: bool = False
    """If this is true, a list that is sent as one text is not split at its commas."""
    also_required: tuple[str, ...] = ()
    """An agent must give these fields, although the model lets other callers leave them out."""
    is_listed_by_default: bool = True
    """A tool that agents seldom need is listed only on request. It answers either way."""
    is_always_loaded: bool = False
    """Claude Code is asked to keep such a tool loaded, rather than to look it up when the model asks."""
    destroys: bool = False

    def schema(self) -> Fields:
        """Returns the JSON schema of the arguments. To save room, only the always loaded tools mention `source`."""
        properties = self._properties()
        if not self.is_always_loaded:
            properties = {name: properties[name] for name in self.offered}
        schema: Fields = {"type": "object", "properties": properties}
        if self._required():
            schema["required"] = self._required()
        return schema

    def annotations(self) -> Fields:
        """Returns the hints by which Codex decides whether it may run the tool without asking the user."""
        return {"readOnlyHint": True} if self.reads_only else {"destructiveHint": self.destroys, "openWorldHint": False}

    def request(self, arguments: Fields, place: Place) -> Fields:
        """Checks an agent's arguments, and returns them with the defaults as the fields for the route."""
        properties = self._properties()
        given = read_arguments(arguments, properties, self._required(), self.lists_are_prose)
        unknown = given.keys() - properties.keys()
        if unknown:
            raise Invalid(f"`{min(unknown)}` is no argument of this tool. It takes {', '.join(properties)}.")
        if "source" in given and "source" not in self.offered:
            place = place._replace(source=given.pop("source"))
        fields = {name: value for name, value in self.defaults(place).items() if value is not None}
        fields.update(given)
        try:
            checked = self.model.model_validate(fields)
        except ValidationError as error:
            raise Invalid(describe_faults(error.errors())) from None
        for name in given:
            if properties[name]["type"] in ("boolean", "integer"):
                fields[name] = getattr(checked, name)  # The model has converted text such as "false" and "5".
        return fields

    def _properties(self) -> dict[str, Fields]:
        """Returns the schema of each argument that the tool accepts."""
        schemas = {"source": {"type": "string"}} | field_schemas(self.model)
        hints = self.offered | {"source": ""} if self.takes_source else self.offered
        return {name: schemas[name] | {"description": hint} if hint else schemas[name] for name, hint in hints.items()}

    def _required(self) -> list[str]:
        defaults = self.defaults(Place())
        needed = (name for name in self.offered if self.model.model_fields[name].is_required())
        return [*(name for name in needed if name not in defaults), *self.also_required]


TOOLS = {
    "context": Tool(
        "Call this first for any task or question. Gives a cited brief of the code and decisions that bear on it.",
        Context,
        {"query": "The task, in plain words", "budget": "Most characters"},
        lambda place: place.scope | {"episode": place.episode or place.source},
        replies.as_brief,
        is_always_loaded=True,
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
        is_always_loaded=True,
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
        "The rules, code, tests and facts that a change affects. No arguments: your uncommitted edits.",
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
            "rule": "To enforce it. Lists: paths (globs), never_write (regexes), never_import (globs or packages), "
            "never_run (first words), also_change (globs). Or never_edit: true",
        },
        lambda place: {"project": place.source, "spares_rules": True},
        replies.as_remembered,
        is_always_loaded=True,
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
        is_always_loaded=True,
    ),
    "relink": Tool(
        "Replace the symbols or paths that a fact is about.",
        Relink,
        {"ref": "The fact's id", "links": ""},
        also_required=("links",),
        render=replies.as_new_links,
    ),
    "activate": Tool(
        "List what goes with files or symbols, by calls, facts and past use: what else a change may touch.",
        Activate,
        {"seeds": "Paths or ids", "limit": ""},
        lambda place: {"source": place.source} | place.learner,
        replies.as_rounded_json,
        reads_only=True,
        is_listed_by_default=False,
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
    ),
    "feedback": Tool(
        "Say whether a hit of a brief helped, so that later briefs are better.",
        Feedback,
        {"context": "The id at the brief's end", "ref": "The hit's id", "useful": ""},
        render=replies.as_rounded_json,
        is_listed_by_default=False,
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
        is_listed_by_default=False,
    ),
    "forget": Tool(
        "Hide a fact that was never true, or a node. What it superseded holds again. The user can restore it.",
        Forget,
        {"ref": "An id or a path"},
        lambda place: {"source": place.source, "spares_rules": True},
        also_required=("ref",),
        is_listed_by_default=False,
        destroys=True,
    ),
    "retire": Tool(
        "End a fact that no longer holds and has no successor. What it superseded stays ended.",
        Retire,
        {"ref": "The fact's id"},
        lambda place: {"source": place.source, "spares_rules": True},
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
        is_listed_by_default=False,
    ),
    "study_status": Tool(
        "Whether memory is as new as the files: fresh, stale or unknown, what changed, and what an update would cost.",
        StudyFilter,
        {},
        reads_only=True,
        is_listed_by_default=False,
    ),
}


def listing(lists_all: bool = False) -> list[Fields]:
    """Returns the entries of `tools/list`."""
    entries = []
    for name, tool in TOOLS.items():
        if lists_all or tool.is_listed_by_default:
            entry: Fields = {"name": name, "description": tool.description}
            entry.update(inputSchema=tool.schema(), annotations=tool.annotations())
            if tool.is_always_loaded:
                entry["_meta"] = {"anthropic/alwaysLoad": True}
            entries.append(entry)
    return entries


def result_texts(name: str, reply: Any, lists_all: bool) -> list[str]:
    """Returns a route's reply as the tool's texts. A brief says how to rate it only if `feedback` is listed."""
    texts = TOOLS[name].render(reply)
    if name == "context" and lists_all and reply["hits"]:
        texts.append(f'To rate a hit: feedback(context="{reply["id"]}", ref=its id, useful=true or false).')
    return texts


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        raise ProtocolError(INVALID_PARAMS, f"There is no tool {name!r}. Choose from {', '.join(TOOLS)}.")
    return TOOLS[name]
