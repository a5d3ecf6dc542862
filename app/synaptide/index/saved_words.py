"""Keeps the word index of each source's nodes in a file, so that a start need not read all their words again.

A node's words are taken from the file only if a hash of its texts still matches. So a file that is old, damaged or
missing costs time and nothing else. Erasing anything deletes all the files.
"""

import hashlib
import logging
import shutil
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import Stemmer
from numpy.typing import NDArray

from synaptide.index.lexicon import Lexicon, Wordings, name_of
from synaptide_adapters.system import durable
from synaptide_schema import __version__
from synaptide_schema.ids import digest
from synaptide_schema.rows import Node

log = logging.getLogger(__name__)

FOLDER = "words"
WORTH_SAVING = 200
"""The words of fewer nodes than this are read again in no time."""
Worded = Mapping[int, tuple[Node, str]]
"""Some nodes by their slots, each with its source text."""


class _Saved(NamedTuple):
    fingerprints: NDArray[np.uint64]
    """One for each node. A posting has its node's place here instead of a slot."""
    names: NDArray[np.uint8]
    terms: NDArray[np.uint8]
    places: NDArray[np.int32]
    """For each posting, the place of its term among the terms."""
    postings: NDArray[np.void]


class SavedWords:
    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / FOLDER
        self.unsaved = Counter[str]()
        """How many nodes of each source have words that its file lacks."""

    def _file(self, source: str) -> Path:
        """Another version may cut or stem words in another way, and so has other files."""
        return self._folder / f"{digest(source, __version__, Stemmer.version())}.npz"

    def recall(self, source: str, nodes: Worded, into: Wordings) -> set[int]:
        """Adds the saved words of these nodes to `into`, and returns the slots of those that had some."""
        saved = self._read(source)
        if saved is None:
            return set()
        slot_of = {_fingerprint(*each): slot for slot, each in nodes.items()}
        slots = np.array([slot_of.get(each, -1) for each in saved.fingerprints.tolist()], np.int32)
        places, postings = saved.places, saved.postings
        postings["slot"] = slots[postings["slot"]]
        if (slots < 0).any():  # The service may have been killed between erasing a node and deleting this file.
            self._file(source).unlink(missing_ok=True)
            self.unsaved[source] = len(nodes)
            places, postings = places[postings["slot"] >= 0], postings[postings["slot"] >= 0]
        found = slots[slots >= 0].tolist()
        into.texts.add_counted(found, _unpacked(saved.terms), places, postings)
        names = zip(slots.tolist(), _unpacked(saved.names), strict=True)
        into.names += [(slot, name) for slot, name in names if slot >= 0 and name]
        return set(found)

    def _read(self, source: str) -> _Saved | None:
        file = self._file(source)
        if not file.exists():
            return None
        try:
            with np.load(file) as arrays:
                return _Saved(**arrays)
        except Exception as error:  # The archive has checksums, and its readers share no base class of errors.
            log.warning("%s is damaged (%s), and will be made again.", file, type(error).__name__)
            file.unlink(missing_ok=True)
            return None

    def save(self, source: str, nodes: Worded, lexicon: Lexicon) -> None:
        """Writes the source's file. Nothing may be erased meanwhile."""
        self.unsaved.pop(source, None)
        terms, places, postings = lexicon.postings.of_slots(list(nodes))
        fingerprints = np.array([_fingerprint(*each) for each in nodes.values()], np.uint64)
        names = [name_of(node) for node, _ in nodes.values()]
        self._folder.mkdir(exist_ok=True)
        with durable.replacing(self._file(source)) as file:
            np.savez(file, **_Saved(fingerprints, _packed(names), _packed(terms), places, postings)._asdict())

    def keep_only(self, sources: Collection[str]) -> None:
        for file in set(self._folder.glob("*")) - set(map(self._file, sources)):
            file.unlink()

    def erase(self, node_counts: dict[str, int]) -> None:
        """Deletes every file. `node_counts` says how many nodes each source has."""
        if self._folder.exists():
            shutil.rmtree(self._folder)
        self.unsaved = Counter(node_counts)


def _fingerprint(node: Node, source_text: str) -> int:
    said = "\0".join((node.id, node.label, node.file, node.text, source_text))
    return int.from_bytes(hashlib.blake2b(said.encode(errors="replace"), digest_size=8).digest())


def _packed(words: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(f"{word}\n" for word in words).encode(), np.uint8)


def _unpacked(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]
