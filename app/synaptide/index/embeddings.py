"""The vectors of every item and of the facts' words, made by a background thread so that no write waits for them."""

import logging
import threading
import time
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np

from synaptide.index.arrays import Floats
from synaptide.index.embedded_text import is_found_by_words, text_to_embed
from synaptide.index.lexicon import spellings
from synaptide.index.pieces import pieces
from synaptide.index.roles import LEAST_URGENT, urgency_of
from synaptide.index.vectors import VectorTable
from synaptide_adapters.encoders.base import Encoder
from synaptide_adapters.encoders.cache import STORED, VectorCache, text_key
from synaptide_schema.errors import Unavailable
from synaptide_schema.rows import Fact, Item

log = logging.getLogger(__name__)

LOOKED_UP_AT_ONCE = 1024
ENCODED_AT_ONCE = 36
"""Few enough that a new fact, a sync or the end of the service waits under a second."""
RETRY_SECONDS = 600
LOADING_SECONDS = 5
"""How long closing waits for a model that is loading: time enough to read it, though not to download it."""
STALE_CACHE = 3
"""At the start, a cache with this many vectors for each text in use is cleared of the unused."""
_OVERLAY_QUEUES = 24
_OVERLAY_VECTORS = 10_000
UNRELATED = (
    "The invoice is due on Friday.",
    "Penguins huddle to stay warm.",
    "parse header links",
    "Who painted the ceiling of the chapel?",
    "Simmer the onions until they are soft.",
    "The midfielder scored in extra time.",
)


class _Queue:
    """What waits for its vectors, and the table that they go to."""

    def __init__(self, table: VectorTable, is_stored: bool = True) -> None:
        self.table = table
        self.is_stored = is_stored
        """False for an overlay's, since nothing of unfinished work may reach the disk."""
        self.waiting: OrderedDict[int, Item | str] = OrderedDict()


class EmbeddingIndex:
    def __init__(self, load: Callable[[], Encoder] | None, cache: VectorCache) -> None:
        self.encoder: Encoder | None = None
        self.notice: str | None = "The model is loading." if load else "The model is switched off."
        """Why there is no encoder."""
        self.baseline = 0.0
        """The cosine of unrelated texts, which is near 0 for some models and near .7 for others."""
        self.has_every_item = True
        """Until it has, a cached vector that it does not use may yet be wanted."""
        self.items, self.words = VectorTable(), VectorTable()
        self.word_numbers: dict[str, int] = {}
        self.terms: list[str] = []
        self._items: dict[int, Item] = {}
        self._word_uses = Counter[str]()
        self._spelled: dict[str, str] = {}
        self._facts, self._spellings = _Queue(self.items), _Queue(self.words)
        self._nodes = tuple(_Queue(self.items) for _ in range(LEAST_URGENT + 1))
        self._overlays = deque[_Queue](maxlen=_OVERLAY_QUEUES)
        self._overlay_vectors: OrderedDict[str, Floats] = OrderedDict()
        """The vectors of the texts that overlays have had lately."""
        self._load, self._cache = load, cache
        self._expecting = load is not None
        self._closing = False
        self._pauses = 0
        self._born = time.monotonic()
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, name="vectors", daemon=True)

    def start(self) -> None:
        if self._load and not self._thread.ident:
            self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        if self._thread.ident:
            self._thread.join(None if self.encoder else LOADING_SECONDS)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leaves the processor to work that someone is waiting for."""
        with self._changed:
            self._pauses += 1
        try:
            yield
        finally:
            with self._changed:
                self._pauses -= 1
                self._changed.notify_all()

    @property
    def pending(self) -> int:
        """How many texts wait for a vector. Without a model, none does."""
        return sum(len(queue.waiting) for queue in self._queues) if self._expecting else 0

    def wait(self, seconds: float) -> bool:
        """Waits for every vector, or for the model to fail; false if time ran out first."""
        with self._changed:
            return self._changed.wait_for(lambda: not self.pending and not self.is_loading, seconds)

    @property
    def is_loading(self) -> bool:
        return self._expecting and self.encoder is None

    def warm_up(self, seconds: float) -> None:
        """Waits for the model and the cached vectors, until the service is this many seconds old."""
        if (left := self._born + seconds - time.monotonic()) > 0:
            self.wait(left)

    def similarity(self, cosines: Floats) -> Floats:
        """Cosines on one scale for all models: 0 for unrelated texts and 1 for the same."""
        return (cosines - np.float32(self.baseline)) / np.float32(1 - self.baseline)

    def update(self, items: Mapping[int, Item | None]) -> None:
        """What each slot now holds. An item whose text is as it was keeps its vectors."""
        with self._changed:
            for slot, item in items.items():
                before = self._items.get(slot)
                if before and item and text_to_embed(before) == text_to_embed(item):
                    continue
                if before:
                    self._remove(slot, self._items.pop(slot))
                if item and not is_found_by_words(item):
                    self._add(slot, item)
            self._changed.notify_all()

    def embed_aside(self, items: Mapping[int, Item | None]) -> VectorTable:
        """Returns a table that gets the vectors of those of an overlay's items whose text is not the stored one."""
        queue = _Queue(VectorTable(), is_stored=False)
        with self._changed:
            for slot, item in items.items():
                stored = self._items.get(slot)
                if not item or is_found_by_words(item) or (stored and text_to_embed(stored) == text_to_embed(item)):
                    continue
                vectors = self._overlay_vectors.get(text_to_embed(item))
                if vectors is None:
                    queue.waiting[slot] = item
                else:
                    queue.table.put(slot, vectors)
            if queue.waiting:
                self._overlays.append(queue)
                self._changed.notify_all()
        return queue.table

    def erase_unused(self) -> None:
        """Clears the cache of every text that the brain no longer holds."""
        with self._changed:
            self._overlay_vectors.clear()
            texts, items = list(self._spelled.values()), self._items.values()
            if self.encoder:
                texts += [piece for item in items for piece in pieces(text_to_embed(item), self.encoder.window)]
            else:
                texts += map(text_to_embed, items)
            self._cache.keep_only({text_key(text) for text in texts})

    def _add(self, slot: int, item: Item) -> None:
        queue = self._queue_of(item)
        self._items[slot] = queue.waiting[slot] = item
        queue.waiting.move_to_end(slot, last=queue is not self._facts)
        for term, spelling in spellings(item).items():
            self._word_uses[term] += 1
            if term not in self._spelled:
                if term not in self.word_numbers:
                    self.terms.append(term)
                    self.word_numbers[term] = len(self.terms) - 1
                self._spellings.waiting[self.word_numbers[term]] = self._spelled[term] = spelling

    def _remove(self, slot: int, item: Item) -> None:
        self._queue_of(item).waiting.pop(slot, None)
        self.items.drop(slot)
        for term in spellings(item):
            self._word_uses[term] -= 1
            if not self._word_uses[term]:
                del self._word_uses[term], self._spelled[term]
                self._spellings.waiting.pop(self.word_numbers[term], None)
                self.words.drop(self.word_numbers[term])

    @property
    def _queues(self) -> tuple[_Queue, ...]:
        return self._facts, self._spellings, *self._overlays, *self._nodes

    def _queue_of(self, item: Item) -> _Queue:
        return self._facts if isinstance(item, Fact) else self._nodes[urgency_of(item.file)]

    def _work(self) -> None:
        while not self._closing:
            try:
                encoder = self._open()
                while not self.has_every_item and self._embed_next(encoder):
                    pass
                if self.has_every_item and len(self._cache) > STALE_CACHE * (len(self._items) + len(self._spelled)):
                    self.erase_unused()
                while self._embed_next(encoder):
                    pass
            except Exception as error:  # Whatever went wrong with the model, search goes on by words.
                log.warning("Searching by words alone. %s", error, exc_info=not isinstance(error, Unavailable))
                with self._changed:
                    self.encoder, self.notice, self._expecting = None, str(error), False
                    self._changed.notify_all()
                    self._changed.wait_for(lambda: self._closing, RETRY_SECONDS)

    def _open(self) -> Encoder:
        assert self._load is not None
        encoder = self._load()
        queries = np.stack([encoder.read(text).vector for text in UNRELATED])
        probes = queries if encoder.is_symmetric else encoder.encode(UNRELATED)
        baseline = float((queries @ probes.T)[~np.eye(len(queries), dtype=np.bool_)].mean())
        with self._changed:
            self.encoder, self.baseline, self.notice, self._expecting = encoder, max(baseline, 0), None, True
            self._changed.notify_all()
        return encoder

    def _embed_next(self, encoder: Encoder) -> bool:
        """Embeds the front of the most urgent queue; false once the service is closing."""
        with self._changed:
            self._changed.wait_for(lambda: self._closing or (self.pending and not self._pauses))
            if self._closing:
                return False
            queue = next(queue for queue in self._queues if queue.waiting)
            batch = dict(islice(queue.waiting.items(), LOOKED_UP_AT_ONCE))
        texts: dict[bytes, str] = {}
        needs: dict[int, list[bytes]] = {}
        for owner, thing in batch.items():
            parts = [thing] if isinstance(thing, str) else pieces(text_to_embed(thing), encoder.window)
            needs[owner] = [text_key(part) for part in parts]
            texts.update(zip(needs[owner], parts, strict=True))
        known = self._cache.get(encoder.name, texts)
        missing = [key for key in texts if key not in known]
        fresh: Sequence[bytes] = ()
        while self._deliver(encoder, queue, batch, needs, known, fresh) and missing:
            fresh, missing = missing[:ENCODED_AT_ONCE], missing[ENCODED_AT_ONCE:]
            # Rounded as the cache rounds them, so that a restart changes no ranking.
            vectors = encoder.encode([texts[key] for key in fresh]).astype(STORED).astype(np.float32)
            known.update(zip(fresh, vectors, strict=True))
        return True

    def _deliver(
        self,
        encoder: Encoder,
        queue: _Queue,
        batch: dict[int, Item | str],
        needs: dict[int, list[bytes]],
        known: dict[bytes, Floats],
        fresh: Sequence[bytes],
    ) -> bool:
        """Hands over the vectors that are ready; false if something more urgent than the rest of the batch has come.

        What was forgotten while the model ran is neither handed over nor cached.
        """
        with self._changed:
            for owner in [owner for owner in needs if queue.waiting.get(owner) is not batch[owner]]:
                del needs[owner]
            if fresh and queue.is_stored:
                wanted = {key for keys in needs.values() for key in keys}
                self._cache.put(encoder.name, {key: known[key] for key in fresh if key in wanted})
            for owner in [owner for owner, keys in needs.items() if all(key in known for key in keys)]:
                vectors = np.stack([known[key] for key in needs.pop(owner)])
                queue.table.put(owner, vectors)
                embedded = queue.waiting.pop(owner)
                if not queue.is_stored and not isinstance(embedded, str):
                    self._overlay_vectors[text_to_embed(embedded)] = vectors
            while len(self._overlay_vectors) > _OVERLAY_VECTORS:
                self._overlay_vectors.popitem(last=False)
            self._changed.notify_all()
            front = next((other for other in self._queues if other.waiting), None)
            return not (self._closing or self._pauses) and front is queue and next(iter(queue.waiting)) in needs


ENCODED_CHARS = 4000
"""More than any model's window holds."""
