"""The stdio server against messages that the SDK's client would never send."""

import json
import subprocess

import filelock
import pytest

from service import PROGRAM
from synaptide_adapters.data_folder.folder import DataFolder

VERSION = "io.modelcontextprotocol/protocolVersion"


class Server:
    def __init__(self, process):
        self.process = process

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def ask(self, method, params=None, id=1):
        self.send(id=id, method=method, params=params)
        return json.loads(self.process.stdout.readline())

    def last_words(self):
        """Returns what the server still sends once its input has ended."""
        return self.process.communicate()[0]


@pytest.fixture
def server(project):
    command = [PROGRAM, "mcp", "--data", str(project.data)]
    with subprocess.Popen(
        command, cwd=project.top, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        yield Server(process)


@pytest.mark.parametrize("method", ["server/discover", "tools/list", "tools/call"])
def test_a_protocol_version_that_we_do_not_speak_is_refused_with_those_that_we_do(server, method):
    error = server.ask(method, {"_meta": {VERSION: "1999-01-01"}, "name": "facts"})["error"]
    assert (error["code"], error["data"]) == (-32022, {"supported": ["2026-07-28"], "requested": "1999-01-01"})


def test_a_malformed_request_gets_the_protocols_error_under_its_id(server):
    for method, params, code in [
        ("ping", [1], -32602),
        ("ping", {"_meta": "x"}, -32602),
        ("ping", {"_meta": {VERSION: 7}}, -32602),
        ("initialize", {"capabilities": []}, -32602),
        ("tools/call", {}, -32602),
        ("tools/call", {"name": "facts", "arguments": "x"}, -32602),
        ("resources/list", None, -32601),
        (None, None, -32600),
    ]:
        reply = server.ask(method, params, id="mine")
        assert (reply["id"], reply["error"]["code"]) == ("mine", code)
    assert server.ask("ping", id=[1])["error"]["code"] == -32600


def test_malformed_roots_and_notifications_are_passed_over(server):
    uris = [None, 5, "file://[", "file:///a%00b", "https://example.com/"]
    for result in [None, [], {"roots": None}, {"roots": 5}, {"roots": [None, {}, *({"uri": uri} for uri in uris)]}]:
        server.send(id="roots", result=result)
    for params in [None, 5, {"requestId": []}, {"requestId": 9}]:
        server.send(method="notifications/cancelled", params=params)
    assert server.ask("ping")["result"] == {}


def test_a_cancelled_call_is_neither_run_nor_answered(server, project):
    folder = DataFolder(project.data)
    folder.create()
    with filelock.FileLock(folder.lock):  # The service cannot start meanwhile, so the calls wait.
        for id in ("Cancelled.", "Wanted."):
            server.send(id=id, method="tools/call", params={"name": "remember", "arguments": {"text": id}})
        server.send(method="notifications/cancelled", params={"requestId": "Cancelled."})
        assert server.ask("ping")["result"] == {}
    assert json.loads(server.last_words())["id"] == "Wanted."
    assert [fact["text"] for fact in project.json("facts")["facts"]] == ["Wanted."]
