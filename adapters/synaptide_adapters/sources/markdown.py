"""Reads a folder of Markdown: decision records, an Obsidian vault, basic-memory notes."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from synaptide_adapters.git.repository import GRAPHIFY_FOLDER
from synaptide_adapters.sources.files import read_lines
from synaptide_adapters.sources.graph_json import Fields, from_document
from synaptide_adapters.sources.markdown_note import Note, NoteLink, parse_note
from synaptide_schema import limits
from synaptide_schema.errors import Invalid, TooLarge
from synaptide_schema.snapshot import Snapshot, some_of

_SUFFIXES = (".md", ".markdown", ".mdx")
_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".canvas", ".base", ".txt", ".mp3", ".mp4")
_SKIPPED_FOLDERS = ("node_modules", GRAPHIFY_FOLDER, "site-packages")
_DECISION_FOLDERS = {"adr", "adrs", "decisions", "decision-records", "architecture-decisions"}
_NUMBERED = re.compile(r"(adr[-_ ]?)?\d{1,5}[-_ ](?!\d\d[-_ ]\d\d)", re.IGNORECASE)
_BYTES_A_CHARACTER = 4


class Markdown:
    name = "markdown"

    def accepts(self, path: Path) -> bool:
        """One note, an Obsidian vault, or a folder of nothing but notes and attachments. Not a repository of code."""
        if path.is_file():
            return _is_note(path)
        if (path / ".obsidian").is_dir():
            return True
        has_notes = False
        for file in _files(path):
            if file.suffix.lower() not in (*_SUFFIXES, *_ATTACHMENTS, ""):
                return False
            has_notes |= _is_note(file)
        return has_notes

    def read(self, path: Path, source: str) -> Snapshot:
        folder, files = (path.parent, [path]) if path.is_file() else (path, list(filter(_is_note, _files(path))))
        if not files:
            raise Invalid(f"{path} holds no Markdown files ({', '.join(_SUFFIXES)}).")
        notes = [_read_note(folder, file) for file in files]
        index = _Index(notes)
        links: list[Fields] = []
        unresolved, broken = set(), set()
        for note in notes:
            links += [{"source": note.path, "target": f"#{tag}", "relation": "tagged"} for tag in sorted(note.tags)]
            for link in note.links:
                if target := index.find(link, note):
                    if target != note.path:
                        links.append({"source": note.path, "target": target, "relation": link.relation})
                elif link.by_name and link.target.strip() and not link.target.lower().endswith(_ATTACHMENTS):
                    unresolved.add(link.target)
                elif link.target.lower().endswith(_SUFFIXES):
                    broken.add(link.target)
        tags = sorted({tag for note in notes for tag in note.tags})
        nodes = [_node(note, folder.name) for note in notes] + [{"id": f"#{tag}", "file_type": "tag"} for tag in tags]
        snapshot = from_document({"nodes": nodes, "links": links}, source)
        snapshot.warnings += [
            f"Read the front matter of {note.path} as text, since it is not valid YAML: {note.fault}."
            for note in notes
            if note.fault
        ]
        if unresolved:
            snapshot.warnings.append(f"Skipped the wiki links that name no note: {some_of(unresolved)}.")
        if broken:
            snapshot.warnings.append(f"Skipped the Markdown links that lead to no note here: {some_of(broken)}.")
        return snapshot


def _is_note(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES


def _files(folder: Path) -> Iterator[Path]:
    """The visible files, in a fixed order. Links are not followed, since they may lead out of the folder."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS)
        files = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if not file.is_symlink() and file.is_file())


def _read_note(folder: Path, file: Path) -> Note:
    too_large = TooLarge(f"{file} has over {limits.TEXT_CHARS:,} characters. Split it, or move it out of the folder.")
    if file.stat().st_size > limits.TEXT_CHARS * _BYTES_A_CHARACTER:
        raise too_large
    lines = read_lines(file)
    if sum(map(len, lines)) + len(lines) > limits.TEXT_CHARS:
        raise too_large
    return parse_note(file.relative_to(folder).as_posix(), lines)


def _node(note: Note, folder_name: str) -> Fields:
    text = f"{note.text}\n\n{note.front_matter_text}".strip()  # So that front matter is searched too.
    node: Fields = {"id": note.path, "label": note.title, "source_file": note.path, "text": text}
    node["file_type"] = note.stated("type").lower() or ("adr" if _is_decision(note, folder_name) else "note")
    extras = {"front_matter": note.front_matter, "tags": sorted(note.tags), "status": note.status}
    return node | {key: value for key, value in extras.items() if value}


def _is_decision(note: Note, folder_name: str) -> bool:
    path = PurePosixPath(folder_name.lower(), note.path.lower())
    return bool(_NUMBERED.match(path.name)) and bool(note.status or _DECISION_FOLDERS.intersection(path.parts))


def _key(name: str) -> str:
    """A name as links match it: in any letter case or Unicode form, with or without its suffix."""
    name = unicodedata.normalize("NFC", name).strip().replace("\\", "/").casefold()
    stem, suffix = posixpath.splitext(name)
    return stem if suffix in _SUFFIXES else name


class _Index:
    """Finds the note that a link means."""

    def __init__(self, notes: list[Note]) -> None:
        self._by_path = {_key(note.path): note.path for note in notes}
        self._by_path_end: dict[str, str] = {}
        self._by_other_name: dict[str, str] = {}
        # Of several notes with one name, the one nearest the top is meant.
        for note in sorted(notes, key=lambda note: note.path.count("/")):
            parts = _key(note.path).split("/")
            for start in range(len(parts)):
                self._by_path_end.setdefault("/".join(parts[start:]), note.path)
            for name in filter(None, (note.title, note.stated("permalink"), *note.listed("aliases", "alias"))):
                self._by_other_name.setdefault(_key(name), note.path)

    def find(self, link: NoteLink, origin: Note) -> str | None:
        name = _key(link.target)
        if not name:
            return None
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(_key(origin.path)), name)).lstrip("/")
        found = self._by_path.get(beside) or self._by_path.get(name)
        if found:
            return found
        if not link.by_name:  # Obsidian writes only as much of the end of a path as tells the note from others.
            return self._by_path_end.get(name) if link.target.lower().endswith(_SUFFIXES) else None
        return self._by_path_end.get(name) or self._by_other_name.get(name)
