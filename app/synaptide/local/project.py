"""The public Python API for what needs a repository's files or its git history."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from synaptide.local import bundles, checking, history, refreshing, status, uploading
from synaptide.local.checkout import Checkout
from synaptide.local.client import Client
from synaptide_schema.errors import SynaptideError

if TYPE_CHECKING:
    from synaptide_schema.api.agents import Studies
    from synaptide_schema.api.code import Checked
    from synaptide_schema.api.learning import Imported
    from synaptide_schema.api.sources import Synced


class Project:
    """The repository around `folder`. Each method does what the command of the same name does there.

    Without `url` or `data` it talks to the brain that `synaptide init` chose, or else to the user's own.
    """

    def __init__(
        self,
        folder: str | Path = ".",
        *,
        url: str | None = None,
        data: str | Path | None = None,
        token: str | None = None,
    ) -> None:
        self._checkout = Checkout(folder, url, data, token)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._checkout.close()

    @property
    def client(self) -> Client:
        return self._checkout.client

    @property
    def source(self) -> str | None:
        """The project's name in the brain. None outside a repository."""
        return self._checkout.source()

    def refresh(self) -> list[str]:
        """Read the code, new commits and the team's bundle. Gives a line for each step that was done."""
        done, problems = refreshing.refresh(self._checkout) or ([], [])
        if problems:
            raise SynaptideError(" ".join(problems))
        return done

    def learn(
        self,
        path: str | Path | None = None,
        *,
        source: str | None = None,
        format: str | None = None,
        extract: bool = False,
        force: bool = False,
        dry_run: bool = False,
    ) -> Synced:
        return uploading.upload(self._checkout, self._at(path), source, format, extract, force=force, dry_run=dry_run)

    def learn_history(self) -> dict[str, int]:
        """As `learn --git`. Gives how many commits were `learned`, were `known`, or were too `sweeping` to teach."""
        return history.learn_history(self._checkout, None, None, self._checkout.user)

    def publish(self, file: str | Path | None = None) -> dict[str, Any]:
        return bundles.publish(self._checkout, self._at(file), None, self._checkout.user)

    def import_bundle(self, file: str | Path | None = None) -> Imported:
        return bundles.import_bundle(self._checkout, self._at(file))

    def check(self, base: str | None = None, *, refs: Sequence[str] = (), limit: int = 20) -> Checked:
        """Returns what is affected by the change since the branch or commit `base`, or by changing `refs`."""
        return checking.request_check(
            self._checkout, refs, base, source=self.source, limit=limit, user=self._checkout.user
        )

    def move_in(self, *, dry_run: bool = False) -> dict[str, Any]:
        from synaptide.local.moving_in import move_in

        return move_in(self._checkout, dry_run)

    def study_status(self) -> Studies:
        return {"sources": status.studies(self._checkout, self.source)}

    def _at(self, path: str | Path | None) -> Path | None:
        return None if path is None else self._checkout.cwd / path
