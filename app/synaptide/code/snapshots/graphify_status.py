"""Whether a project's graph is as new as its files, and what bringing it up to date would cost."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from synaptide_adapters.extractors import graphify
from synaptide_schema.errors import Unavailable

if TYPE_CHECKING:
    from synaptide_schema.api.agents import Study

_FILES_LISTED = 500


def unknown(source: str, reason: str) -> Study:
    return {
        "source": source,
        "state": "unknown",
        "changed": [],
        "deleted": [],
        "needs_llm": None,
        "estimated_tokens": None,
        "reason": reason,
    }


def study(source: str, project: Path) -> Study:
    try:
        changes = graphify.changes(project)
    except (Unavailable, OSError, ValueError) as error:
        return unknown(source, str(error))
    changed, rate = sorted(changes.code + changes.prose), graphify.tokens_a_file(project)
    if changes.prose:
        advice = (
            f"Documents ({len(changes.prose)}) need graphify with a language model; `learn --extract` reads the code."
        )
    else:
        advice = "`synaptide learn --extract` reads them, with no language model."
    is_stale = bool(changed or changes.deleted)
    return {
        "source": source,
        "state": "stale" if is_stale else "fresh",
        "changed": changed[:_FILES_LISTED],
        "deleted": changes.deleted[:_FILES_LISTED],
        "needs_llm": bool(changes.prose),
        "estimated_tokens": (rate and round(rate * len(changes.prose))) if changes.prose else 0,  # type: ignore[typeddict-item]
        "reason": f"{len(changed)} changed, {len(changes.deleted)} deleted. {advice}"
        if is_stale
        else "Nothing changed.",
    }
