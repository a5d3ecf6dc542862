"""The files of one commit, as a manifest that can be compared with a checkout's."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from synaptide_adapters.checkouts.manifest import (
    HASHED,
    KEPT_OUT,
    NAME_ONLY,
    TOO_LARGE,
    Manifest,
    version_for,
    version_of,
)
from synaptide_adapters.checkouts.rules import NO_NODE, RULE_FILES, Rules
from synaptide_adapters.checkouts.sparse import is_kept_out, tracked_files
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.invocation import run_git
from synaptide_schema import limits

_BLOBS_AT_ONCE = 500
_SHA_1_CHARS = 40


class CommitFiles:
    """It holds the part of the commit that lies under the folder. Without a commit it is empty.

    What a sparse checkout keeps out is left unread if it would have to be fetched, or if there is too much of it.
    """

    def __init__(self, folder: str, commit: str) -> None:
        self._folder = folder
        self._blobs: dict[str, str] = {}
        self._too_large: list[str] = []
        self._kept_out: set[str] = set()
        blobs = _blobs_of(folder, commit) if commit else {}
        if len(blobs) > limits.LIVE_FILES or git.is_partial(Path(folder)):
            self._kept_out = tracked_files(folder).kept_out
            blobs = {path: blob for path, blob in blobs.items() if not is_kept_out(path, self._kept_out)}
        asked = "".join(f"{blob}\n" for blob in blobs.values()).encode()
        sizes = run_git(folder, "cat-file", "--batch-check=%(objectsize)", given=asked, may_fetch=True).split()
        for (path, blob), size in zip(blobs.items(), sizes, strict=True):
            if int(size) > limits.SOURCE_FILE_BYTES:
                self._too_large.append(path)
            else:
                self._blobs[path] = blob

    def manifest(self) -> Manifest:
        rules = self._rules()
        manifest = {path: TOO_LARGE for path in self._too_large if rules.verdict(path) != NO_NODE}
        verdicts = {path: rules.verdict(path) for path in self._blobs}
        versions = self._versions([path for path, verdict in verdicts.items() if verdict in HASHED])
        for path, verdict in verdicts.items():
            if verdict in HASHED:
                manifest[path] = version_for(verdict, versions[path])
            elif verdict != NO_NODE:
                manifest[path] = NAME_ONLY + verdict
        return dict.fromkeys(self._kept_out, KEPT_OUT) | manifest

    def read(self, paths: list[str]) -> Iterator[bytes]:
        """Yields the content of each of these files."""
        for first in range(0, len(paths), _BLOBS_AT_ONCE):
            batch = paths[first : first + _BLOBS_AT_ONCE]
            asked = "".join(f"{self._blobs[path]}\n" for path in batch)
            output = run_git(self._folder, "cat-file", "--batch", given=asked.encode(), may_fetch=True)
            place = 0
            for _ in batch:
                start = output.index(b"\n", place) + 1
                size = int(output[place:start].split()[2])
                yield output[start : start + size]
                place = start + size + 1

    def _rules(self) -> Rules:
        paths = [path for path in self._blobs if posixpath.basename(path) in RULE_FILES]
        texts = [content.decode("utf-8-sig", "replace") for content in self.read(paths)]
        return Rules(dict(zip(paths, texts, strict=True)))

    def _versions(self, paths: list[str]) -> dict[str, str]:
        """A version is a blob's SHA-1, so it has to be computed in a repository that names its blobs by SHA-256."""
        versions = {path: self._blobs[path] for path in paths}
        to_hash = [path for path, blob in versions.items() if len(blob) != _SHA_1_CHARS]
        versions.update(zip(to_hash, map(version_of, self.read(to_hash)), strict=True))
        return versions


def _blobs_of(folder: str, commit: str) -> dict[str, str]:
    """Returns the id of each plain file's content. Links and submodules are left out."""
    blobs = {}
    listing = run_git(folder, "ls-tree", "-r", "-z", commit, may_fetch=True)
    for line in filter(None, listing.decode(errors="replace").split("\0")):
        about, _, path = line.partition("\t")
        mode, _, blob = about.split()
        if mode.startswith("100"):
            blobs[path] = blob
    return blobs
