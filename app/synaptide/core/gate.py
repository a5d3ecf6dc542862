"""The one gate for text. All that is stored passes it, and loses its secrets and the strings that were erased."""

from collections.abc import Collection, Iterator, Sequence

from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_adapters.text.fingerprints import has_erased, without_erased
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema.entries import ErasedText, Excerpt, LiveFile, Replaced, SymbolText, Use
from synaptide_schema.record import R
from synaptide_schema.rows import Edge, Node, Row, Synapse
from synaptide_schema.symbols import is_extracted
from synaptide_schema.texts import ERASED, TEXT_FIELDS, names_of, rewritten, texts_of

_ROWS_AT_ONCE = 200
"""Nearly all text is clean, and one search of many rows costs much less than a search of each."""
_NEEDS_NO_MASKING = (SymbolText, Excerpt, Replaced, LiveFile, Use, Synapse)
"""Code is masked as its file is read, where the lines around a secret help to find it. The rest hold no prose."""


def safe_text(view: View, text: str) -> str:
    """Returns text that may be shown, or from which something may be derived."""
    return without_erased(mask_secrets(text).text, view.all(ErasedText))


def safe_row(view: View, row: R) -> R:
    """Returns the row as the gate would store it."""
    return rewritten(row, lambda text: safe_text(view, text))


def was_rewritten(row: Node | Edge) -> bool:
    """Tells whether the gate has taken something out of this row."""
    said = row.label + row.text + row.props if isinstance(row, Node) else row.props
    return "[masked:" in said or ERASED in said


def names_erased_text(view: View, name: str) -> bool:
    return has_erased(name, view.all(ErasedText))


def pass_gate(draft: Draft) -> None:
    """Cleans the rows that a plan has put."""
    _mask(draft)
    erased = draft.view.all(ErasedText)
    if erased:
        cut_erased(draft, draft.put_rows(), erased)


def cut_erased(draft: Draft, rows: Sequence[Row], erased: Collection[ErasedText]) -> list[Row]:
    """Cuts these strings out of the rows' texts, and drops the rows that have one in a name. Returns all of those."""
    holders = list(rows_holding(rows, erased))
    for row in holders:
        draft.drop(row)
        if not is_named_by(row, erased):
            draft.put(rewritten(row, lambda text: without_erased(text, erased)))
    return holders


def rows_holding(rows: Sequence[Row], erased: Collection[ErasedText]) -> Iterator[Row]:
    """Yields the rows that have one of these strings in a text or in a name."""

    def everything_in(row: Row) -> str:
        return "¦".join([*texts_of(row), *names_of(row)])  # No match reaches across this character.

    for batch in _batches(rows):
        if has_erased("¦".join(map(everything_in, batch)), erased):
            yield from (row for row in batch if has_erased(everything_in(row), erased))


def is_named_by(row: Row, erased: Collection[ErasedText]) -> bool:
    return has_erased("¦".join(names_of(row)), erased)


def _mask(draft: Draft) -> None:
    record = draft.view.record
    for kind, stored in record.tables.items():
        if kind in _NEEDS_NO_MASKING or not TEXT_FIELDS[kind]:
            continue
        unseen = [row for row in draft.drafted(kind) if _has_new_text(row, stored.get(row.identity))]
        for batch in _batches(unseen):
            if mask_secrets("\n".join({text: None for row in batch for text in texts_of(row)})).kinds:
                for row in batch:
                    draft.drop(row)
                    draft.put(rewritten(row, lambda text: mask_secrets(text).text))


def _has_new_text(row: Row, stored: Row | None) -> bool:
    if isinstance(row, Node | Edge) and is_extracted(row):
        return False
    return stored is None or any(getattr(row, name) != getattr(stored, name) for name in TEXT_FIELDS[type(row)])


def _batches(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    return (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))
