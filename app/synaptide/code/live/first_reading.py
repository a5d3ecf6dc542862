"""Reads a large new source in parts: first the symbols of its files, and then their edges.

Each part is a changeset of its own. So memory stays small, others can write in between, and searches can begin early.
A file that lacks its edges is marked so in the record, and a service that was killed goes on where it was.
"""

from collections.abc import Iterator
from functools import partial
from typing import cast

from synaptide.code.live.index import LiveIndex
from synaptide.code.live.plan import ChangedFiles, Read, plan_files
from synaptide.code.live.relating import relate
from synaptide.code.live.updating import Differences, changed_files, job_for, needs_content, read_of
from synaptide.code.source_rows import noted
from synaptide.code.storing import no_edges, no_nodes
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.writer import Plan
from synaptide.index.roles import urgency_of
from synaptide.index.search_index import embeddings_paused
from synaptide_adapters.checkouts.manifest import Scanner, read_inside
from synaptide_adapters.extractors.pool import read_files
from synaptide_schema.api.sources import Synced, SyncOptions
from synaptide_schema.callers import LOCAL
from synaptide_schema.entries import LiveSource
from synaptide_schema.rows import Source
from synaptide_schema.times import now

LARGE_BYTES = 500_000
"""A source with less code than this is read at once, in under a second."""
_BYTES_A_PART = 500_000
_FILES_RELATED_AT_ONCE = 100


def most_urgent(versions: Differences) -> Differences:
    """Returns the files that a first answer needs: the product's own code, its rules and its decisions."""
    return {path: version for path, version in versions.items() if not urgency_of(path)}


class FirstReading:
    def __init__(self, brain: Brain, live: LiveSource, scanner: Scanner) -> None:
        self._brain, self._live, self._scanner = brain, live, scanner
        self._total = Synced(source=live.source, nodes=no_nodes(), edges=no_edges(), warnings=[])

    def read_symbols(self, versions: Differences, is_urgent: bool = True) -> None:
        """Stores these files, none of which the source has yet, without their edges."""
        with embeddings_paused(self._brain):
            self._store(changed_files({path: v for path, v in versions.items() if not needs_content(v)}, {}))
            for part in self._parts({path: v for path, v in versions.items() if needs_content(v)}, is_urgent):
                self._store(part)

    def _parts(self, versions: Differences, is_urgent: bool) -> Iterator[dict[str, Read]]:
        """Other processes go on parsing while the caller stores a part."""
        contents = ((path, read_inside(self._scanner.folder, path)) for path in sorted(versions))
        jobs = (job_for(path, data, versions) for path, data in contents if data is not None)
        part: dict[str, Read] = {}
        size = 0
        for job, outline in read_files(jobs, sum(map(self._scanner.size_of, versions)), is_urgent):
            part[job.path] = read_of(job, outline)
            size += len(job.data)
            if size >= _BYTES_A_PART:
                yield part
                part, size = {}, 0
        yield part

    def _store(self, files: ChangedFiles) -> None:
        def plan(draft: Draft) -> Synced:
            stored = draft.view.index(LiveIndex).files(source)
            new = {path: read for path, read in files.items() if path not in stored}
            return plan_files(draft, source, new, now(), makes_edges=False)[0]

        source = self._live.source
        self._write(plan)

    def make_edges(self) -> None:
        def plan(draft: Draft, paths: list[str]) -> Synced:
            index = draft.view.index(LiveIndex)
            files = {path: index.files(source)[path] for path in paths if path in index.without_edges(source)}
            return Synced(source=source, nodes=no_nodes(), edges=relate(draft, source, files, ()), warnings=[])

        source = self._live.source
        with self._brain.writer.reading(needs=[source]) as view:
            waiting = sorted(view.index(LiveIndex).without_edges(source))
        for start in range(0, len(waiting), _FILES_RELATED_AT_ONCE):
            self._write(partial(plan, paths=waiting[start : start + _FILES_RELATED_AT_ONCE]))

    def finish(self) -> Synced:
        """Notes in the source's row what has been done, and returns the counts."""

        def plan(draft: Draft) -> None:
            known = draft.get(Source, self._live.source)
            if known:
                draft.put(noted(known, self._total, SyncOptions(commit=known.commit)))

        self._brain.writer.write_soon(plan, LOCAL, needs=[self._live.source])
        return self._total

    def _write(self, plan: Plan[Synced]) -> None:
        """Runs the plan, unless the source has been deleted meanwhile, and adds its counts to the total."""

        def checked(draft: Draft) -> Synced | None:
            return plan(draft) if draft.get(LiveSource, self._live.source) == self._live else None

        synced = self._brain.writer.write_soon(checked, LOCAL, needs=[self._live.source])
        if synced:
            for part in ("nodes", "edges"):
                total, counts = cast(dict[str, int], self._total[part]), cast(dict[str, int], synced[part])
                total.update({verb: total[verb] + count for verb, count in counts.items()})
