"""The kinds of node and the relations that have a meaning here. Another tool may write them in any letter case."""

import sys

from synaptide_schema.rows import CONCEPT, DOCSTRING, DOCUMENTS
from synaptide_schema.symbols import CODE, DOCUMENT, OWNS

_KINDS = frozenset((CODE, DOCUMENT, CONCEPT, DOCSTRING, *"paper image node file hyperedge note adr tag tool".split()))
_RELATIONS = frozenset(
    (
        *OWNS,
        DOCUMENTS,
        *"calls indirect_call uses references inherits extends implements defines".split(),
        *"imports imports_from re_exports member related tagged".split(),
    )
)


def kind_of(written: str) -> str:
    """Returns a known kind in our spelling, and any other as it was written."""
    return _spelled(written, _KINDS)


def relation_of(written: str) -> str:
    """Returns a known relation in our spelling, and any other as it was written."""
    return _spelled(written, _RELATIONS)


def _spelled(written: str, known: frozenset[str]) -> str:
    folded = written.strip().lower()
    return sys.intern(folded if folded in known else written)
