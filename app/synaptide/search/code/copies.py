"""Finds the large files that only repeat the code of smaller ones, as an amalgamated source or a bundle does."""

import numpy as np

from synaptide.index.arrays import Floats, Slots
from synaptide.index.lexicon import name_of
from synaptide.search.code.evidence import Evidence
from synaptide_schema.rows import Node
from synaptide_schema.symbols import symbol_props

_FILES = 5
_SYMBOLS = 4
_MOST_BEARERS = 20
_LARGER = 2


def copies_among(evidence: Evidence, functions: Slots) -> Floats:
    """Returns 1 for each of the first files of these functions in which most of them have a twin elsewhere."""
    copies, files = np.zeros(evidence.file_count, np.float32), evidence.files[functions]
    for code in list(dict.fromkeys(files.tolist()))[:_FILES]:
        tried = functions[files == code][:_SYMBOLS].tolist()
        copies[code] = 2 * sum(_has_a_twin(evidence, slot) for slot in tried) > len(tried) + 1
    return copies


def _has_a_twin(evidence: Evidence, slot: int) -> bool:
    """Tells whether a much smaller file of the product has a function of the same name and body."""
    bearers = evidence.index.lexicon.bearers(name_of(evidence.index.item(slot)))
    if not 1 < len(bearers) <= _MOST_BEARERS or not (body := _body_of(evidence, slot)):
        return False
    longest = evidence.file_lengths[evidence.files[slot]] / _LARGER
    others = (each for each in bearers if evidence.is_product[each])
    return any(
        evidence.file_lengths[evidence.files[each]] < longest and _body_of(evidence, each) == body for each in others
    )


def _body_of(evidence: Evidence, slot: int) -> str:
    item = evidence.index.item(slot)
    props = symbol_props(item) if isinstance(item, Node) else None
    return props.body if props else ""
