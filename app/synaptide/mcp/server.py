"""The SDK's server, for HTTP."""

from collections.abc import Awaitable, Callable
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.shared.exceptions import MCPError

from synaptide.mcp.arguments import Fields
from synaptide.mcp.protocol import ProtocolError
from synaptide.mcp.tools import listing, tool_named
from synaptide_schema import __version__
from synaptide_schema.advice import ADVICE
from synaptide_schema.errors import SynaptideError

Call = Callable[[ServerRequestContext[Any], str, Fields], Awaitable[Any]]
"""Runs a tool, and gives its route's JSON."""


def make_server(call: Call) -> Server[Any]:
    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(types.Tool.model_validate, listing())))

    async def call_tool(context: ServerRequestContext[Any], asked: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            tool = tool_named(asked.name)
            texts, failed = tool.render(await call(context, asked.name, asked.arguments or {})), False
        except ProtocolError as error:
            raise MCPError(error.code, str(error)) from None
        except (SynaptideError, OSError) as error:
            texts, failed = [str(error)], True
        return types.CallToolResult(content=[types.TextContent(text=text) for text in texts], is_error=failed)

    return Server(
        "synaptide", version=__version__, instructions=ADVICE, on_list_tools=list_tools, on_call_tool=call_tool
    )
