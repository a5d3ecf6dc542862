"""The MCP server, whatever its transport."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext

from synaptide.mcp.tools import TOOLS, Fields
from synaptide_schema import __version__
from synaptide_schema.advice import ADVICE
from synaptide_schema.errors import Invalid, SynaptideError

Call = Callable[[ServerRequestContext[Any], str, Fields], Awaitable[Any]]
"""Runs a tool, and gives its route's JSON."""

_TEXT_CHARS = 300
_HIT_FIELDS = ("id", "kind", "label", "file", "line", "about", "stale", "changed", "recalled")


def make_server(call: Call) -> Server[Any]:
    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=tool.description,
                    input_schema=tool.schema(),
                    annotations=types.ToolAnnotations(read_only_hint=True) if tool.reads_only else None,
                )
                for name, tool in TOOLS.items()
            ]
        )

    async def call_tool(context: ServerRequestContext[Any], asked: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            _check(asked.name, arguments := asked.arguments or {})
            texts, failed = _render(asked.name, await call(context, asked.name, arguments)), False
        except (SynaptideError, OSError) as error:
            texts, failed = [str(error)], True
        return types.CallToolResult(content=[types.TextContent(text=text) for text in texts], is_error=failed)

    return Server(
        "synaptide", version=__version__, instructions=ADVICE, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _check(name: str, arguments: Fields) -> None:
    """The routes take more than the tools offer, such as permanent forgetting. Those are for people to ask."""
    if name not in TOOLS:
        raise Invalid(f"There is no tool {name!r}. Choose from {', '.join(TOOLS)}.")
    if unknown := arguments.keys() - TOOLS[name].properties.keys():
        raise Invalid(f"`{min(unknown)}` is no argument of {name}. It takes {', '.join(TOOLS[name].properties)}.")


def _render(name: str, reply: Any) -> list[str]:
    if name == "context":
        return [reply["text"], reply["notice"]] if reply["notice"] else [reply["text"]]
    if name == "search":
        notice = {"notice": reply["notice"]} if reply["notice"] else {}
        reply = {"confident": reply["confident"], "hits": list(map(_briefly, reply["hits"]))} | notice
    return [json.dumps(reply, ensure_ascii=False, separators=(",", ":"))]


def _briefly(hit: Fields) -> Fields:
    text = {"text": hit["text"][:_TEXT_CHARS]} if hit["text"] not in ("", hit["label"]) else {}
    return {name: hit[name] for name in _HIT_FIELDS if hit.get(name)} | text
