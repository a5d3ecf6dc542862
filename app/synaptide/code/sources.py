"""Syncing, listing and deleting sources."""

from operator import attrgetter, countOf
from pathlib import Path

import orjson

from synaptide.code.erasing import stop_following
from synaptide.code.live.folders import follow, source_in
from synaptide.code.live.snapshots import plan_layer, size_of
from synaptide.code.snapshots.file_text import read_tree
from synaptide.code.snapshots.plan import plan_sync
from synaptide.code.source_rows import noted
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.index.search_index import embeddings_paused
from synaptide_adapters.extractors import graphify
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import GRAPH_FILE
from synaptide_adapters.sources import graph_json, registry
from synaptide_schema.api.code import Follow
from synaptide_schema.api.sources import LearnFrom, SourceInfo, Sources, Synced, SyncOptions
from synaptide_schema.entries import Layer, LiveSource
from synaptide_schema.errors import Conflict, Invalid, NeedsForce, NotFound
from synaptide_schema.ids import check_source, loosely, source_for_folder
from synaptide_schema.record import Record
from synaptide_schema.rows import Source
from synaptide_schema.snapshot import Snapshot
from synaptide_schema.times import iso, iso_or_none, now

_GUARDED_FROM_NODES = 20

_SOURCE = attrgetter("source")


def check_may_sync(brain: Brain, source: str) -> None:
    brain.caller.require("write", "sync")
    brain.caller.require_source(check_source(source))


def sync_upload(brain: Brain, source: str, body: bytes, options: SyncOptions) -> Synced:
    check_may_sync(brain, source)
    with embeddings_paused(brain):
        return sync(brain, graph_json.parse(body, source), options)


def learn_from(brain: Brain, request: LearnFrom) -> Synced:
    brain.caller.require_everything("Reading the service's files")
    brain.caller.require("write", "learn_from")
    try:
        asked = brain.under_a_root(next(iter(brain.roots()), Path()) / Path(request.path or "").expanduser())
        has_no_graph = not (request.extract or request.format or (asked / GRAPH_FILE).exists())
        live = source_in(brain, str(asked)) if has_no_graph else None
        if live and request.source in (None, live):
            return follow(brain, live, Follow(folder=str(asked), dry_run=request.dry_run))
        if request.extract:
            brain.caller.require("admin", "Extracting on the service's machine")
            graphify.extract(asked)
        path, project = registry.locate(asked, request.format)
        adapter = registry.adapter_for(path, request.format)
        chosen = request.source or (request.project if isinstance(adapter, graph_json.GraphJson) else None)
        source = check_source(chosen) if chosen else _default_source(brain, project, request.force)
        snapshot = adapter.read(brain.under_a_root(path), source)
    except (OSError, ValueError, RuntimeError) as error:
        raise Invalid(f"{request.path!r} cannot be read: {error}.") from None
    commit, _ = git.head(project if project.is_dir() else project.parent)
    options = SyncOptions(force=request.force, dry_run=request.dry_run, path=str(project), commit=commit)
    return sync(brain, snapshot, options)


def _default_source(brain: Brain, project: Path, force: bool) -> str:
    name = source_for_folder(project.stem if project.is_file() else project.name)
    with brain.reading() as view:
        known = view.record.sources.get(name)
    if known and known.path and Path(known.path) != project and not force:
        raise Conflict(f"The source {name!r} comes from {known.path}. Pass `source` to give {project} another name.")
    return name


def sync(brain: Brain, snapshot: Snapshot, options: SyncOptions) -> Synced:
    check_may_sync(brain, snapshot.source)

    def plan(draft: Draft) -> Synced:
        known = draft.get(Source, snapshot.source)
        if not options.force:
            _check_order(known, options)
        live = draft.get(LiveSource, snapshot.source)
        held = size_of(draft.get(Layer, snapshot.source)) if live else len(draft.view.nodes_of(snapshot.source))
        synced = plan_layer(draft, snapshot) if live else plan_sync(draft, snapshot)
        if not options.force:
            _check_shrinking(held, snapshot, synced)
        if live and known:  # Where its files come from stays as it is.
            draft.put(noted(known, synced, SyncOptions(commit=known.commit).model_copy(update={"at": options.at})))
        else:
            draft.put(noted(known or Source(snapshot.source, now()), synced, options))
        return synced

    synced = brain.write("sync", plan, options.dry_run)
    if options.path and not options.dry_run:
        read_tree(brain, snapshot.source, options.path)
    return synced


def _check_order(known: Source | None, options: SyncOptions) -> None:
    if known and known.at is not None and options.at is not None and options.at < known.at:
        raise NeedsForce(
            f"This snapshot is from {iso(options.at)}, but {known.name!r} holds a newer one, from {iso(known.at)}. "
            "To go back, pass force (`synaptide learn --force`)."
        )


def _check_shrinking(held: int, snapshot: Snapshot, synced: Synced) -> None:
    deleted = synced["nodes"]["deleted"]
    if held >= _GUARDED_FROM_NODES and deleted > held / 2:
        raise NeedsForce(
            f"The snapshot has {len(snapshot.nodes):,} nodes and would delete {deleted:,} of the {held:,} that "
            f"{snapshot.source!r} holds. If the extraction was whole, pass force (`synaptide learn --force`)."
        )


def delete_source(brain: Brain, source: str) -> Synced:
    check_may_sync(brain, source)

    def plan(draft: Draft) -> Synced:
        if not (known := draft.get(Source, source)):
            raise NotFound(f"There is no source named {source!r}. `synaptide sources` lists them.")
        draft.drop(known)
        stop_following(draft, source)
        return plan_sync(draft, Snapshot(source))

    return brain.write("delete_source", plan)


def list_sources(brain: Brain) -> Sources:
    with brain.writer.reading(brain.caller, brain.overlay, needs=()) as view:
        known = (source for _, source in sorted(view.record.sources.items()) if brain.caller.reaches(source.name))
        return Sources(sources=[_describe(view, source) for source in known])


def _describe(view: View, source: Source) -> SourceInfo:
    waiting = view.waiting.get(loosely(source.name)) or Record()
    return SourceInfo(
        source=source.name,
        nodes=len(view.nodes_of(source.name)) + countOf(map(_SOURCE, waiting.nodes.values()), source.name),
        edges=view.edge_count(source.name) + countOf(map(_SOURCE, waiting.edges.values()), source.name),
        path=source.path,
        commit=source.commit,
        at=iso_or_none(source.at),
        synced_at=iso(source.synced_at),
        live=view.get(LiveSource, source.name) is not None,
        last_changes=orjson.loads(source.changes),
    )
