"""Gets the call edges of a repository from Synaptide and from graphify."""

import json
import os
import subprocess
from pathlib import Path

import synaptide
from synaptide_adapters.extractors import graphify

Place = tuple[str, int]
"""A file, and the line on which a symbol in it is named. It is 0 for the file itself."""
Edges = dict[tuple[Place, Place], bool]
"""Whether each call is marked as resolved."""
CALLS = """MATCH (a:Node)-[r:CALLS]->(b:Node)
    RETURN a.file, CASE WHEN ends_with(a.file, a.label) THEN 0 ELSE a.line END, b.file, b.line, r.trust"""


def our_edges(top: Path, data: Path) -> Edges:
    os.environ["SYNAPTIDE_MODEL"] = "none"
    try:
        with synaptide.Project(top, data=data) as project:
            project.client.follow("project", top)
            rows = project.client.recall(CALLS, limit=100_000)["rows"]
    finally:
        subprocess.run(["synaptide", "stop", "--data", data], capture_output=True)
    return {((file, line), (other, start)): trust == 1 for file, line, other, start, trust in rows}


def graphify_edges(top: Path) -> Edges:
    graphify.extract(top)
    graph = json.loads((top / "graphify-out/graph.json").read_text())
    places = {
        node["id"]: (node["source_file"], _line_of(node)) for node in graph["nodes"] if node.get("source_location")
    }
    return {
        (places[link["source"]], places[link["target"]]): link.get("confidence") == "EXTRACTED"
        for link in graph["links"]
        if link["relation"] in ("calls", "indirect_call") and places.keys() >= {link["source"], link["target"]}
    }


def _line_of(node: dict[str, str]) -> int:
    return 0 if node["source_file"].endswith(node["label"]) else int(node["source_location"].lstrip("L"))
