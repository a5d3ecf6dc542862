import json

import pytest
import yaml

from synaptide_adapters.sources import graph_json, graph_json_writer, registry
from synaptide_adapters.sources.tools import from_tools_document
from synaptide_schema.errors import Invalid

MEMORY = """{"type":"entity","name":"Zoë","entityType":"person","observations":["Speaks 日本語","Likes tea"]}

{"type":"relation","from":"Zoë","to":"Acme","relationType":"works at"}
{"type":"Entity","name":"Acme","entityType":"company","observations":[]}
{"type":"entity","name":"Zoë","entityType":"person","observations":["Likes tea","Cycles"]}
{"type":"relation","from":"Zoë","to":"Nobody","relationType":"knows"}"""

GRAPHML = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
  <key id="d0" for="node" attr.name="Label" attr.type="string"/>
  <key id="d1" for="edge" attr.name="weight" attr.type="double"><default>2.5</default></key>
  <key id="d2" for="edge" attr.name="relation" attr.type="string"/>
  <key id="d3" for="node" attr.name="community" attr.type="long"/>
  <key id="d4" for="node" yfiles.type="nodegraphics"/>
  <key id="d5" for="edge" attr.name="confidence" attr.type="string"/>
  <graph edgedefault="directed">
    <node id="a"><data key="d0">Café</data><data key="d3">7</data></node>
    <node id="b"><data key="d4"><y:ShapeNode><y:NodeLabel>Drawn</y:NodeLabel></y:ShapeNode></data>
      <graph id="b:"><node id="b::c"/></graph></node>
    <edge source="a" target="b"><data key="d2">calls</data><data key="d5">INFERRED</data></edge>
    <hyperedge id="h"><endpoint node="a"/><endpoint node="b"/></hyperedge>
  </graph>
</graphml>"""

TOOLS = [
    {
        "name": "send_mail",
        "description": "Send an email.",
        "inputSchema": {"type": "object", "properties": {"to": {"description": "Who gets it"}, "cc": {}}},
    }
]

OPENAPI = {
    "components": {
        "parameters": {"Id": {"name": "id", "in": "path", "description": "The pet"}},
        "schemas": {"Pet": {"properties": {"name": {"description": "What it is called"}, "nodes": {}}}},
    },
    "openapi": "3.1.0",
    "paths": {
        "/pets/{id}": {
            "parameters": [{"$ref": "#/components/parameters/Id"}],
            "get": {"deprecated": True},
            "put": {
                "operationId": "renamePet",
                "summary": "Rename a pet",
                "requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Pet"}}}},
            },
        }
    },
}


@pytest.fixture(params=["plain", "bom-crlf"])
def read(request, tmp_path):
    def read(name, text):
        saved = text if request.param == "plain" else "\ufeff" + text.replace("\n", "\r\n")
        (tmp_path / name).write_bytes(saved.encode())
        path, _ = registry.locate(tmp_path / name)
        snapshot = registry.adapter_for(path).read(path, "s")
        again = graph_json.parse(graph_json_writer.dumps(snapshot), "s")
        assert (again.nodes, again.edges, again.dangling) == (snapshot.nodes, snapshot.edges, snapshot.dangling)
        return snapshot

    return read


@pytest.mark.parametrize("name", ["memory.jsonl", "MEMORY.JSON"])
def test_mcp_memory_entities_keep_every_observation(read, name):
    snapshot = read(name, MEMORY)
    person = snapshot.nodes["s:Zoë"]
    assert (person.kind, person.text) == ("person", "Speaks 日本語\nLikes tea\nCycles")
    assert set(snapshot.edges) == {("s:Zoë", "works at", "s:Acme")}
    assert snapshot.dangling == {("s:Zoë", "knows", "s:Nobody")}


def test_graphml_keeps_labels_defaults_groups_and_hyperedges(read):
    snapshot = read("g.GraphML", GRAPHML)
    assert [(node.label, node.community) for node in snapshot.nodes.values()][:2] == [("Café", 7), ("Drawn", None)]
    call = snapshot.edges["s:a", "calls", "s:b"]
    assert (call.weight, call.trust) == (2.5, 0.55)
    assert {("s:b", "contains", "s:b::c"), ("s:hyperedge:h", "member", "s:a")} < set(snapshot.edges)


@pytest.mark.parametrize("document", [TOOLS, {"tools": TOOLS}, {"jsonrpc": "2.0", "result": {"tools": TOOLS}}])
def test_an_mcp_tool_list_gives_a_node_for_each_tool(read, document):
    [tool] = read("tools.json", json.dumps(document)).nodes.values()
    assert (tool.gid, tool.kind, tool.text) == ("send_mail", "tool", "Send an email.\n- cc\n- to: Who gets it")


@pytest.mark.parametrize(("name", "write"), [("api.json", json.dumps), ("api.YML", yaml.dump)])
def test_openapi_gives_a_node_for_each_operation(read, name, write):
    nodes = read(name, write(OPENAPI)).nodes
    assert nodes["s:PUT /pets/{id}"].label == "renamePet"
    assert nodes["s:PUT /pets/{id}"].text.splitlines()[1:4] == [
        "Rename a pet",
        "- id: The pet",
        "- name: What it is called",
    ]
    assert json.loads(nodes["s:GET /pets/{id}"].props)["deprecated"] is True


def test_a_graph_that_mentions_tools_or_entities_is_still_a_graph(read):
    graph = {"nodes": [{"id": "a", "type": "entity", "tools": [], "source_location": "L4-9"}], "links": []}
    assert read("other.json", json.dumps(graph)).nodes["s:a"].line == 4


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("m.jsonl", MEMORY[:-5], "Line 6 .* not JSON"),
        ("m.jsonl", '{"type": "entity"}', "Line 1 .* needs `name`"),
        ("g.graphml", GRAPHML[:-20], "not well-formed XML.*line"),
        ("g.graphml", GRAPHML.replace(">7<", ">seven<"), "'a', `community` is 'seven'"),
        ("g.graphml", '<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>', "entities"),
        ("t.json", '{"tools": [{"description": "x"}]}', r"tools\[0\] has no `name`"),
        ("t.yaml", "services: {}", "describes no tools"),
        ("t.yaml", "a: b\nopenapi: [", "not valid YAML.*line 2"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause_and_the_place(read, name, text, cause):
    with pytest.raises(Invalid, match=cause):
        read(name, text)


def test_a_file_of_tools_does_not_take_its_repositorys_name(tmp_path):
    (path := tmp_path / "openapi.json").write_text(json.dumps(OPENAPI))
    assert registry.locate(path) == (path, path)


def test_an_installed_package_adds_a_format_and_a_broken_one_is_passed_over(tmp_path, monkeypatch, caplog):
    (info := tmp_path / "todo-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: todo\nVersion: 1")
    (info / "entry_points.txt").write_text("[synaptide.sources]\nbroken = absent:X\ntodo = todo_format:Todo")
    (tmp_path / "todo_format.py").write_text(
        "class Todo:\n    name = 'todo'\n    def accepts(self, path): return path.suffix == '.todo'"
    )
    (path := tmp_path / "list.todo").touch()
    monkeypatch.syspath_prepend(tmp_path)
    registry.adapters.cache_clear()
    try:
        assert registry.adapter_for(path).name == "todo"
        assert "'broken'" in caplog.text
        with pytest.raises(Invalid, match=r"Choose from .*markdown.*todo"):
            registry.adapter_for(path, "csv")
    finally:
        registry.adapters.cache_clear()


def test_references_to_other_files_are_warned_of():
    body = {"content": {"application/json": {"schema": {"$ref": "schemas.yaml#/Parcel"}}}}
    paths = {"/a": {"$ref": "paths/a.yaml"}, "/b": {"post": {"requestBody": body}, "get": {"$ref": "#/x"}}}
    snapshot = from_tools_document({"openapi": "3.1.0", "paths": paths, "x": {"operationId": "listed"}}, "api")
    assert sorted(node.label for node in snapshot.nodes.values()) == ["POST /b", "listed"]
    assert "'paths/a.yaml', 'schemas.yaml'" in snapshot.warnings[0]
