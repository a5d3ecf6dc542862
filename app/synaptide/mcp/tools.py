"""The tools. Their schemas are in every prompt of every agent, so all of them stay under 6,000 characters."""

from typing import Any, NamedTuple

from synaptide_schema.ids import FACTS

Fields = dict[str, Any]


def _text(description: str = "") -> Fields:
    return {"type": "string"} | ({"description": description} if description else {})


def _texts(description: str = "") -> Fields:
    return _text(description) | {"type": "array", "items": _text()}


_NUMBER, _FLAG = {"type": "integer"}, {"type": "boolean"}
_SOURCE = _text("Default: this repository")


class Tool(NamedTuple):
    description: str
    properties: Fields
    required: tuple[str, ...] = ()
    reads_only: bool = False

    def schema(self) -> Fields:
        return {"type": "object", "properties": self.properties} | (
            {"required": list(self.required)} if self.required else {}
        )


TOOLS = {
    "context": Tool(
        "Call this first for any task or question. Gives a cited brief of the code and decisions that bear on it.",
        {
            "query": _text("The task, in plain words"),
            "budget": _NUMBER | {"description": "Most characters"},
            "source": _SOURCE,
        },
        ("query",),
        reads_only=True,
    ),
    "search": Tool(
        "List the code and facts that match plain words, with their ids. For more hits than `context`, or history.",
        {
            "query": _text(),
            "limit": _NUMBER,
            "kinds": _texts("Such as code, decision, tool"),
            "group_by": {"enum": ["file"]},
            "as_of": _text("Facts that held at this ISO date"),
            "source": _SOURCE,
        },
        ("query",),
        reads_only=True,
    ),
    "remember": Tool(
        "Store a decision, fix or lesson that the code does not show: one short fact, with why. It follows its links "
        "through renames. The reply lists facts that it may contradict.",
        {
            "text": _text(),
            "kind": {"enum": ["decision", "bugfix", "fact", "preference", "command", "benchmark", "research", "note"]},
            "links": _texts("Paths or ids that it is about"),
            "supersedes": _texts("Ids of facts that it ends"),
            "topic": _text("A newer fact on a topic ends the older"),
            "source": _SOURCE,
        },
        ("text",),
    ),
    "activate": Tool(
        "List what goes with files or symbols, by calls, facts and past use: what else a change may touch.",
        {"seeds": _texts("Paths or ids"), "limit": _NUMBER, "source": _SOURCE},
        ("seeds",),
        reads_only=True,
    ),
    "recall": Tool(
        "Read-only Cypher for exact questions such as who calls this. Graph: (:Node {id,source,kind,label,file,line})"
        "-[:CALLS|IMPORTS|INHERITS|CONTAINS|METHOD|USES]->(:Node), (:Fact {id,kind,text,at,valid_until})-[:ABOUT]->(). "
        "Labels look like 'parse()', '.method()', 'Class'.",
        {"query": _text(), "parameters": {"type": "object"}, "limit": _NUMBER},
        ("query",),
        reads_only=True,
    ),
    "feedback": Tool(
        "Say whether a hit of a brief helped, so that later briefs are better.",
        {"context": _text("The id at the brief's end"), "ref": _text("The hit's id"), "useful": _FLAG},
        ("context", "ref", "useful"),
    ),
    "working_memory": Tool(
        "Keep the state of a long task, for later briefs and sessions. Lists add to it; no arguments read it.",
        {
            "goal": _text(),
            "subtasks": _texts(),
            "findings": _texts(),
            "hypotheses": _texts(),
            "unknowns": _texts(),
            "done": _texts("Subtasks, hypotheses or unknowns now settled"),
            "results": _texts("Tool output to find again"),
            "episode": _text("Default: this branch"),
            "source": _SOURCE,
        },
    ),
    "forget": Tool(
        "Hide a wrong fact or a node. The user can restore it. For a fact that is only outdated, supersede it instead.",
        {"ref": _text("An id or a path"), "source": _SOURCE},
        ("ref",),
    ),
    "learn_from": Tool(
        "Sync the code's graph (graphify-out/graph.json) into memory. Only what differs is changed.",
        {
            "path": _text("Default: this repository"),
            "extract": _FLAG | {"description": "Re-read the code first (stdio only)"},
            "force": _FLAG | {"description": "Accept a much smaller graph"},
            "source": _SOURCE,
        },
    ),
    "study_status": Tool(
        "Whether memory is as new as the files: fresh, stale or unknown, what changed, and what an update would cost.",
        {"source": _SOURCE},
        reads_only=True,
    ),
}


class Place(NamedTuple):
    """Where the agent is at work, as far as the transport can tell."""

    source: str | None = None
    namespace: str | None = None
    episode: str | None = None
    user: str | None = None


_ROWS = 100


def request_for(tool: str, arguments: Fields, place: Place) -> Fields:
    """The fields for the route of the same name."""
    source = arguments.get("source") or place.source
    scope = {"sources": [source, FACTS] if source else None}
    learner = {"namespace": place.namespace, "user": place.user}
    defaults: dict[str, Fields] = {
        "context": scope | learner | {"episode": place.episode or source},
        "search": scope | learner | {"snippets": False},
        "remember": {"project": source},
        "activate": {"source": source} | learner,
        "recall": {"limit": _ROWS},
        "feedback": {"source": source},
        "working_memory": {"project": source, "episode": place.episode or source or "default"},
    }
    given = {name: value for name, value in arguments.items() if name != "source" and value is not None}
    return {
        name: value for name, value in (defaults.get(tool, {"source": source}) | given).items() if value is not None
    }
