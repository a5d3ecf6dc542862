"""The part of the view that search reads, and the models that it is made with."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from synaptide.core.brain import Brain
from synaptide.core.view import Commit, View
from synaptide.index.arrays import Slots
from synaptide.index.catalogue import Catalogue
from synaptide.index.embeddings import EmbeddingIndex
from synaptide.index.file_nodes import FileNodes
from synaptide.index.lexicon import Lexicon, Wordings
from synaptide.index.paths import Paths
from synaptide.index.saved_words import WORTH_SAVING, SavedWords, Worded
from synaptide.index.shapes import Shapes, shape_of
from synaptide.index.vectors import LayeredVectors, VectorTable
from synaptide_adapters.encoders.base import Reranker
from synaptide_adapters.encoders.cache import VectorCache
from synaptide_adapters.encoders.opening import open_encoder, open_reranker
from synaptide_schema.entries import SymbolText
from synaptide_schema.layered_dict import layer_over
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Item, Node
from synaptide_schema.settings import NO_MODEL, BrainSettings

CACHE_FILE = "vectors.sqlite"


class SearchIndex:
    def __init__(
        self, embeddings: EmbeddingIndex, reranker: Callable[[], Reranker], saved_words: SavedWords | None = None
    ) -> None:
        self._saved_words = saved_words
        self.catalogue = Catalogue()
        self.lexicon = Lexicon()
        self.files = FileNodes(self.catalogue.files)
        self.paths = Paths(self.catalogue.files)
        self.embeddings = embeddings
        self.vectors: VectorTable | LayeredVectors = embeddings.items
        self.reranker = reranker
        self._items: dict[int, Item] = {}
        self._is_a_layer = False

    def layered(self, changes: Changeset) -> "SearchIndex":
        if not changes.has(Node, SymbolText):
            return self
        index = copy.copy(self)
        index.catalogue = self.catalogue.copy_for_nodes()
        index.lexicon = self.lexicon.layered()
        index.files = FileNodes(index.catalogue.files)
        index.paths = self.paths.layered(index.catalogue.files)
        index._items, index._is_a_layer = layer_over(self._items), True
        index._saved_words = None
        return index

    def item(self, slot: int) -> Item:
        return self._items[slot]

    def shapes(self, slots: Slots) -> Shapes:
        known = self.catalogue.shapes
        for slot in slots[~known["is_known"][slots]].tolist():
            known[slot] = shape_of(self._items[slot])
        return known[slots]

    def prepare(self, view: View, changes: Changeset) -> Commit:
        old, new = changes.old, changes.new
        arriving: dict[str, Item] = {**new.nodes, **new.facts}
        leaving = old.nodes.keys() | old.facts.keys()
        old_lines, new_lines = old.table(SymbolText), new.table(SymbolText)
        items: dict[int, Item | None] = {}
        old_words, new_words = Wordings(), Wordings()
        recalled = self._recall_words(view, changes, new_words)
        newly_worded = Counter[str]()
        for id in sorted({*arriving, *leaving, *old_lines, *new_lines}, key=view.slots.__getitem__):
            before = view.item(id)
            after = arriving.get(id) or (None if id in leaving else before)
            text_before = lines.text if before and (lines := view.get(SymbolText, id)) else ""
            text_after = new_lines[id].text if id in new_lines else "" if id in old_lines else text_before
            items[slot := view.slots[id]] = after
            if before and after and text_before == text_after and _same_words(before, after):
                continue
            if before:
                old_words.add(slot, before, text_before)
            if after and slot not in recalled:
                new_words.add(slot, after, text_after)
                newly_worded[after.source] += 1
        commit_words = self.lexicon.prepare(old_words, new_words)

        def commit() -> None:
            for slot, item in items.items():
                if known := self._items.pop(slot, None):
                    self.catalogue.remove(slot, known)
                if item:
                    self._items[slot] = item
                    self.catalogue.add(slot, item)
            commit_words()
            if old.nodes or new.nodes:
                self.files.clear()
            if self._is_a_layer:
                self.vectors = LayeredVectors(self.embeddings.items, self.embeddings.embed_aside(items))
                return
            if items:
                self.embeddings.update(items)
            if self._saved_words:
                self._saved_words.unsaved.update(newly_worded)
            if changes.erases:
                self._erase_saved_words(view)
                self.embeddings.erase_unused()
            self.embeddings.has_every_item = not view.waiting
            self.embeddings.start()

        return commit

    def _recall_words(self, view: View, changes: Changeset, into: Wordings) -> set[int]:
        """Takes the saved words of the sources that arrive whole, as they do at a start. Returns their slots."""
        if not self._saved_words:
            return set()
        arriving = defaultdict[str, list[Node]](list)
        for node in changes.new.nodes.values():
            arriving[node.source].append(node)
        recalled = set[int]()
        for source, nodes in arriving.items():
            if not view.nodes_of(source):
                recalled |= self._saved_words.recall(source, _worded(view, nodes, changes.new), into)
        return recalled

    def _erase_saved_words(self, view: View) -> None:
        if self._saved_words:
            self._saved_words.erase({source: len(view.nodes_of(source)) for source in view.record.sources})

    def save_words(self, view: View) -> None:
        """Saves the words of each source that has many new ones. The caller keeps others from writing meanwhile."""
        if not self._saved_words:
            return
        self._saved_words.keep_only(view.record.sources)
        for source, count in list(self._saved_words.unsaved.items()):
            if count >= WORTH_SAVING and source in view.record.sources and view.nodes_of(source):
                nodes = _worded(view, view.nodes_of(source).values(), view.record)
                self._saved_words.save(source, nodes, self.lexicon)


def _worded(view: View, nodes: Iterable[Node], rows: Record) -> Worded:
    texts = rows.table(SymbolText)
    return {view.slots[node.id]: (node, texts[node.id].text if node.id in texts else "") for node in nodes}


def _same_words(before: Item, after: Item) -> bool:
    return all(getattr(before, name, None) == getattr(after, name, None) for name in _WORDED)


_WORDED = ("text", "label", "file", "title", "topic")


class Indexer:
    """Makes a search index for each new view, and ends the background work of the one before."""

    def __init__(self, settings: BrainSettings, folder: Path, is_shared: bool) -> None:
        """A replica of a shared store saves no words, since others may erase them while it is not running."""
        self._words_folder = None if is_shared else folder
        self._encoder = None if settings.model == NO_MODEL else partial(open_encoder, settings.model)
        self._reranker = partial(open_reranker, settings.cross_encoder)
        self._cache = VectorCache(folder / CACHE_FILE)
        self._embeddings: EmbeddingIndex | None = None

    def new_index(self) -> SearchIndex:
        self.close()
        self._embeddings = EmbeddingIndex(self._encoder, self._cache)
        saved_words = SavedWords(self._words_folder) if self._words_folder else None
        return SearchIndex(self._embeddings, self._reranker, saved_words)

    def close(self) -> None:
        if self._embeddings:
            self._embeddings.close()


def embeddings_paused(brain: Brain) -> AbstractContextManager[None]:
    with brain.writer.reading(needs=()) as view:
        return view.index(SearchIndex).embeddings.paused()


def save_words(brain: Brain) -> None:
    with brain.writer.turn(needs=()), brain.writer.reading(needs=()) as view:
        view.index(SearchIndex).save_words(view)


def pending_embeddings(view: View) -> int:
    return view.index(SearchIndex).embeddings.pending
