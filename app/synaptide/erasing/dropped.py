"""Erases something that the brain no longer shows, such as a deleted file or an amended commit.

Its text may still lie in the store's log, in the service's backups, in a fact's evidence or in a cue. So it is looked
for among the rows that those hold.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

from synaptide.code.erasing import drop_excerpts
from synaptide.code.erasures import erasure_for
from synaptide.code.summaries import SymbolSummary
from synaptide.code.text import nodes_in
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import as_path, file_node, path_mark
from synaptide.core.view import View, scope_of
from synaptide.facts.forgetting import erase
from synaptide.history.index import commit_id, copies_of
from synaptide.history.telling import hash_in
from synaptide.index.derived_words import erase_derived, erase_words_of
from synaptide.index.search_index import SearchIndex
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_adapters.git import commands as git
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema.api.forgetting import Forgotten
from synaptide_schema.entries import (
    Departure,
    ForgottenCommit,
    GitCommit,
    LastReset,
    LiveSource,
    SymbolText,
    Use,
)
from synaptide_schema.errors import Ambiguous
from synaptide_schema.ids import FACTS, KEY_CHARS, digest, gid_of, make_id, source_of
from synaptide_schema.rows import Erasure, Fact, Item, Node, Row
from synaptide_schema.symbols import bare_name, symbol_props
from synaptide_schema.texts import content_of
from synaptide_schema.times import now

Dropped = dict[str, Item | GitCommit | None]
"""By id, the last that is known of each. None where only a relation or a cue still names it."""
_CANDIDATES_SHOWN = 12


def erase_dropped(brain: Brain, ref: str, source: str | None) -> Forgotten | None:
    """Returns None if the ref names nothing that was ever kept."""
    with brain.reading() as view:
        wanted = _Wanted(view, ref, source)
        dropped = wanted.among_relations()
        embeddings = view.index(SearchIndex).embeddings
        folders = {each.source: each.folder for each in view.all(LiveSource) if source in (None, each.source)}
    dropped |= _commits_in_git(ref, folders)
    texts: list[Row] = []
    for row in map(content_of, _earlier_rows(brain)):
        if isinstance(row, Node | Fact | GitCommit) and wanted.is_row(row):
            dropped[_id_of(row)] = row
            texts.append(row)
        elif isinstance(row, SymbolText) and row.identity in dropped:
            texts.append(row)
    with brain.reading() as view:
        dropped = {id: row for id, row in dropped.items() if not view.item(id) and wanted.is_allowed(id, row)}
        if not dropped:
            embeddings.erase_unused()  # The last trace of it may be a cached vector.
            return None
        id = _the_one(view, ref, dropped)

    def plan(draft: Draft) -> Forgotten:
        at = now()
        for each, row in dropped.items():
            _erase(draft, each, row, at)
        draft.put(LastReset(at))
        erase_words_of(draft, texts)
        erase_derived(draft, dropped.keys())
        return Forgotten(id=id, permanent=True, revived=[])

    return brain.write("erase", plan)


def _commits_in_git(ref: str, folders: Mapping[str, str | None]) -> Dropped:
    """Returns the commit with this hash, if git still has it. A checkout of it would bring its message back."""
    named = hash_in(ref)
    if not named:
        return {}
    named_source, start = named
    found: Dropped = {}
    for source, folder in folders.items():
        if folder and named_source in (None, source):
            shown = git.ask(Path(folder), "log", "-1", "--format=%H %at %s", f"{start}^{{commit}}", "--")
            if shown:
                sha, at, subject = shown.split(" ", 2)
                commit = GitCommit(source, sha[:KEY_CHARS], float(at), "", mask_secrets(subject).text)
                found[_id_of(commit)] = commit
    return found


def _earlier_rows(brain: Brain) -> Iterator[Row]:
    brain.writer.flush()
    yield from brain.part(OwnBackups).rows()
    yield from brain.writer.store.earlier_rows()


def _id_of(row: Item | GitCommit) -> str:
    return commit_id(row.source, row.key) if isinstance(row, GitCommit) else row.id


class _Wanted:
    """Tells which of the things that have gone a ref names."""

    def __init__(self, view: View, ref: str, source: str | None) -> None:
        self._view, self._ref, self._source = view, ref, source
        self._path = as_path(view, ref, source)
        self._file, _, name = self._path.rpartition("::")
        self._name = name.removesuffix("()")
        self._commit = hash_in(ref)

    def is_allowed(self, id: str, row: Item | GitCommit | None) -> bool:
        return self._view.caller.reaches(scope_of(row) if isinstance(row, Node | Fact) else source_of(id))

    def is_row(self, row: Item | GitCommit) -> bool:
        if isinstance(row, GitCommit):
            return self._is_commit(commit_id(row.source, row.key))
        if row.id == self._ref:
            return True
        if isinstance(row, Fact):
            return self._ref in (row.key, make_id(FACTS, row.key)) and row.project in (
                None,
                self._source or row.project,
            )
        props = symbol_props(row)
        return self._is_node(row.id, scope_of(row), row.file, props.qualified if props else bare_name(row))

    def among_relations(self) -> Dropped:
        """Returns those that a waiting relation or a cue still names."""
        view = self._view
        departed = (d for d in view.all(Departure) if self._is_node(d.id, source_of(d.id), d.path, d.qualified))
        awaited = {end for parked in view.record.parked.values() for end in parked.ends}
        awaited -= view.record.tombstones.keys()
        names = {self._ref, make_id(self._source or "", self._ref), file_node(self._path, self._source).id}
        origins = {use.origin for use in view.record.with_parked(Use)}
        return dict.fromkeys([*(each.id for each in departed), *awaited & names, *filter(self._is_commit, origins)])

    def _is_node(self, id: str, source: str, path: str, qualified: str) -> bool:
        if id == self._ref:
            return True
        has_the_name = self._name in (qualified, qualified.rpartition(".")[2]) and self._file in ("", path)
        return self._source in (None, source) and (gid_of(id) == self._ref or path == self._path or has_the_name)

    def _is_commit(self, id: str) -> bool:
        if not self._commit:
            return False
        source, start = self._commit
        return gid_of(id).startswith(f"commit/{start}") and (source or self._source) in (None, source_of(id))


def _the_one(view: View, ref: str, dropped: Dropped) -> str:
    """Returns the id to answer with. Several may go together only if they lay in one file."""
    places: dict[tuple[str, str], str] = {}
    files = {id for id, row in dropped.items() if isinstance(row, Node) and row.is_file}
    for id in sorted(dropped, key=lambda id: (id not in files, id)):
        row, departure = dropped[id], view.get(Departure, id)
        if isinstance(row, Node):
            places.setdefault((scope_of(row), row.file or id), id)
        elif departure:
            places.setdefault((source_of(id), departure.path), id)
        elif row or len(dropped) == 1:
            places[source_of(id), id] = id
    ids = list(places.values()) or list(dropped)
    if len(places) > 1:
        raise Ambiguous(f"{ref[:200]!r} could be {', '.join(ids[:_CANDIDATES_SHOWN])}. Use one of these ids.")
    return ids[0]


def _erase(draft: Draft, id: str, row: Item | GitCommit | None, at: float) -> None:
    if gid_of(id).startswith("commit/") and not isinstance(row, Node | Fact):
        draft.put(ForgottenCommit(source_of(id), digest(id), copies_of(row) if row else "", at))
        return
    departure = draft.get(Departure, id)
    erase(draft, id, None, at)
    if isinstance(row, Node | Fact):
        draft.put(_erasure_of(draft, row, at))
    path = row.file if isinstance(row, Node) else departure.path if departure else ""
    for neighbour in nodes_in(draft.view, source_of(id), path):  # What held it may be quoted with its lines.
        drop_excerpts(draft, neighbour.id)


def _erasure_of(draft: Draft, item: Item, at: float) -> Erasure:
    props = symbol_props(item) if isinstance(item, Node) else None
    if isinstance(item, Node) and props:
        return erasure_for(SymbolSummary.of_node(draft.view, item, props), item.id, item.source, at)
    is_file = isinstance(item, Node) and item.is_file
    return Erasure(digest(item.id), at, scope_of(item), (path_mark(item.file),) if is_file else ())
