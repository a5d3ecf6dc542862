"""What ranking needs to know of a symbol besides its words, as one row of numbers that is made when first asked for."""

import math
import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from synaptide.index.roles import module_of
from synaptide.index.terms import analyse, terms
from synaptide_adapters.extractors.outline import CALLABLE, CLASS, FILE
from synaptide_schema.rows import Item, Node
from synaptide_schema.symbols import name_in, symbol_props

_NAME_TERMS = 6
SHAPE = np.dtype(
    [
        *((flag, np.bool_) for flag in ("is_known", "is_function", "is_class", "is_file", "is_namesake_of_file")),
        *((measure, np.float32) for measure in ("length", "comment", "action")),
        *((marks, np.uint32, _NAME_TERMS) for marks in ("name", "owner")),
    ]
)
"""`action` is 0 for what only declares or documents, and 1 for a function with a body of some size."""
Shapes = NDArray[np.void]

_LONG_SYMBOL = 200
_LONG_COMMENT = 400
_CHARS_A_LINE = 50
_LINES_OF_A_BODY = 8


def term_marks(words: Iterable[str]) -> list[int]:
    """Returns a number for each term. None of them is 0, which fills the unused places of a row."""
    return [zlib.crc32(word.encode(errors="replace")) or 1 for word in words]


def shape_of(item: Item) -> tuple[object, ...]:
    props = symbol_props(item) if isinstance(item, Node) else None
    if props:
        is_function, is_class, is_file = props.type in CALLABLE, props.type == CLASS, props.type == FILE
        lines, owner = props.end - props.start + 1, props.qualified.rpartition(".")[0].rpartition(".")[2]
    else:  # A snapshot tells little of its nodes.
        is_function, is_class, is_file = item.label.endswith(")"), False, isinstance(item, Node) and item.is_file
        lines, owner = _LINES_OF_A_BODY, ""
    name = name_in(item.label)
    is_namesake = not is_file and analyse(name).plain == analyse(module_of(item.file)[-1].replace("-", "_")).plain
    length = math.log1p(min(lines, _LONG_SYMBOL)) / math.log1p(_LONG_SYMBOL) * is_function
    comment = math.log1p(len(item.text)) / math.log1p(_LONG_COMMENT)
    action = min(max(lines - len(item.text) / _CHARS_A_LINE, 0) / _LINES_OF_A_BODY, 1) * is_function
    marks = _marks_of("" if is_file else name), _marks_of(owner)
    return True, is_function, is_class, is_file, is_namesake, length, comment, action, *marks


def _marks_of(name: str) -> list[int]:
    parts = terms(name)[:-1] if analyse(name).is_compound else terms(name)
    return [*term_marks(parts), *[0] * _NAME_TERMS][:_NAME_TERMS]
