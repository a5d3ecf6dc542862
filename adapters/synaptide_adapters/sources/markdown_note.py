"""Parses one Markdown note: its front matter, title, tags and links."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from synaptide_adapters.extractors.decision_records import plain_status, without_examples
from synaptide_adapters.sources.yaml_text import load_yaml, yaml_fault

PLAIN_LINK = "links_to"

_FRONT_MATTER_CHARS = 32_000
_WIKI_LINK = re.compile(r"\[\[([^\[\]\n|#^]*?)\\?(?:[|#^][^\[\]\n]*)?\]\]")
_CODE_SPAN = re.compile(r"`+[^`]*`+")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_LISTED_RELATION = re.compile(r"(\w+):? +\[\[[^\[\]]+\]\] *(\(.*\))?$")
_FIELD_RELATION = re.compile(r"(\w[\w -]{0,40})::\s")
_DECISION_RELATION = re.compile(r"\W*(?:status\W+)?(super[sc]edes|super[sc]eded by|amends|amended by)\b", re.IGNORECASE)
_STATUS_LINE = re.compile(r"^[#*\- ]*status[*: ]*(?::[* ]*|\n\s*)[*_]*(\[?[a-z].*)", re.IGNORECASE | re.MULTILINE)
_PARSER = MarkdownIt("commonmark")


class NoteLink(NamedTuple):
    relation: str
    target: str
    by_name: bool
    """A wiki link names a note wherever it is; any other link is a path."""


@dataclass
class Note:
    path: str
    text: str = ""
    heading: str = ""
    front_matter: dict[str, Any] = field(default_factory=dict)
    tags: set[str] = field(default_factory=set)
    links: list[NoteLink] = field(default_factory=list)
    fault: str | None = None

    @property
    def title(self) -> str:
        return self.stated("title") or self.heading or PurePosixPath(self.path).stem

    @property
    def status(self) -> str:
        found = _STATUS_LINE.search(without_examples(self.text[:_FRONT_MATTER_CHARS]))
        return (self.stated("status") or (plain_status(found[1]) if found else "")).lower()

    @property
    def front_matter_text(self) -> str:
        """A line for each field that has a value."""
        fields = ((k, _texts(list(v.values()) if isinstance(v, dict) else v)) for k, v in self.front_matter.items())
        return "\n".join(f"{key}: {', '.join(values)}" for key, values in fields if any(values))

    def stated(self, key: str) -> str:
        value = self.front_matter.get(key)
        return value.strip() if isinstance(value, str) else ""

    def listed(self, *keys: str) -> list[str]:
        """Front matter that may be a list, or one text with commas."""
        values = [part for key in keys for text in _texts(self.front_matter.get(key)) for part in text.split(",")]
        return [value.strip() for value in values if value.strip()]


def parse_note(path: str, lines: list[str]) -> Note:
    note = Note(path)
    body = _take_front_matter(note, list(dropwhile(lambda line: not line.strip(), lines)))
    note.text = "\n".join(body).strip()
    note.tags = {tag.lstrip("#").casefold() for text in note.listed("tags", "tag") for tag in text.split()} - {""}
    tokens = _PARSER.parse("\n".join(body))
    for number, token in enumerate(tokens):
        if token.type != "inline":
            continue
        if tokens[number - 1].tag == "h1" and not note.heading:
            note.heading = "".join(child.content or " " * (child.tag == "br") for child in token.children or ()).strip()
        _read_block(note, token, in_list=number >= 2 and tokens[number - 2].type == "list_item_open")
    return note


def _take_front_matter(note: Note, lines: list[str]) -> list[str]:
    """Gives the lines after it. Front matter that cannot be read stays in the text, so nothing is lost."""
    if not lines or lines[0].rstrip() != "---":
        return lines
    end = next((number for number, line in enumerate(lines) if number and line.rstrip() in ("---", "...")), None)
    if end is None:
        return lines
    if len(written := "\n".join(lines[1:end])) > _FRONT_MATTER_CHARS:
        note.fault = f"it has over {_FRONT_MATTER_CHARS:,} characters"
        return lines
    try:
        fields = load_yaml(written) or {}
    except yaml.YAMLError as error:
        note.fault = yaml_fault(error, first_line=2)
        return lines[1:end] + lines[end + 1 :]
    if not isinstance(fields, dict):
        return lines
    for key, value in fields.items():
        key = key.strip().lower()
        texts = _texts(value)
        note.links += [
            NoteLink(_relation(key), target, by_name=True) for text in texts for target in _WIKI_LINK.findall(text)
        ]
        if isinstance(value, dict):
            note.front_matter[key] = {name: text for name, text in value.items() if isinstance(text, str)}
        else:
            note.front_matter[key] = value if isinstance(value, str) else texts
    return lines[end + 1 :]


def _texts(value: Any) -> list[str]:
    """A scalar, or the scalars of a list. To YAML, an unquoted wiki link is a list within a list."""
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, list) and len(item) == 1:
            inner = item[0][0] if isinstance(item[0], list) and len(item[0]) == 1 else item[0]
            item = f"[[{inner}]]" if isinstance(inner, str) else None
        if isinstance(item, str):
            texts.append(item)
    return texts


def _read_block(note: Note, block: Token, *, in_list: bool) -> None:
    prose = _CODE_SPAN.sub("", block.content)
    note.tags.update(tag.casefold() for tag in _TAG.findall(_WIKI_LINK.sub("", prose)))
    lines = prose.split("\n")
    relations = [_relation_of(line.strip(), in_list=in_list) for line in lines]
    for line, relation in zip(lines, relations, strict=True):
        note.links += [NoteLink(relation, target, by_name=True) for target in _WIKI_LINK.findall(line)]
    line_number = 0
    for child in block.children or ():
        line_number += child.tag == "br"
        address = str(child.attrs.get("href", ""))
        if address and not _ADDRESS.match(address):
            relation = relations[min(line_number, len(relations) - 1)]
            note.links.append(NoteLink(relation, unquote(address.partition("#")[0]), by_name=False))


def _relation_of(line: str, *, in_list: bool) -> str:
    """What the line says its links are: `- requires [[X]]`, `owner:: [[X]]`, or `Superseded by [X](x.md)`."""
    found = _DECISION_RELATION.match(line) or _FIELD_RELATION.match(line) or (in_list and _LISTED_RELATION.match(line))
    return _relation(found[1]) if found else PLAIN_LINK


def _relation(words: str) -> str:
    # adr-tools long spelled it with a c.
    return "_".join(words.lower().replace("-", " ").split()).replace("superced", "supersed") or PLAIN_LINK
