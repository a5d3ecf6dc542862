"""The file of tokens. It holds only their hashes, and the service sees a change at its next request."""

import hashlib
import json
import re
import secrets
from collections.abc import Collection
from pathlib import Path
from typing import TypedDict

import filelock

from synaptide_adapters.system import durable
from synaptide_schema.callers import LOCAL, ROLES, Caller, Role
from synaptide_schema.errors import Conflict, Invalid, NotFound, Unavailable
from synaptide_schema.ids import SOURCE_PATTERN
from synaptide_schema.times import iso, now


class TokenInfo(TypedDict):
    name: str
    role: Role
    sources: list[str] | None
    created: str


class Tokens:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp: object = None
        self._callers: dict[str, Caller] = {}

    def caller_for(self, token: str) -> Caller | None:
        stamp = (status := self._path.stat()).st_mtime_ns + status.st_ino + status.st_size if self._path.exists() else 0
        if stamp != self._stamp:
            self._callers, self._stamp = {hashed: _caller(info) for hashed, info in self._read().items()}, stamp
        return self._callers.get(_hashed(token))

    def list(self) -> list[TokenInfo]:
        return sorted(self._read().values(), key=lambda info: info["name"])

    def create(self, name: str, role: Role, sources: Collection[str] = ()) -> str:
        """Gives the token, which is kept nowhere."""
        if not re.fullmatch(r"[\w.@-]{1,100}", name, re.ASCII) or name == LOCAL.name:
            raise Invalid(f"{name!r} cannot name a token. Use letters, digits, '.', '_', '@' or '-', but not 'local'.")
        if wrong := [source for source in sources if not re.fullmatch(SOURCE_PATTERN, source)]:
            raise Invalid(f"{wrong[0]!r} is not a source name.")
        token = f"syn_{secrets.token_urlsafe(32)}"
        with self._changing():
            known = self._read()
            if any(info["name"] == name for info in known.values()):
                raise Conflict(f"A token named {name!r} exists. Revoke it first, or choose another name.")
            info = TokenInfo(name=name, role=role, sources=sorted(set(sources)) or None, created=iso(now()))
            self._write(known | {_hashed(token): info})
        return token

    def revoke(self, name: str) -> None:
        with self._changing():
            known = self._read()
            kept = {hashed: info for hashed, info in known.items() if info["name"] != name}
            if kept == known:
                raise NotFound(f"No token is named {name!r}. `synaptide token list` shows them.")
            self._write(kept)

    def _changing(self) -> filelock.BaseFileLock:
        return filelock.FileLock(self._path.with_suffix(".lock"))

    def _read(self) -> dict[str, TokenInfo]:
        try:
            known: dict[str, TokenInfo] = json.loads(self._path.read_bytes())["tokens"]
            if not all(_caller(info).role in ROLES for info in known.values()):
                raise ValueError("a role is unknown")
        except FileNotFoundError:
            return {}
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise Unavailable(f"The tokens file is damaged ({error!r}). Delete it and make new tokens.") from None
        return known

    def _write(self, known: dict[str, TokenInfo]) -> None:
        durable.write(self._path, json.dumps({"tokens": known}, indent=2).encode())


def _hashed(token: str) -> str:
    """A token is 256 random bits, so a plain hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def _caller(info: TokenInfo) -> Caller:
    return Caller(info["name"], info["role"], None if info["sources"] is None else frozenset(info["sources"]))
