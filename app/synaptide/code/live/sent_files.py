"""The files that a team's service is sent: a commit's for the record, and each checkout's own for its overlay."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

from synaptide.code.live.plan import Read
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
from synaptide.code.storing import no_edges, no_nodes
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.overlays import Overlay
from synaptide_adapters.checkouts.manifest import KEPT_OUT, Manifest, digest_of, is_of_version
from synaptide_schema.api.code import Followed, SentCheckout, SentCommit, Wanted
from synaptide_schema.api.sources import Synced, SyncOptions
from synaptide_schema.entries import LiveSource
from synaptide_schema.errors import Invalid, NotFound, TooLarge, UnknownCheckout
from synaptide_schema.ids import check_source
from synaptide_schema.times import iso

T = TypeVar("T")
_KEPT_BYTES = 512 * 2**20
_KEPT_PATHS = 2_000_000


class _Latest(Generic[T]):
    """Keeps what was used last, up to a total size."""

    def __init__(self, room: int) -> None:
        self._room, self._lock = room, threading.Lock()
        self._kept: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key not in self._kept:
                return None
            self._kept.move_to_end(key)
            return self._kept[key][0]

    def pop(self, key: Hashable) -> None:
        with self._lock:
            self._room += self._kept.pop(key, (None, 0))[1]

    def put(self, key: Hashable, value: T, size: int) -> None:
        self.pop(key)
        with self._lock:
            self._kept[key], self._room = (value, size), self._room - size
            while self._room < 0:
                self._room += self._kept.popitem(last=False)[1][1]


class SentFiles:
    """Keeps the files that clients have sent, in memory only. A caller is answered only from its own files."""

    def __init__(self) -> None:
        self.reads = _Latest[Read](_KEPT_BYTES)
        self.manifests = _Latest[Manifest](_KEPT_PATHS)


def receive_commit(brain: Brain, source: str, request: SentCommit) -> Followed:
    """Updates the source to a commit that a client has sent.

    If files are missing, nothing changes, and the reply lists them under `wanted`.
    """
    brain.caller.require("write", "sync")
    brain.caller.require_source(check_source(source))
    with brain.reading() as view:
        live, known = view.get(LiveSource, source), view.record.sources.get(source)
    if live and live.folder:
        return described(brain, _nothing(source, f"The service follows {source!r} in a folder of its own."), 0)
    if live and known and known.at and request.at and request.at < known.at and not request.force:
        return described(brain, _nothing(source, f"The service has a newer commit, from {iso(known.at)}."), 0)
    versions = differences(brain, source, request.manifest, is_thorough=True)
    reads, wanted = _take(brain, source, versions, request.contents)
    if wanted:
        return described(brain, _nothing(source), 0) | {"wanted": wanted}
    options = SyncOptions(commit=request.commit).model_copy(update={"at": request.at})

    def plan(draft: Draft) -> Synced:
        # What one clone keeps out is no part of the team's source.
        shared = {path: version for path, version in versions.items() if version != KEPT_OUT}
        return plan_update(draft, LiveSource(source, None), changed_files(shared, reads), options)

    with brain.writer.turn():  # Of two commits that arrive at once, each must be compared with what is there then.
        if differences(brain, source, request.manifest, is_thorough=True) != versions:
            return receive_commit(brain, source, request.model_copy(update={"contents": {}}))
        synced = brain.write("sync", plan)
    for path, read in reads.items():
        brain.part(SentFiles).reads.pop((brain.caller.name, source, path, read.version))
    return described(brain, synced, len(versions))


def receive_checkout(brain: Brain, source: str, request: SentCheckout) -> Wanted:
    brain.caller.require_source(source)
    with brain.writer.reading(needs=()) as view:
        if not view.get(LiveSource, source):
            raise NotFound(f"There is no live source named {source!r}. Run `synaptide init` in its repository.")
    check_overlay(source, versions := differences(brain, source, request.manifest))
    key = brain.caller.name, source, digest_of(request.manifest)
    brain.part(SentFiles).manifests.put(key, request.manifest, len(request.manifest) + 1)
    return Wanted(wanted=_take(brain, source, versions, request.contents)[1])


def sent_overlay(brain: Brain, source: str, digest: str) -> Overlay | None:
    manifest = brain.part(SentFiles).manifests.get((brain.caller.name, source, digest))
    if manifest is not None:
        reads, wanted = _take(brain, source, versions := differences(brain, source, manifest), {})
        if not wanted:
            return overlay_of(source, changed_files(versions, reads))
    raise UnknownCheckout(f"Send this checkout's files to /v1/sources/{source}/checkout, and ask again.")


def _take(
    brain: Brain, source: str, versions: Differences, contents: dict[str, bytes]
) -> tuple[dict[str, Read], list[str]]:
    """Reads and keeps the sent contents. Returns the needed files that have arrived, and the paths of the rest."""
    kept, name = brain.part(SentFiles).reads, brain.caller.name
    contents = {path: data for path, data in contents.items() if needs_content(versions.get(path))}
    for path, data in contents.items():
        if not is_of_version(data, versions[path] or ""):
            raise Invalid(
                f"The content of {path[:200]!r} is not of the version that `manifest` gives. Send both again."
            )
    reads = read_contents(brain, versions, contents) if contents else {}
    for path, read in reads.items():
        kept.put((name, source, path, versions[path]), read._replace(version=versions[path] or ""), len(contents[path]))
    found = {path: kept.get((name, source, path, v)) for path, v in versions.items() if needs_content(v)}
    if not all(found[path] for path in contents):
        raise TooLarge(f"Over {_KEPT_BYTES // 2**20} MiB of files wait to be read. Leave some out in .synaptideignore.")
    return {path: read for path, read in found.items() if read}, sorted(path for path in found if not found[path])


def _nothing(source: str, *warnings: str) -> Synced:
    return Synced(source=source, nodes=no_nodes(), edges=no_edges(), warnings=list(warnings))
