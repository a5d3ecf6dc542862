"""A route's JSON as a tool's text. Every character of it costs the agent."""

import json
from typing import Any

from synaptide.mcp.arguments import Fields
from synaptide_schema.markdown import code_span, marks, quoted, without_host_tags

_DIGITS = 3
_TEXT_CHARS = 300
_WATCHED_SHOWN = 8
_HIT_FIELDS = (
    *("id", "kind", "label", "file", "line", "about"),
    *("stale", "changed", "nearby", "branch", "status", "recalled", "duplicates"),
)


def as_json(reply: Any) -> list[str]:
    return [without_host_tags(json.dumps(reply, ensure_ascii=False, separators=(",", ":")), escape="\\u003c")]


def as_markdown(reply: Any) -> list[str]:
    return [reply["markdown"]]


def as_brief(reply: Any) -> list[str]:
    return [reply["text"], reply["notice"]] if reply["notice"] else [reply["text"]]


def as_short_hits(reply: Any) -> list[str]:
    def short(hit: Fields) -> Fields:
        text = {"text": hit["text"][:_TEXT_CHARS]} if hit["text"] not in ("", hit["label"]) else {}
        return {name: hit[name] for name in _HIT_FIELDS if hit.get(name)} | text

    notice = {"notice": reply["notice"]} if reply["notice"] else {}
    hits = list(map(short, reply["hits"]))
    return as_json({"confident": reply["confident"], "chance": reply["chance"], "hits": hits} | notice)


def as_rounded_json(reply: Any) -> list[str]:
    """For numbers that are our own scores, and not the user's data."""
    return as_json(json.loads(json.dumps(reply), parse_float=lambda number: float(f"{float(number):.{_DIGITS}g}")))


def as_remembered(reply: Any) -> list[str]:
    watched = [f"{each['file']}:{each['start']} {each['code']}".strip() for each in reply["watched"][:_WATCHED_SHOWN]]
    return as_json(reply | {"watched": watched})


def as_facts(reply: Any) -> list[str]:
    lines = [
        f"- {code_span(fact['id'])} {fact['kind']}, {fact['at'][: len('2026-01-01')]}"
        + f" about {', '.join(map(code_span, fact['links']))}" * bool(fact["links"])
        + f", with the rule {code_span(json.dumps(fact.get('rule')))}" * ("rule" in fact)
        + f"{marks(fact)}\n{quoted(fact['text'][:_TEXT_CHARS] + '…' * (len(fact['text']) > _TEXT_CHARS))}"
        for fact in reply["facts"]
    ]
    more = f"These are the newest {len(lines)} of {reply['total']:,}.\n" * bool(reply["next"])
    return ["".join(lines) + more or "No such facts."]


def as_confirmation(reply: Any) -> list[str]:
    gone = ", ".join(map(code_span, reply.get("unlinked", ())))
    said = "is confirmed" if reply["was_changed"] else "bore no mark"
    if reply.get("has_ended"):
        said = "has ended, and confirming does not bring it back. If it is true, `remember` it with `supersedes`"
    return [f"{code_span(reply['id'])} {said}." + f" It is no longer about {gone}, which has gone." * bool(gone)]


def as_new_links(reply: Any) -> list[str]:
    ends = [edge["id"] for edge in reply["edges"] if (edge["relation"], edge["direction"]) == ("about", "out")]
    return [f"{code_span(reply['id'])} is now about {', '.join(map(code_span, ends)) or 'nothing'}."]
