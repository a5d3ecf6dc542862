"""The shared store. A write checks the graph's revision, and leaves its delta beside the graph for other replicas."""

import contextlib
import re
import uuid
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

import orjson
import redis
from falkordb import FalkorDB
from redis.backoff import NoBackoff
from redis.retry import Retry

from synaptide_adapters.stores.base import Export, Query, Rows, WriteConflict
from synaptide_adapters.stores.cipher import Cipher, new_key
from synaptide_adapters.stores.falkordb import answers
from synaptide_adapters.stores.falkordb.graph import RecordGraph
from synaptide_schema import codec
from synaptide_schema.errors import Damaged, DiskFull, Invalid, Unavailable
from synaptide_schema.record import Changeset, Delta, Record
from synaptide_schema.rows import Row

_DELTA_SECONDS = 600
_DELTA_ROWS = 20_000
"""After a larger changeset, or when further behind than the deltas last, a replica loads the graph anew."""
_CONNECT_SECONDS = 5
_REPLY_SECONDS = 900


class FalkorStore:
    dialect = "falkordb"
    is_shared = True

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            host, port, self._name = parts.hostname, parts.port or 6379, parts.path.strip("/")
        except ValueError:
            host = None
        if not host or not re.fullmatch(r"[\w.-]+", self._name):
            raise Invalid(
                "Write the store as falkor://HOST:PORT/GRAPH, with letters, digits, '.', '_' or '-' in GRAPH."
            )
        self._address = f"{host}:{port}"
        self._beside = f"{{{self._name}}}:"  # The braces keep these keys on the graph's shard of a cluster.
        self._key_name = f"{{{self._name}}}.key"
        with self._reaching():
            self._server = FalkorDB(
                host,
                port,
                username=unquote(parts.username or "") or None,
                password=unquote(parts.password or "") or None,
                ssl=parts.scheme == "falkors",
                socket_connect_timeout=_CONNECT_SECONDS,
                socket_timeout=_REPLY_SECONDS,
                retry=Retry(NoBackoff(), 0),  # A write whose reply was lost may have arrived.
            )
            self._keys = self._server.connection
            self._graph = RecordGraph(self._server.select_graph(self._name), self._shared_cipher())
            self._graph.create()

    def _shared_cipher(self) -> Cipher:
        """The first replica to come makes the key. A query reaches only the graph, so it cannot read it."""
        self._keys.set(self._key_name, new_key(), nx=True)
        return Cipher(self._keys.get(self._key_name))

    def format(self) -> int:
        with self._reaching():
            return self._graph.head().format

    def export(self) -> Export:
        with self._reaching():
            return self._graph.export()

    def replace(self, record: Record) -> None:
        with self._reaching():
            self._graph.replace(record, uuid.uuid4().hex)
            self._drop_deltas()

    def load(self) -> Record:
        with self._reaching():
            try:
                return self._graph.load()
            except ValueError as error:
                raise Damaged(f"The graph cannot be read: {error}. Was it copied without {self._key_name}?") from None

    def apply(self, changes: Changeset) -> None:
        write = uuid.uuid4().hex
        with self._reaching():
            revision, parent, _ = self._graph.head()
            if revision != changes.old.revision:
                raise WriteConflict
            # The delta goes first: once the graph names this write, a replica may ask for it.
            if not changes.erases and len(changes) <= _DELTA_ROWS:
                self._keys.set(self._beside + write, _packed(changes, parent), ex=_DELTA_SECONDS)
            try:
                self._graph.apply(changes, write)
            except WriteConflict:
                self._keys.delete(self._beside + write)
                raise
            if changes.erases:
                self._drop_deltas()

    def _drop_deltas(self) -> None:
        for key in self._keys.scan_iter(f"{self._beside}*", count=1000):
            self._keys.delete(key)

    def check(self) -> None:
        """The server's files are its operator's to check."""

    def revision(self) -> int:
        with self._reaching():
            return self._graph.head().revision

    def changes_since(self, revision: int) -> list[Delta] | None:
        deltas = []
        with self._reaching():
            reached, write, _ = self._graph.head()
            while reached > revision and (packed := self._keys.get(self._beside + write)):
                said = orjson.loads(packed)
                removed = [(codec.KINDS[kind], codec.as_tuples(identity)) for kind, identity in said["removed"]]
                deltas.append(Delta(reached, removed, list(map(codec.from_plain, said["rows"]))))
                reached, write = said["base"], said["parent"]
        return deltas[::-1] if reached == revision else None

    def earlier_rows(self) -> Iterator[Row]:
        with self._reaching():
            for key in self._keys.scan_iter(f"{self._beside}*", count=1000, _type="string"):
                packed = self._keys.get(key)
                yield from map(codec.from_plain, orjson.loads(packed)["rows"] if packed else ())

    def query(self, query: Query) -> Rows:
        with self._reaching():
            return answers.answer(self._graph, answers.checked(query, write=False), write=False)

    def rehearse(self, query: Query) -> tuple[Rows, Record]:
        query = answers.checked(query, write=True)
        with self._reaching():
            copy = RecordGraph(
                self._server.select_graph(f"{self._beside}rehearsal-{uuid.uuid4().hex}"), self._graph.cipher
            )
            try:
                copy.create()
                copy.apply(Changeset(new=self._graph.load()), "")
                rows = answers.answer(copy, query, write=True)
                try:
                    answers.check_layout(copy)
                    return rows, copy.load()
                except (ValueError, TypeError, KeyError, AttributeError) as error:
                    raise Invalid(f"The write was refused whole, because {error}.") from None
            finally:
                self._keys.delete(copy.graph.name)

    def edge_types(self) -> list[str]:
        with self._reaching():
            return self._graph.edge_types()

    def compact(self) -> None:
        """The server's files are its operator's to rewrite."""

    def close(self) -> None:
        self._keys.close()

    @contextlib.contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, OSError) as error:
            if isinstance(error, redis.OutOfMemoryError) or "No space left" in str(error):
                raise DiskFull(f"FalkorDB at {self._address} is out of memory or disk. Give it more.") from error
            raise Unavailable(f"FalkorDB at {self._address} failed: {str(error)[:200]}. Try again.") from error


def _packed(changes: Changeset, parent: str) -> bytes:
    gone = (row for row in changes.old if row.identity not in changes.new.tables[type(row)])
    removed = [(type(row).__name__.lower(), row.identity) for row in gone]
    rows = list(map(codec.to_plain, changes.new))
    return orjson.dumps({"base": changes.old.revision, "parent": parent, "removed": removed, "rows": rows})
