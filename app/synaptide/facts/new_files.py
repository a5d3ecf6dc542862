"""Lets a fact be about a file that is on the disk but in no graph: one just written, or one that is not code."""

from collections.abc import Sequence
from pathlib import Path

from synaptide.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import as_path
from synaptide.learning.observing import used_file
from synaptide_schema.api.facts import SearchLink
from synaptide_schema.errors import NotAllowed
from synaptide_schema.ids import FILES


def admit_files(brain: Brain, draft: Draft, links: Sequence[str | SearchLink], source: str | None) -> None:
    """Gives each such file a `file:` node, whose links pass to the source's own node once a sync brings one."""
    view = draft.view
    if not source or not (known := view.record.sources.get(source)) or not known.path:
        return
    for link in links:
        if isinstance(link, str) and _holds(brain, Path(known.path), as_path(view, link, source)):
            item = used_file(view, link, source)
            if item and item.source == FILES:
                draft.put(item)


def _holds(brain: Brain, folder: Path, path: str) -> bool:
    try:
        brain.caller.require_everything()  # Whoever syncs a source names its folder.
        top = brain.under_a_root(folder)
        file = (top / path).resolve()
        return folder.is_absolute() and file.relative_to(top).as_posix() == path and file.is_file()
    except (NotAllowed, OSError, ValueError, RuntimeError):
        return False
