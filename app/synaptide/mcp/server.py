"""Builds the MCP SDK's server, which answers over HTTP."""

from collections.abc import Awaitable, Callable
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.shared.exceptions import MCPError

from synaptide.mcp.arguments import Fields
from synaptide.mcp.protocol import INVALID_PARAMS, TOOL_SETS, ProtocolError
from synaptide.mcp.tools import listing, result_texts
from synaptide_schema import __version__
from synaptide_schema.advice import ADVICE
from synaptide_schema.errors import SynaptideError

Call = Callable[[ServerRequestContext[Any], str, Fields], Awaitable[Any]]
"""Such a function runs a tool, and returns its route's JSON."""


def make_server(call: Call) -> Server[Any]:
    async def list_tools(context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(types.Tool.model_validate, listing(_lists_all(context)))))

    async def call_tool(context: ServerRequestContext[Any], asked: types.CallToolRequestParams) -> types.CallToolResult:
        lists_all = _lists_all(context)
        try:
            reply = await call(context, asked.name, asked.arguments or {})
            texts, failed = result_texts(asked.name, reply, lists_all), False
        except ProtocolError as error:
            raise MCPError(error.code, str(error)) from None
        except (SynaptideError, OSError) as error:
            texts, failed = [str(error)], True
        return types.CallToolResult(content=[types.TextContent(text=text) for text in texts], is_error=failed)

    return Server(
        "synaptide", version=__version__, instructions=ADVICE, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _lists_all(context: ServerRequestContext[Any]) -> bool:
    """Tells whether the client's URL has `tools=all`."""
    assert context.request
    tool_set: str = context.request.query_params.get("tools", "default")
    if tool_set not in TOOL_SETS:
        raise MCPError(INVALID_PARAMS, f"`tools` in the URL must be {' or '.join(TOOL_SETS)}.")
    return tool_set == "all"
