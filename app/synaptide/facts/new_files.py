"""Lets a fact be about a file that is on the disk but in no graph: one just written, or one that is not code."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import as_path, used_file
from synaptide_schema.api.facts import SearchLink
from synaptide_schema.errors import NotAllowed
from synaptide_schema.ids import FILES

FileInSource = tuple[str, str]
"""A source, and a path in it."""


def files_on_disk(brain: Brain, links: Sequence[str | SearchLink], source: str | None) -> list[FileInSource]:
    """The links that are files in the source's folder. They are looked for beforehand, since a plan does no I/O."""
    if not source or not links:
        return []
    with brain.reading() as view:
        known = view.record.sources.get(source)
        paths = [as_path(view, link, source) for link in links if isinstance(link, str)]
    return [(source, path) for path in paths if known and known.path and _holds(brain, Path(known.path), path)]


def admit_files(draft: Draft, files: Iterable[FileInSource]) -> None:
    """Gives each that needs it a `file:` node, whose links pass to the source's own node once a sync brings one."""
    for source, path in files:
        item = used_file(draft.view, path, source)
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
