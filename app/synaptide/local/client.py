"""The public Python API: a method for each of the main routes, giving that route's JSON as a typed dict."""

from __future__ import annotations

import gzip
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast
from urllib.parse import quote

import orjson

from synaptide.local.connection import Connection, given

if TYPE_CHECKING:
    from synaptide_schema.api.cypher import GraphSchema, Recalled
    from synaptide_schema.api.facts import FactKind, FactPage, NodeInfo, Remembered, RememberedBatch
    from synaptide_schema.api.finding import Brief, Confirmed, Found, TextStored
    from synaptide_schema.api.forgetting import Forgotten, ForgottenPage, Restored
    from synaptide_schema.api.learning import (
        Activated,
        BeliefInfo,
        Consolidated,
        Imported,
        Observed,
        Published,
        Successors,
        SynapseList,
    )
    from synaptide_schema.api.sources import Sources, Stats, Synced

EdgeRef = tuple[str, str, str]
"""(from, relation, to)"""


class Client:
    """Talks to the service at `url`, or else to the user's own, which it starts when none runs.

    Times are ISO 8601 text. Further keyword arguments go to the route as they are. A refusal raises a `SynaptideError`.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        data: str | Path | None = None,
        token: str | None = None,
        timeout: float | None = 600,
    ) -> None:
        self._connection = Connection(url, data, token, timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def sync(
        self, source: str, graph: bytes | Mapping[str, Any], *, force: bool = False, dry_run: bool = False, **more: Any
    ) -> Synced:
        """Upload a graph-json snapshot."""
        body = graph if isinstance(graph, bytes) else orjson.dumps(graph)
        options = given({"force": force, "dry_run": dry_run, **more})
        packed = {"content": gzip.compress(body, 1), "headers": {"content-encoding": "gzip"}}
        reply = self._connection.send("PUT", f"sources/{_segment(source)}", False, params=options, **packed)
        return cast("Synced", reply.json())

    def learn_from(self, path: str | Path | None = None, *, source: str | None = None, **more: Any) -> Synced:
        """Have the service read a graph from its own disk."""
        return cast("Synced", self._connection.post("learn_from", path=path, source=source, **more))

    def sources(self) -> Sources:
        return cast("Sources", self._connection.get("sources"))

    def delete_source(self, source: str) -> Synced:
        return cast("Synced", self._connection.send("DELETE", f"sources/{_segment(source)}").json())

    def remember(
        self, text: str, *, kind: FactKind = "fact", links: Sequence[str | Mapping[str, str]] = (), **more: Any
    ) -> Remembered:
        return cast("Remembered", self._connection.post("remember", text=text, kind=kind, links=links, **more))

    def remember_batch(self, facts: Sequence[Mapping[str, Any]], **more: Any) -> RememberedBatch:
        return cast("RememberedBatch", self._connection.post("remember/batch", facts=facts, **more))

    def facts(self, **filters: Any) -> FactPage:
        return cast("FactPage", self._connection.get("facts", **filters))

    def show(self, ref: str, *, source: str | None = None) -> NodeInfo:
        return cast("NodeInfo", self._connection.get(f"nodes/{_segment(ref)}", source=source))

    def forget(
        self, ref: str | None = None, *, edge: EdgeRef | None = None, permanent: bool = False, source: str | None = None
    ) -> Forgotten:
        reply = self._connection.post("forget", ref=ref, edge=_edge(edge), permanent=permanent, source=source)
        return cast("Forgotten", reply)

    def restore(self, ref: str | None = None, *, edge: EdgeRef | None = None, source: str | None = None) -> Restored:
        return cast("Restored", self._connection.post("restore", ref=ref, edge=_edge(edge), source=source))

    def forgotten(self, *, limit: int = 100, offset: int = 0) -> ForgottenPage:
        return cast("ForgottenPage", self._connection.get("forgotten", limit=limit, offset=offset))

    def recall(
        self, query: str, parameters: Mapping[str, Any] | None = None, *, limit: int = 1000, write: bool = False
    ) -> Recalled:
        reply = self._connection.post("recall", query=query, parameters=parameters, limit=limit, write=write)
        return cast("Recalled", reply)

    def schema(self) -> GraphSchema:
        return cast("GraphSchema", self._connection.get("schema"))

    def search(self, query: str, *, limit: int = 10, **more: Any) -> Found:
        return cast("Found", self._connection.post("search", query=query, limit=limit, **more))

    def context(self, query: str, *, budget: int = 2400, **more: Any) -> Brief:
        return cast("Brief", self._connection.post("context", query=query, budget=budget, **more))

    def send_text(self, source: str, files: Sequence[Mapping[str, Any]]) -> TextStored:
        """Give a source its files' text, each as `{path, text, modified?}`."""
        return cast("TextStored", self._connection.post(f"sources/{_segment(source)}/text", files=files))

    def confirm(self, ref: str, *, source: str | None = None) -> Confirmed:
        return cast("Confirmed", self._connection.post("confirm", ref=ref, source=source))

    def activate(self, seeds: Sequence[str], *, limit: int = 10, **more: Any) -> Activated:
        return cast("Activated", self._connection.post("activate", seeds=seeds, limit=limit, **more))

    def observe(self, events: Sequence[Mapping[str, Any]], **more: Any) -> Observed:
        return cast("Observed", self._connection.post("observe", events=events, **more))

    def next(self, ref: str, *, limit: int = 10, **more: Any) -> Successors:
        return cast("Successors", self._connection.post("next", ref=ref, limit=limit, **more))

    def feedback(self, context: str, ref: str, *, useful: bool, **more: Any) -> BeliefInfo:
        """Rate a hit of the brief whose id is `context`."""
        return cast("BeliefInfo", self._connection.post("feedback", context=context, ref=ref, useful=useful, **more))

    def synapses(self, ref: str | None = None, *, limit: int = 20, **more: Any) -> SynapseList:
        return cast("SynapseList", self._connection.get("synapses", ref=ref, limit=limit, **more))

    def consolidate(self, **more: Any) -> Consolidated:
        return cast("Consolidated", self._connection.post("consolidate", **more))

    def publish(self, source: str, **more: Any) -> Published:
        """The text of the project's team bundle."""
        return cast("Published", self._connection.get(f"sources/{_segment(source)}/bundle", **more))

    def import_bundle(self, source: str, text: str, **more: Any) -> Imported:
        return cast("Imported", self._connection.post(f"sources/{_segment(source)}/bundle", text=text, **more))

    def stats(self) -> Stats:
        return cast("Stats", self._connection.get("stats"))


def _segment(text: str) -> str:
    return quote(text, safe="").replace(".", "%2E")  # A URL would lose a segment of dots alone.


def _edge(edge: EdgeRef | None) -> dict[str, str] | None:
    return dict(zip(("from", "relation", "to"), edge, strict=True)) if edge else None
