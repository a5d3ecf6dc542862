"""Reads Claude Code's memory folder: an index, MEMORY.md, and a file for each topic."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from synaptide_adapters.sources.markdown_note import parse_note

_INDEX = "MEMORY.md"
_KINDS = {"user": "preference", "feedback": "preference", "project": "fact"}
_LINK = re.compile(r"\[[^\]]*\]\(([^):#]+\.md)[^)]*\)|\[\[([^\]|#]+)")
_ENTRY_START = re.compile(r"\n(?=[-*+] |\d+[.)] |#)|\n\s*\n(?=[^\s`])")
_BULLET = re.compile(r"^(?:[-*+]|\d+[.)]) +")


class Memory(NamedTuple):
    name: str
    """The same each time that it is read."""
    text: str
    title: str | None
    kind: str
    at: float


def read_memories(folder: Path, warnings: list[str]) -> Iterator[Memory]:
    for file in sorted(folder.rglob("*.md")):
        try:
            note, at = parse_note(file.name, file.read_text("utf-8-sig").split("\n")), file.stat().st_mtime
        except (UnicodeDecodeError, OSError) as error:
            warnings.append(f"{file} was not read: {'it is not UTF-8' if isinstance(error, ValueError) else error}.")
            continue
        if note.fault:
            warnings.append(f"The front matter of {file} cannot be read ({note.fault}), so it is taken as text.")
        name = file.relative_to(folder).as_posix()
        if not note.front_matter:
            yield from (
                Memory(f"{name} {text}", text, title, "note", at) for title, text in _entries(file, note.text, warnings)
            )
        elif text := note.text or note.stated("description"):
            sort = note.stated("type") or dict(note.front_matter.get("metadata") or {}).get("type", "")
            yield Memory(
                name, text, note.stated("description") or note.stated("name") or None, _KINDS.get(sort, "note"), at
            )


def _entries(file: Path, text: str, warnings: list[str]) -> Iterator[tuple[str | None, str]]:
    """Each item or paragraph with its heading. One in the index that points to a topic's file says nothing new."""
    heading = None
    for entry in _split(text):
        if entry.startswith("#"):
            first, _, entry = entry.partition("\n")
            heading = first.strip("# ") or None
        linked = [file.parent / (unquote(path) or f"{name}.md") for path, name in _LINK.findall(entry)]
        warnings += [f"{file} points to {path.name}, which is not there." for path in linked if not path.is_file()]
        is_pointer = file.name == _INDEX and any(map(Path.is_file, linked))
        if (entry := _BULLET.sub("", entry.strip())) and not is_pointer:
            yield heading, entry


def _split(text: str) -> Iterator[str]:
    """A block of code stays whole, with what leads up to it."""
    held = ""
    for part in _ENTRY_START.split(text):
        held += f"\n{part}" if held else part
        if held.count("```") % 2 == 0:
            yield held
            held = ""
    yield held
