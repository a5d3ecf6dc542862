"""A checkout as its paths, each with a version that changes when its file does."""

import hashlib
import os
import posixpath
import stat
import time

from synaptide_adapters.checkouts.listing import list_files
from synaptide_adapters.checkouts.rules import LOCK_FILE, NO_NODE, READ, RULE_FILES, WANTED, Rules
from synaptide_schema import limits

Manifest = dict[str, str]
"""A version is git's id of the content, that id after `FORCED`, or `NAME_ONLY` and a reason.

A lock file's reason is followed by the start of its content's id, by which it is known again after a rename.
"""
NAME_ONLY, FORCED = "!", "+"
TOO_LARGE = f"{NAME_ONLY}over {limits.SOURCE_FILE_BYTES // 2**20} MiB"
KEPT_OUT = f"{NAME_ONLY}outside the sparse checkout"
"""This marks a file or a folder that git keeps out of the working tree. What is stored of it stays as it is."""
NESTED_REPOSITORY = "nested repository"
HASHED = (READ, WANTED, LOCK_FILE)
"""The verdicts under which a file's version depends on its content."""
_LOCKED = f"{NAME_ONLY}{LOCK_FILE} "
_SECOND = 10**9

Stamp = tuple[int, ...] | None
"""What `stat` says of a path. None is equal to no stamp, so that the path is looked at again."""


def version_of(data: bytes) -> str:
    """With line ends as git stores them, so that a checkout on Windows is not all changed."""
    return _blob_id(data.replace(b"\r\n", b"\n"))


def version_for(verdict: str, content_id: str) -> str:
    """Returns the version of a file whose verdict is one of `HASHED`."""
    if verdict == LOCK_FILE:
        return _LOCKED + content_id[:16]
    return FORCED + content_id if verdict == WANTED else content_id


def is_lock_file_version(version: str) -> bool:
    return version.startswith(_LOCKED)


def reason_in(version: str) -> str:
    """Returns why the file of this version is known by name only."""
    return LOCK_FILE if is_lock_file_version(version) else version.removeprefix(NAME_ONLY)


def is_of_version(data: bytes, version: str) -> bool:
    """A commit may hold a file with other line ends than git would store."""
    return version.removeprefix(FORCED) in (version_of(data), _blob_id(data))


def _blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def digest_of(manifest: Manifest) -> str:
    listed = "\0".join(f"{path}\0{version}" for path, version in sorted(manifest.items()))
    return hashlib.sha256(listed.encode(errors="replace")).hexdigest()[:32]


def read_inside(folder: str, path: str) -> bytes | None:
    """None unless it is a plain file that no link leads to."""
    whole = os.path.join(folder, *path.split("/"))
    try:
        if os.path.realpath(whole) != whole or not os.path.isfile(whole):
            return None
        with open(whole, "rb") as file:
            return file.read(limits.SOURCE_FILE_BYTES + 1)
    except (OSError, ValueError):
        return None


class Scanner:
    """Follows one folder. It asks `stat` about every file, and reads only those that it says have changed."""

    def __init__(self, folder: str, without: str = "", known: dict[str, tuple[Stamp, str]] | None = None) -> None:
        """`without` is a folder to pass over. `known` is that of an earlier scanner."""
        self.folder = os.path.realpath(folder)
        self.known = known or {}
        """The stamp and the content's id of each file."""
        self._without = os.path.relpath(without, self.folder).replace(os.sep, "/") + "/" if without else "/"
        self._watched: dict[str, Stamp] = {self.folder: None}
        self._verdicts: dict[str, str] = {}
        self._rule_texts: dict[str, str] = {}
        self._kept_out: set[str] = set()

    def scan(self) -> Manifest:
        began = time.time_ns()
        if any(stamp is None or _stamp(path, began) != stamp for path, stamp in self._watched.items()):
            self._list(began)
        manifest = dict.fromkeys(self._kept_out, KEPT_OUT)
        known, top = self.known, self.folder + os.sep
        for path, verdict in self._verdicts.items():
            if verdict == NO_NODE:
                continue
            try:
                status = os.lstat(top + path)
            except (OSError, ValueError):
                continue
            stamp, version = known.get(path, (None, ""))
            if not stat.S_ISREG(status.st_mode):
                # A worktree within the checkout has a file for its `.git`, and holds no other code.
                if stat.S_ISDIR(status.st_mode) and os.path.isdir(os.path.join(top + path, ".git")):
                    reason = NESTED_REPOSITORY if verdict in (READ, WANTED) else verdict
                    manifest[path.removesuffix("/")] = NAME_ONLY + reason
                continue
            if verdict not in HASHED:
                manifest[path] = NAME_ONLY + verdict
            elif status.st_size > limits.SOURCE_FILE_BYTES:
                manifest[path] = NAME_ONLY + verdict if verdict == LOCK_FILE else TOO_LARGE
            else:
                if stamp != (status.st_mtime_ns, status.st_ctime_ns, status.st_size):
                    data = read_inside(self.folder, path)
                    version = f"{NAME_ONLY}unreadable" if data is None else version_of(data)
                    known[path] = _stamp_of(status, began), version
                if verdict and version[0] != NAME_ONLY:
                    version = version_for(verdict, version)
                manifest[path] = version
        return manifest

    def size_of(self, path: str) -> int:
        """Returns 0 for a file that has gone."""
        try:
            return os.path.getsize(os.path.join(self.folder, path))
        except OSError:
            return 0

    def _list(self, began: int) -> None:
        files, watched, self._kept_out = list_files(self.folder)
        files = [path for path in files if not path.startswith(self._without)]
        texts = _rule_texts(self.folder, files)
        earlier, rules = self._verdicts if texts == self._rule_texts else {}, Rules(texts)
        self._verdicts = {path: earlier[path] if path in earlier else rules.verdict(path) for path in files}
        self._rule_texts = texts
        self.known = {path: self.known[path] for path in self.known.keys() & self._verdicts.keys()}
        places = (os.path.join(self.folder, path) for path in (*watched, *texts))
        self._watched = {place: _stamp(place, began) for place in places}


def _rule_texts(folder: str, files: list[str]) -> dict[str, str]:
    paths = {*RULE_FILES, *(path for path in files if posixpath.basename(path) in RULE_FILES)}
    return {path: (read_inside(folder, path) or b"").decode("utf-8-sig", "replace") for path in paths}


def _stamp(path: str, began: int) -> Stamp:
    try:
        return _stamp_of(os.stat(path), began)
    except (OSError, ValueError):
        return ()


def _stamp_of(status: os.stat_result, began: int) -> Stamp:
    """None for what changed so lately that a second change could get the same time. Some disks count in seconds."""
    tick = _SECOND // 50 if status.st_mtime_ns % _SECOND else 2 * _SECOND
    is_recent = began - tick < max(status.st_mtime_ns, status.st_ctime_ns) < time.time_ns() + tick
    return None if is_recent else (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
