"""Format 3: a snapshot's symbols have spans, hashes and evidence, as the extractor's do.

Format 2 kept only a digest of such a symbol's lines, and a `changemark` for each fact that a sync had put in doubt.
The format's other new fields have defaults, and need no step.
"""

import json
from typing import Any

from synaptide_schema.ids import digest

Row = dict[str, Any]


def upgrade(rows: list[Row]) -> list[Row]:
    contents = [row.get("row") or row.get("item") or row for row in rows]
    nodes = {row["id"]: row for row in contents if row["type"] == "node"}
    marked = {tuple(row["ends"]) for row in contents if row["type"] == "changemark"}
    upgraded = []
    for row in rows:
        content = row.get("row", row)
        if content["type"] == "symboltext":
            content = _with_a_span(content, nodes.get(content["ends"][0], {}))
        elif content["type"] == "changemark":
            content = {"type": "evidence", "ends": content["ends"], "hash": content["digest"]}
        elif content["type"] == "evidence" and tuple(content["ends"]) in marked:
            continue  # The mark says that the fact is about still earlier code.
        upgraded.append(row | {"row": content} if "row" in row else content)
    return upgraded + _withheld_texts(rows, nodes)


def _with_a_span(lines: Row, node: Row) -> Row:
    """The extractor's symbols have no digest, and keep their spans in their nodes."""
    upgraded = {"type": "symboltext", "ends": lines["ends"], "text": lines["text"]}
    if lines["digest"]:
        start = node.get("line") or 1
        span = {"start": start, "end": start + lines["text"].count("\n"), "signature": ""}
        hashes = {"hash": lines["digest"], "body": "", "size": len(lines["text"])}
        props = {"_origin": "disk", "type": "", "qualified": "", **span, **hashes}
        upgraded["props"] = json.dumps(props, separators=(",", ":"))
    return upgraded


def _withheld_texts(rows: list[Row], nodes: dict[str, Row]) -> list[Row]:
    """Notes which symbol holds the lines of each of a snapshot's forgotten docstrings. It used to be found by line."""
    erased = [row for row in rows if row["type"] == "erasure" and row.get("line")]
    with_their_symbols = {row["at"] for row in erased if row.get("name")}
    docstrings = [
        (row["source"], row["file"], row["line"], row["mark"]) for row in erased if row["at"] not in with_their_symbols
    ]
    hidden = [row["item"] for row in rows if row["type"] == "tombstone" and row.get("item")]
    for node in hidden:
        if node.get("kind") == "rationale" and node.get("line"):
            docstrings.append((node["source"], digest("path", node["file"]), node["line"], node["id"]))
    if not docstrings:
        return []
    in_file: dict[tuple[str, str], list[Row]] = {}
    for node in nodes.values():
        is_extracted = node.get("props", "").startswith('{"_origin":"disk"')
        if node["kind"] == "code" and node.get("line") and not is_extracted:
            in_file.setdefault((node["source"], digest("path", node["file"])), []).append(node)
    present = {row["id"] for row in rows if row["type"] == "node"}
    notes = []
    for source, file, line, forgotten in docstrings:
        above = [node for node in in_file.get((source, file), ()) if node["line"] <= line]
        if above:
            holder = max(above, key=lambda node: node["line"])["id"]
            note = {"type": "withheldtext", "ends": [holder], "forgotten": forgotten}
            notes.append(note if holder in present else {"type": "parked", "row": note})
    return notes
