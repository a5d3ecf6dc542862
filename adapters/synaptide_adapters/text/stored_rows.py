"""Masks the rows that an earlier release stored, since today's masker knows more ways to write a secret."""

import re
from typing import Any

from synaptide_adapters.text.secrets import mask_secrets
from synaptide_migrations.steps import PlainRows
from synaptide_schema.texts import JSON_FIELDS, PROSE_FIELDS, rewritten_field, texts_in

_ROWS_AT_ONCE = 200
_RANDOM_TERM = re.compile(r"(?=.{8})\D*(?:\d+\D+){2}.*")
"""A cue keeps only terms, so a password in it is known by switching between letters and digits again and again."""


def mask_again(rows: PlainRows) -> bool:
    """Masks plain rows of any format in place, and says whether any held a secret."""
    contents = [row.get("row") or row.get("item") or row for row in rows]
    masked = [row for row in contents if _mask_cue(row)]
    for start in range(0, len(contents), _ROWS_AT_ONCE):
        batch = contents[start : start + _ROWS_AT_ONCE]
        texts = (text for row in batch for name in _text_fields(row) for text in texts_in(name, row[name]))
        if mask_secrets("\n".join(texts)).kinds:
            masked += [row for row in batch if _mask_row(row)]
    _read_their_files_again(rows, masked)
    return bool(masked)


def _text_fields(row: dict[str, Any]) -> set[str]:
    return row.keys() & (PROSE_FIELDS | JSON_FIELDS)


def _mask_row(row: dict[str, Any]) -> bool:
    before = dict(row)
    for name in _text_fields(row):
        row[name] = rewritten_field(name, row[name], lambda text: mask_secrets(text).text)
    return row != before


def _mask_cue(row: dict[str, Any]) -> bool:
    """Drops the whole cue, since the parts of a password are terms too."""
    has_secret = row.get("type") == "use" and any(map(_RANDOM_TERM.fullmatch, row.get("terms", ())))
    if has_secret:
        row.update(terms=[], model="", vector="")
    return has_secret


def _read_their_files_again(rows: PlainRows, masked: PlainRows) -> None:
    """A file is masked best as a whole, and its hashes follow its masked text."""
    ids = {row.get("id") or next(iter(row.get("ends", ())), "") for row in masked}
    files = {(row["source"], row.get("file")) for row in rows if row["type"] == "node" and row["id"] in ids}
    for row in rows:
        if row["type"] == "livefile" and (row["source"], row["path"]) in files:
            row["version"] = ""
