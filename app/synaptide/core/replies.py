"""Keeps a reply small, however long the stored texts are."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from synaptide_schema import limits

Entries = TypeVar("Entries", bound=Sequence[Any])
_LEAST_CHARS = 2000


def with_texts_cut(entries: Entries, cut: Callable[[str, int], str] = lambda text, chars: text[:chars]) -> Entries:
    """Shortens the longest texts if all together exceed the limit of a reply. Each that is cut gets `truncated`."""
    if sum(len(entry["text"]) for entry in entries) > limits.REPLY_TEXT_CHARS:
        share = max(limits.REPLY_TEXT_CHARS // len(entries), _LEAST_CHARS)
        for entry in entries:
            if len(entry["text"]) > share:
                entry.update(text=cut(entry["text"], share), truncated=True)
    return entries
