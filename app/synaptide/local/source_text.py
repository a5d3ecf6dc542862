"""Sends a project's files after its graph, to a service that cannot read them itself."""

from collections.abc import Iterable
from pathlib import Path

from synaptide.local.client import Client
from synaptide_adapters.git.source_tree import read_files
from synaptide_schema import limits
from synaptide_schema.rows import Node
from synaptide_schema.times import iso

CHARS_A_REQUEST = 4 * 2**20


def send_source_text(client: Client, source: str, project: Path, nodes: Iterable[Node]) -> None:
    batch: list[dict[str, str]] = []
    chars = 0
    for file in read_files(project, sorted({node.file for node in nodes if node.file and node.line})):
        batch.append({"path": file.path, "text": file.text, "modified": iso(file.modified)})
        chars += len(file.text)
        if chars >= CHARS_A_REQUEST or len(batch) == limits.BATCH_ITEMS:
            client.send_text(source, batch)
            batch, chars = [], 0
    if batch:
        client.send_text(source, batch)
