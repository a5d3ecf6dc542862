"""The public Python API: a method for each route that people and programs use, giving its JSON as a typed dict."""

from __future__ import annotations

import gzip
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast
from urllib.parse import quote

import orjson

from synaptide.local.connection import Connection, given
from synaptide_schema.errors import Invalid

if TYPE_CHECKING:
    from synaptide_schema.api.agents import Studies, WorkingState
    from synaptide_schema.api.code import Checked, Compared, Explained, Followed, Surveyed
    from synaptide_schema.api.cypher import GraphSchema, Recalled
    from synaptide_schema.api.facts import FactKind, FactPage, NodeInfo, Remembered, RememberedBatch, Retired
    from synaptide_schema.api.finding import Brief, Confirmed, Found, TextStored
    from synaptide_schema.api.forgetting import Forgotten, ForgottenPage, Restored, TextErased
    from synaptide_schema.api.journal import ErasedTasks, Tasks
    from synaptide_schema.api.knowledge import Concepts, FoundTools
    from synaptide_schema.api.learning import (
        Activated,
        BeliefInfo,
        Consolidated,
        HistoryLearned,
        HistoryState,
        Imported,
        Lighthouse,
        NamespaceInfo,
        NamespaceList,
        Observed,
        Published,
        Successors,
        SynapseList,
    )
    from synaptide_schema.api.operations import Audit, Examined, Loaded
    from synaptide_schema.api.preferences import Chosen, Preferences, RegionMatrix
    from synaptide_schema.api.review import Review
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

    @property
    def url(self) -> str:
        """The service's address. Asking for it starts the user's own service when none runs."""
        return self._connection.url

    @property
    def data(self) -> Path | None:
        """The data folder, when the service is the user's own."""
        return self._connection.folder.path if self._connection.folder else None

    def sync(
        self, source: str, graph: bytes | Mapping[str, Any], *, force: bool = False, dry_run: bool = False, **more: Any
    ) -> Synced:
        """Upload a graph-json snapshot."""
        body = graph if isinstance(graph, bytes) else orjson.dumps(graph)
        route, options = f"sources/{_segment(source)}", {"force": force, "dry_run": dry_run, **more}
        return cast("Synced", self._connection.upload("PUT", route, gzip.compress(body, 1), **options))

    def learn_from(self, path: str | Path | None = None, *, source: str | None = None, **more: Any) -> Synced:
        """Have the service read a graph from its own disk."""
        return cast("Synced", self._connection.post("learn_from", path=path, source=source, **more))

    def follow(self, source: str, folder: str | Path, **more: Any) -> Followed:
        """Have the service read a source from a folder on its own machine, now and whenever a file changes."""
        return cast("Followed", self._connection.post(f"sources/{_segment(source)}/live", folder=folder, **more))

    def symbol(self, ref: str, **more: Any) -> Explained:
        return cast("Explained", self._connection.post("symbol", ref=ref, **more))

    def outline(self, path: str = "", **more: Any) -> Surveyed:
        return cast("Surveyed", self._connection.post("outline", path=path, **more))

    def check(self, refs: Sequence[str] = (), *, diff: str | None = None, **more: Any) -> Checked:
        return cast("Checked", self._connection.post("check", refs=refs, diff=diff, **more))

    def difference(self, ref: str, *, source: str | None = None) -> Compared:
        """How a fact's code has changed since the fact was written or confirmed."""
        return cast("Compared", self._connection.post("difference", ref=ref, source=source))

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
        self,
        ref: str | None = None,
        *,
        edge: EdgeRef | None = None,
        permanent: bool = False,
        source: str | None = None,
        **more: Any,
    ) -> Forgotten:
        reply = self._connection.post("forget", ref=ref, edge=_edge(edge), permanent=permanent, source=source, **more)
        return cast("Forgotten", reply)

    def erase_text(self, text: str, *, dry_run: bool = False) -> TextErased:
        """Erase a string for good, wherever it stands."""
        return cast("TextErased", self._connection.post("forget/text", text=text, dry_run=dry_run))

    def run_key(self) -> str:
        return str(self._connection.post("run_key")["key"])

    def restore(self, ref: str | None = None, *, edge: EdgeRef | None = None, source: str | None = None) -> Restored:
        return cast("Restored", self._connection.post("restore", ref=ref, edge=_edge(edge), source=source))

    def forgotten(self, *, limit: int = 100, offset: int = 0, within: str | None = None) -> ForgottenPage:
        return cast("ForgottenPage", self._connection.get("forgotten", limit=limit, offset=offset, within=within))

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

    def confirm(self, ref: str, *, source: str | None = None, **more: Any) -> Confirmed:
        return cast("Confirmed", self._connection.post("confirm", ref=ref, source=source, **more))

    def review(self, source: str | None = None, *, limit: int = 20) -> Review:
        """The facts that need a person, each with what has changed and what may contradict it."""
        return cast("Review", self._connection.get("review", source=source, limit=limit))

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

    def relink(self, ref: str, links: Sequence[str | Mapping[str, str]], **more: Any) -> NodeInfo:
        return cast("NodeInfo", self._connection.post("relink", ref=ref, links=links, **more))

    def retire(self, ref: str, *, undo: bool = False, source: str | None = None, **more: Any) -> Retired:
        """End a fact now, without letting what it superseded hold again."""
        return cast("Retired", self._connection.post("retire", ref=ref, undo=undo, source=source, **more))

    def journal(self, **filters: Any) -> Tasks:
        return cast("Tasks", self._connection.get("journal", **filters))

    def erase_journal(self, ids: Sequence[str] = (), *, everything: bool = False, **more: Any) -> ErasedTasks:
        return cast("ErasedTasks", self._connection.post("journal/erase", ids=ids, everything=everything, **more))

    def study_status(self, source: str | None = None) -> Studies:
        return cast("Studies", self._connection.get("study_status", source=source))

    def working_memory(self, episode: str, **more: Any) -> WorkingState:
        return cast("WorkingState", self._connection.post("working_memory", episode=episode, **more))

    def find_tools(self, task: str, **more: Any) -> FoundTools:
        return cast("FoundTools", self._connection.post("tools", task=task, **more))

    def gather_concepts(self) -> Concepts:
        return cast("Concepts", self._connection.post("concepts"))

    def history_state(self, source: str, **more: Any) -> HistoryState:
        return cast("HistoryState", self._connection.get(f"sources/{_segment(source)}/history", **more))

    def learn_commits(self, source: str, commits: Sequence[Mapping[str, Any]], **more: Any) -> HistoryLearned:
        reply = self._connection.post(f"sources/{_segment(source)}/history", commits=commits, **more)
        return cast("HistoryLearned", reply)

    def namespaces(self, **more: Any) -> NamespaceList:
        return cast("NamespaceList", self._connection.get("namespaces", **more))

    def promote_namespace(self, namespace: str, **more: Any) -> NamespaceInfo:
        return cast("NamespaceInfo", self._connection.post("namespaces/promote", namespace=namespace, **more))

    def reset_namespace(self, namespace: str, **more: Any) -> NamespaceInfo:
        return cast("NamespaceInfo", self._connection.post("namespaces/reset", namespace=namespace, **more))

    def lighthouse(self, **more: Any) -> Lighthouse:
        return cast("Lighthouse", self._connection.get("lighthouse", **more))

    def pin_lighthouse(self, goal: str | None = None, *, ref: str | None = None, **more: Any) -> Lighthouse:
        pinned = given({"goal": goal, "ref": ref, **more})
        return cast("Lighthouse", self._connection.send("PUT", "lighthouse", json=pinned).json())

    def unpin_lighthouse(self, **more: Any) -> Lighthouse:
        return cast("Lighthouse", self._connection.send("DELETE", "lighthouse", params=given(more)).json())

    def preferences(self, **more: Any) -> Preferences:
        return cast("Preferences", self._connection.get("preferences", **more))

    def edit_preferences(self, **changes: Any) -> Preferences:
        # Not orjson, which would write a mean of NaN as null, and so remove the option.
        try:
            return cast("Preferences", self._connection.send("PATCH", "preferences", json=given(changes)).json())
        except ValueError:
            raise Invalid("A mean or a factor must be a finite number.") from None

    def choose_prefix(self, **more: Any) -> Chosen:
        return cast("Chosen", self._connection.post("preferences/choose", **more))

    def rate_choice(self, choice: Mapping[str, str], *, useful: bool, **more: Any) -> Preferences:
        return cast("Preferences", self._connection.post("preferences/feedback", choice=choice, useful=useful, **more))

    def compare_regions(self, **more: Any) -> RegionMatrix:
        return cast("RegionMatrix", self._connection.get("preferences/regions", **more))

    def export_preferences(self, **more: Any) -> dict[str, Any]:
        return cast("dict[str, Any]", self._connection.get("preferences/export", **more))

    def import_preferences(self, profile: Mapping[str, Any], **more: Any) -> Preferences:
        return cast("Preferences", self._connection.post("preferences/import", profile=profile, **more))

    def doctor(self, *, fix: bool = False) -> Examined:
        return cast("Examined", self._connection.post("doctor", fix=fix))

    def audit(self, **filters: Any) -> Audit:
        return cast("Audit", self._connection.get("audit", **filters))

    def backup(self) -> Iterator[bytes]:
        """The whole brain as JSON Lines, in chunks as they arrive."""
        return self._connection.download("backup")

    def restore_backup(self, gzipped: bytes, *, force: bool = False, dry_run: bool = False) -> Loaded:
        return cast("Loaded", self._connection.upload("POST", "backup/restore", gzipped, force=force, dry_run=dry_run))

    def merge_backup(self, gzipped: bytes, *, dry_run: bool = False) -> Loaded:
        return cast("Loaded", self._connection.upload("POST", "backup/merge", gzipped, dry_run=dry_run))


def _segment(text: str) -> str:
    return quote(text, safe="").replace(".", "%2E")  # A URL would lose a segment of dots alone.


def _edge(edge: EdgeRef | None) -> dict[str, str] | None:
    return dict(zip(("from", "relation", "to"), edge, strict=True)) if edge else None
