import json

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

from service import PROGRAM, chain
from synaptide.mcp.tools import TOOLS
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.data_folder.tokens import Tokens
from synaptide_schema.advice import REVIEW


@pytest.fixture(params=["stdio", "http"])
def connect(request, shared_service):
    shared_service.client.sync("s", chain("parse_header", "read_socket"))

    def connect(tools=None):
        if request.param == "http":
            return Client(f"{shared_service.url}/mcp?tools={tools}" if tools else f"{shared_service.url}/mcp")
        arguments = ["mcp", "--url", shared_service.url, *(["--tools", tools] if tools else [])]
        return Client(StdioServerParameters(command=PROGRAM, args=arguments, cwd=shared_service.root))

    return connect


async def call(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    assert not result.is_error, result.content[0].text
    text = "\n".join(part.text for part in result.content)
    return text if name == "context" else json.loads(text)


def test_only_what_an_agent_needs_is_listed_unless_all_is_asked_for(connect):
    async def session():
        async with connect() as default, connect("all") as whole:
            tools = (await default.list_tools()).tools
            names = {tool.name for tool in tools}
            schemas = json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])
            assert len(tools) <= 12 and len(schemas) < 6000 and "Ask first" in default.instructions
            assert {"context", "check", "recall"} <= names and not names & {"feedback", "working_memory"}
            assert {tool.name for tool in (await whole.list_tools()).tools} == set(TOOLS)

            told = default.instructions + REVIEW + schemas + await call(default, "context", query="parse_header")
            assert "parse_header" in told
            assert not [name for name in TOOLS.keys() - names if f"`{name}`" in told or f"{name}(" in told]

    anyio.run(session)


def test_a_wrong_choice_of_tools_is_refused(shared_service):
    async def session():
        async with Client(f"{shared_service.url}/mcp?tools=some") as client:
            with pytest.raises(MCPError, match="default or all"):
                await client.list_tools()

    anyio.run(session)
    assert "default or all" in shared_service.run("mcp", "--tools", "some").stderr


def test_two_agents_share_a_brain_through_every_tool(connect, shared_service, request):
    word = f"quirk{request.node.callspec.id}"
    (shared_service.root / "graph.json").write_text(json.dumps(chain("a")))

    async def session():
        async with connect() as one, connect("all") as two:
            fact = await call(one, "remember", text=f"parse_header has a {word}.", links=["parse_header"], source="s")
            brief = await call(two, "context", query=word)
            assert fact["id"] in brief
            rated = await call(
                one, "feedback", context=brief.split('context="')[1].split('"')[0], ref=fact["id"], useful=True
            )
            assert rated["mean"] > 0.5
            assert (await call(two, "search", query=word))["hits"][0]["id"] == fact["id"]
            assert fact["id"] in [r["id"] for r in (await call(two, "activate", seeds=["s:parse_header"]))["results"]]
            assert (await call(two, "recall", query="MATCH (:Node {source: 's'})-[e:CALLS]->() RETURN count(e)"))[
                "rows"
            ] == [[1]]
            await call(one, "working_memory", goal=word, episode=word)
            assert (await call(two, "working_memory", episode=word))["goal"] == word
            assert (await call(one, "learn_from", path="graph.json", source=word))["nodes"]["created"] == 1
            assert (await call(one, "study_status", source="s"))["sources"][0]["state"] == "unknown"
            await call(one, "forget", ref=fact["id"])
            assert fact["id"] not in await call(two, "context", query=word)
            assert "the kind 'function'" in (await call(two, "search", query=word, kinds=["function"]))["notice"]
            _, notice = (await one.call_tool("context", {"query": word, "source": "shpo"})).content
            assert "the source 'shpo'" in notice.text

            for name, arguments, cause in [
                ("remember", {"text": "x", "links": ["nothing"]}, "Nothing is named"),
                ("forget", {"ref": "s:read_socket", "permanent": True}, "no argument"),
                ("search", {"query": 5}, "`query`"),
            ]:
                result = await one.call_tool(name, arguments)
                assert result.is_error and cause in result.content[0].text

    anyio.run(session)


def test_an_unknown_tool_is_an_error_of_the_protocol(connect):
    async def session():
        async with connect() as client:
            with pytest.raises(MCPError, match="no tool 'guess'") as refusal:
                await client.call_tool("guess", {})
            assert refusal.value.error.code == -32602

    anyio.run(session)


def test_the_service_is_started_before_the_first_call(project):
    async def session():
        arguments = ["mcp", "--data", str(project.data)]
        async with Client(StdioServerParameters(command=PROGRAM, args=arguments, cwd=project.top)):
            project.until(DataFolder(project.data).announcement)

    anyio.run(session)


def test_a_service_that_cannot_start_is_reported_by_the_first_call(tmp_path):
    (tmp_path / "file").touch()

    async def session():
        async with Client(
            StdioServerParameters(command=PROGRAM, args=["mcp", "--data", "file"], cwd=tmp_path)
        ) as client:
            result = await client.call_tool("context", {"query": "anything"})
            assert result.is_error and "cannot be the data folder" in result.content[0].text

    anyio.run(session)


def test_a_token_holds_over_mcp_as_over_rest(make_service, tmp_path):
    token = Tokens(tmp_path / "tokens.json").create("reader", "read", ["s"])
    service = make_service(require_tokens="true", tokens_file=tmp_path / "tokens.json")

    async def session():
        http = httpx2.AsyncClient(headers={"authorization": f"Bearer {token}"})
        async with http, Client(streamable_http_client(f"{service.url}/mcp?source=s", http_client=http)) as client:
            assert (await call(client, "search", query="anything"))["hits"] == []
            assert "role 'write'" in (await client.call_tool("remember", {"text": "x"})).content[0].text
            assert "whole brain" in (await client.call_tool("recall", {"query": "RETURN 1"})).content[0].text

    anyio.run(session)
    assert service.http.post("/mcp", json={}).status_code == 401
