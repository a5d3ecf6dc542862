"""Follows the checkouts on the service's own machine: the main one into the record, any other as an overlay."""

import os
import threading
import time
from functools import partial
from pathlib import Path

from synaptide.code.live.first_reading import LARGE_BYTES, FirstReading, most_urgent
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.plan import ChangedFiles, Read
from synaptide.code.live.report import described
from synaptide.code.live.updating import (
    Differences,
    changed_files,
    check_overlay,
    differences,
    needs_content,
    overlay_of,
    plan_update,
    read_contents,
)
from synaptide.code.matching import erasures_of
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.overlays import Overlay
from synaptide_adapters.checkouts.manifest import Manifest, Scanner, read_inside
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import find_repository
from synaptide_adapters.git.workspace import IDENTITY, INSTALLED, Workspace
from synaptide_schema.api.code import Follow, Followed
from synaptide_schema.api.sources import Synced, SyncOptions
from synaptide_schema.callers import LOCAL
from synaptide_schema.entries import LiveSource
from synaptide_schema.errors import Invalid, NotFound
from synaptide_schema.ids import check_source

_REST_A_SCAN = 10
"""Between two scans of a folder lies this many times what one costs, though never more than a second."""
_FOLDERS_KEPT = 64


class _Folder:
    def __init__(self, path: str, data_folder: str) -> None:
        self.lock = threading.Lock()
        self.scanner = Scanner(path, without=data_folder)
        self._manifest: Manifest = {}
        self._next_scan = 0.0
        self.reads: dict[str, Read] = {}
        """Of a worktree, the files in which it differs."""

    def manifest(self, is_urgent: bool) -> Manifest:
        if is_urgent or time.monotonic() >= self._next_scan:
            began, cost = time.monotonic(), time.thread_time()
            self._manifest = self.scanner.scan()
            is_first = not self._next_scan  # That one reads every file, and says nothing of what the next will cost.
            self._next_scan = began + (0 if is_first else min(_REST_A_SCAN * (time.thread_time() - cost), 1))
        return self._manifest

    def read(self, brain: Brain, versions: Differences) -> dict[str, Read]:
        found = ((path, read_inside(self.scanner.folder, path)) for path in versions if needs_content(versions[path]))
        reads = read_contents(brain, versions, {path: data for path, data in found if data is not None})
        if any(needs_content(v) and (path not in reads or reads[path].version != v) for path, v in versions.items()):
            self._next_scan = time.monotonic()  # It has changed again since the scan.
        return reads


class Folders:
    def __init__(self) -> None:
        self._folders: dict[str, _Folder] = {}
        self._lock = threading.Lock()

    def at(self, path: str, data_folder: Path) -> _Folder:
        with self._lock:
            folder = self._folders.pop(path, None) or _Folder(path, str(data_folder.resolve()))
            self._folders = dict([*self._folders.items(), (path, folder)][-_FOLDERS_KEPT:])
            return folder


def _folder(brain: Brain, path: str) -> _Folder:
    return brain.part(Folders).at(path, brain.folder.path)


def _repository_id(folder: str) -> str:
    workspace = Workspace.around(folder)
    return str(workspace.read(IDENTITY).get("id", "")) if workspace and workspace.top == folder else ""


def is_in_place(live: LiveSource) -> bool:
    """Tells whether the source's folder still exists and holds the same repository. If not, nothing is deleted."""
    return bool(live.folder and os.path.isdir(live.folder) and live.repository in ("", _repository_id(live.folder)))  # noqa: PTH112


def _main_checkout(folder: str) -> str:
    """Returns the main checkout of the folder's repository. A bare repository has none, so the folder is returned."""
    repository, own = find_repository(Path(folder)), _repository_id(folder)
    home = str(repository.home) if repository and repository.top == Path(folder) else folder
    return home if own and _repository_id(home) == own else folder


def source_in(brain: Brain, folder: str) -> str | None:
    """Returns the name of the live source of which this folder is a checkout, if there is one."""
    with brain.writer.reading(needs=()) as view:
        sources = {live.source: live for live in view.all(LiveSource) if live.folder}
    if not sources:
        return None
    workspace, own = Workspace.around(folder), _repository_id(folder)
    chosen = workspace.read(INSTALLED).get("source") if workspace and workspace.top == folder else None
    here = (name for name, live in sources.items() if live.folder == folder and is_in_place(live))
    related = (name for name, live in sources.items() if own and live.repository == own)
    return chosen if chosen in sources else next(here, None) or next(related, None)


def follow(brain: Brain, source: str, request: Follow) -> Followed:
    """Makes the source live if it is not, and updates it from the files of its main checkout."""
    brain.caller.require_whole_brain("write", "Reading the service's files")
    try:
        asked = brain.under_a_root(Path(request.folder))
    except (OSError, ValueError, RuntimeError) as error:
        raise Invalid(f"{request.folder!r} cannot be read: {error}.") from None
    if not asked.is_dir():
        raise NotFound(f"There is no folder at {asked}.")
    with brain.reading() as view:
        live = known = view.get(LiveSource, check_source(source))
        is_empty = not view.nodes_of(source)
        # Facts and erasures may be about any file, and follow it if it has moved. That takes all the files at once.
        has_a_past = source in view.record.sources or source in view.projects_with_facts() or erasures_of(view, source)
    if not (live and is_in_place(live)):
        main = str(brain.under_a_root(Path(_main_checkout(str(asked)))))
        live = LiveSource(source, main, _repository_id(main))
    assert live.folder
    folder = _folder(brain, live.folder)
    with folder.lock:
        if not request.dry_run:
            _finish_first_reading(brain, live, folder)
        versions = differences(brain, source, folder.manifest(is_urgent=True), is_thorough=True)
        options = SyncOptions(path=live.folder, commit=git.head(Path(live.folder))[0])
        sizes = (folder.scanner.size_of(path) for path, version in versions.items() if needs_content(version))
        if not (has_a_past or request.dry_run) and sum(sizes) >= LARGE_BYTES:
            brain.write("sync", partial(plan_update, live=live, files={}, options=options))
            return _read_in_parts(brain, FirstReading(brain, live, folder.scanner), versions, request.early)
        files = changed_files(versions, folder.read(brain, versions))
        plan = partial(plan_update, live=live, files=files, options=options)
        if request.dry_run or (live != known and not is_empty):
            synced = brain.write("sync", plan, request.dry_run)
        else:  # Only that the source is live must be durable at once. Its files can be read again after a crash.
            if live != known:
                brain.write("sync", partial(plan, files={}))
            synced = brain.write_soon("sync", plan)
    return described(brain, synced, len(files))


def _read_in_parts(brain: Brain, reading: FirstReading, versions: Differences, replies_early: bool) -> Followed:
    first = (most_urgent(versions) if replies_early else {}) or versions
    reading.read_symbols(first)
    if not replies_early:
        reading.make_edges()
    return described(brain, reading.finish(), len(first))


def _finish_first_reading(brain: Brain, live: LiveSource, folder: _Folder) -> None:
    """Reads the files and makes the edges that a first reading has left, if it has. The caller holds the lock."""
    with brain.writer.reading(needs=()) as view:
        index = view.index(LiveIndex)
        if not index.without_edges(live.source):
            return
        stored = set(index.files(live.source))
    reading = FirstReading(brain, live, folder.scanner)
    versions = differences(brain, live.source, folder.manifest(is_urgent=True))
    reading.read_symbols({path: version for path, version in versions.items() if path not in stored}, is_urgent=False)
    reading.make_edges()
    reading.finish()


def finish_first_readings(brain: Brain) -> None:
    with brain.writer.reading(needs=()) as view:
        unfinished = [live for live in view.all(LiveSource) if view.index(LiveIndex).without_edges(live.source)]
    for live in filter(is_in_place, unfinished):
        catch_up(brain, live, is_urgent=False)


def catch_up(brain: Brain, live: LiveSource, is_urgent: bool) -> None:
    """Updates the source from the files that have changed in its main checkout.

    It does not wait until the update is saved, since after a crash the files can be read again.
    """
    assert live.folder
    folder = _folder(brain, live.folder)
    with folder.lock:
        _finish_first_reading(brain, live, folder)
        if versions := differences(brain, live.source, folder.manifest(is_urgent)):
            files = changed_files(versions, folder.read(brain, versions))
            brain.writer.write_soon(lambda draft: _plan_unseen(draft, live, files), LOCAL, needs=[live.source])


def _plan_unseen(draft: Draft, live: LiveSource, files: ChangedFiles) -> Synced | None:
    """Plans the update for those of the files whose versions are not stored yet.

    The plan may be run again after another replica has stored the same files.
    """
    known, stored = draft.view.record.sources.get(live.source), draft.view.index(LiveIndex).versions(live.source)
    if not known or draft.get(LiveSource, live.source) != live:
        return None
    unseen = {path: read for path, read in files.items() if stored.get(path) != (read and read.version)}
    return plan_update(draft, live, unseen, SyncOptions(commit=known.commit))


def move_home(brain: Brain, live: LiveSource, checkout: str) -> LiveSource:
    """Stores the new folder of a repository that has moved, given one of its checkouts in the new place."""
    main = str(brain.under_a_root(Path(_main_checkout(checkout))))
    moved = LiveSource(live.source, main, _repository_id(main))

    def plan(draft: Draft) -> None:
        if known := draft.view.record.sources.get(live.source):
            draft.put_all([moved, known._replace(path=main)])

    brain.writer.write_soon(plan, LOCAL)
    return moved


def worktree_overlay(brain: Brain, live: LiveSource, checkout: str, is_urgent: bool) -> Overlay | None:
    """Returns an overlay of the files in which this checkout differs from the source.

    The checkout must lie in a folder that the service may read, unless it is a worktree of the source's repository.
    """
    ours, theirs = Workspace.around(live.folder or ""), Workspace.around(checkout)
    if not (ours and theirs and theirs.is_worktree_of(ours)):
        brain.under_a_root(Path(checkout))
    folder = _folder(brain, checkout)
    with folder.lock:
        versions = differences(brain, live.source, folder.manifest(is_urgent))
        check_overlay(live.source, versions)
        known = {path: read for path, read in folder.reads.items() if versions.get(path) == read.version}
        folder.reads = known | folder.read(brain, {path: versions[path] for path in versions.keys() - known.keys()})
        return overlay_of(live.source, changed_files(versions, folder.reads))
