"""Takes in what Claude Code and Codex have kept of a repository: their transcripts, and Claude Code's memory."""

import os
from pathlib import Path
from typing import Any

from synaptide.local.checkout import Checkout
from synaptide_adapters.agents.claude_memory import read_memories
from synaptide_adapters.agents.transcripts import claude_folders, claude_slug, transcripts_of
from synaptide_adapters.git import commands as git
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema import limits
from synaptide_schema.errors import Conflict, Invalid, NotFound
from synaptide_schema.ids import FACTS, digest, make_id
from synaptide_schema.times import DAY, iso, now

_TITLE_CHARS = 200


def move_in(checkout: Checkout, dry_run: bool = False) -> dict[str, Any]:
    """Gives the `tasks` and `facts` that are new, and `warnings`. Twice is the same as once."""
    if not (checkout.repository and checkout.workspace):
        raise NotFound("This is no repository. Run `synaptide init` in the project's folder first.")
    others = [top / checkout.workspace.part for top in git.worktrees(checkout.repository.top)]
    tops = sorted({checkout.repository.top, *others})
    report: dict[str, list[Any]] = {"tasks": [], "facts": [], "warnings": []}
    _take_transcripts(checkout, tops, report, dry_run)
    _take_memories(checkout, tops, report, dry_run)
    return report


def _take_transcripts(checkout: Checkout, tops: list[Path], report: dict[str, list[Any]], dry_run: bool) -> None:
    for transcript in transcripts_of(tops, since=now() - limits.JOURNAL_DAYS * DAY):
        if transcript.unread:
            report["warnings"].append(f"{transcript.file} has lines that cannot be read: {transcript.unread:,}.")
        steps = [
            step | {"text": _inside(step["text"], tops)} if step["kind"] == "edit" else step
            for step in transcript.steps
        ]
        fields = {"session": transcript.session, "branch": transcript.branch or None, "steps": steps}
        try:
            asked = {"source": checkout.source(), "user": checkout.user, "dry_run": dry_run}
            report["tasks"] += checkout.post("journal/import", fields | asked)["tasks"] if steps else []
        except Invalid as error:
            report["warnings"].append(f"{transcript.file} was left out. {error}")


def _inside(path: str, tops: list[Path]) -> str:
    """From the top of the innermost checkout that holds it."""
    real = Path(os.path.realpath(path))
    return next((real.relative_to(top).as_posix() for top in reversed(tops) if real.is_relative_to(top)), "")


def _take_memories(checkout: Checkout, tops: list[Path], report: dict[str, list[Any]], dry_run: bool) -> None:
    source, client = checkout.source(), checkout.client
    folders = [folder / "memory" for folder in claude_folders(tops) if folder.name in map(claude_slug, tops)]
    for memory in (each for folder in folders for each in read_memories(folder, report["warnings"])):
        key, text = f"claude-{digest(source or '', memory.name)[:12]}", mask_secrets(memory.text).text
        try:
            is_new = client.show(make_id(FACTS, key))["text"] != text
        except NotFound as error:
            is_new = "is forgotten" not in str(error)
        try:
            if is_new and not dry_run:
                said = {
                    "title": memory.title and memory.title[:_TITLE_CHARS],
                    "kind": memory.kind,
                    "at": iso(memory.at),
                }
                fields = {"text": text, "key": key, "replace": True, "project": source, "author": "Claude Code"}
                checkout.post("remember", fields | said)
            report["facts"] += [{"id": make_id(FACTS, key), "kind": memory.kind, "text": text}] * is_new
        except (Conflict, Invalid) as error:
            report["warnings"].append(f"{memory.name[:_TITLE_CHARS]} was left out. {error}")
