"""Takes the files that differ into a live source, or into an overlay of it."""

from collections.abc import Mapping

from synaptide.code.erasing import ALTERED
from synaptide.code.erasures import file_erasures
from synaptide.code.live.coverage import is_lost_without_its_file
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.plan import ChangedFiles, Read, plan_files
from synaptide.code.live.snapshots import layer_of
from synaptide.code.snapshots.structure import Structure
from synaptide.code.source_rows import noted
from synaptide.code.text import nodes_in
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.overlays import Overlay
from synaptide.core.view import View
from synaptide.index.search_index import embeddings_paused
from synaptide_adapters.checkouts.manifest import FORCED, KEPT_OUT, NAME_ONLY, Manifest, reason_in, version_of
from synaptide_adapters.checkouts.sparse import is_kept_out
from synaptide_adapters.extractors.files import name_only
from synaptide_adapters.extractors.outline import FileOutline
from synaptide_adapters.extractors.pool import Job, read_files
from synaptide_schema import limits
from synaptide_schema.api.sources import Synced, SyncOptions
from synaptide_schema.entries import LiveSource
from synaptide_schema.errors import TooLarge
from synaptide_schema.rows import Node, Source
from synaptide_schema.symbols import is_extracted
from synaptide_schema.times import now

Differences = dict[str, str | None]
"""The version that each path has now. None for a file that has gone."""


def differences(brain: Brain, source: str, manifest: Manifest, is_thorough: bool = False) -> Differences:
    """Maps each file that differs from the stored source to its version in the manifest, or to None if it has gone.

    `is_thorough` also finds what Cypher or an earlier snapshot left in the source that does not match the files.
    A file that git keeps out of the checkout has not gone. It differs only if nothing is stored of it.
    """
    with brain.writer.reading(needs=None if is_thorough else ()) as view:
        stored = view.index(LiveIndex).versions(source)
        if stored == manifest and not is_thorough:
            return {}
        found: Differences = dict.fromkeys(stored.keys() - manifest.keys())
        kept_out = {path for path, version in manifest.items() if version == KEPT_OUT}
        for path, version in manifest.items() - stored.items():
            if version == KEPT_OUT and (path in stored or _is_known(view, source, path)):
                continue
            is_erased_as_it_is = any(erasure.version == version for erasure in file_erasures(view, source, path))
            if (is_thorough or stored.get(path) != version + ALTERED) and not is_erased_as_it_is:
                found[path] = version
        if is_thorough:
            absent = (node for node in _nodes(view, source) if node.file and node.file not in manifest)
            found |= {node.file: None for node in absent if is_extracted(node) or is_lost_without_its_file(node)}
        if kept_out:
            return {path: version for path, version in found.items() if version or not is_kept_out(path, kept_out)}
        return found


def _is_known(view: View, source: str, path: str) -> bool:
    """Tells whether the source has nodes or erasures in this file, as it may from a snapshot."""
    return bool(nodes_in(view, source, path) or file_erasures(view, source, path))


def _nodes(view: View, source: str) -> list[Node]:
    forgotten = (tombstone.item for tombstone in view.record.tombstones.values())
    return [*view.nodes_of(source).values(), *(n for n in forgotten if isinstance(n, Node) and n.source == source)]


def needs_content(version: str | None) -> bool:
    return version is not None and not version.startswith(NAME_ONLY)


def read_contents(brain: Brain, versions: Differences, contents: Mapping[str, bytes]) -> dict[str, Read]:
    """Parses the files' contents. Each result has the version of its bytes, which may be newer than in `versions`."""
    jobs = (job_for(path, data, versions) for path, data in contents.items())
    with embeddings_paused(brain):
        return {job.path: read_of(job, outline) for job, outline in read_files(jobs, sum(map(len, contents.values())))}


def job_for(path: str, data: bytes, versions: Differences) -> Job:
    return Job(path, data, is_wanted=(versions[path] or "").startswith(FORCED))


def read_of(job: Job, outline: FileOutline) -> Read:
    return Read(FORCED * job.is_wanted + version_of(job.data), outline)


def changed_files(versions: Differences, reads: Mapping[str, Read]) -> ChangedFiles:
    return {
        path: _unread(version) if version and not needs_content(version) else reads.get(path)
        for path, version in versions.items()
    }


def _unread(version: str) -> Read:
    """Returns what is known of a file without its content. One that git keeps out gets no node."""
    reason = reason_in(version)
    return Read(version, FileOutline([], left_out=reason) if version == KEPT_OUT else name_only(reason))


def plan_update(draft: Draft, live: LiveSource, files: ChangedFiles, options: SyncOptions) -> Synced:
    source = live.source
    if not draft.get(LiveSource, source):
        snapshot = Structure.of_source(draft.view, source)
        if snapshot.nodes:
            draft.put(layer_of(source, snapshot.nodes.values(), snapshot.edges))
    draft.put(live)
    synced, _ = plan_files(draft, source, files, now())
    draft.put(noted(draft.get(Source, source) or Source(source, now()), synced, options))
    return synced


def overlay_of(source: str, files: ChangedFiles) -> Overlay | None:
    if not files:
        return None
    key = source, frozenset((path, read and read.version) for path, read in files.items())
    return Overlay(source, key, files.keys(), lambda draft: plan_files(draft, source, files, now())[1])


def check_overlay(source: str, versions: Differences) -> None:
    count = sum(version != KEPT_OUT for version in versions.values())
    if count > limits.OVERLAY_FILES:
        raise TooLarge(
            f"This checkout differs from {source!r} in {count:,} files, and {limits.OVERLAY_FILES:,} is the "
            "most. Make it a source of its own with `synaptide init --source NAME`."
        )
