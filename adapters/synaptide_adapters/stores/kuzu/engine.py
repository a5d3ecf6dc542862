"""Which engine is installed: Kùzu, or its fork Ladybug where Kùzu has no wheel. Neither opens the other's files."""

from functools import cache
from importlib.util import find_spec

KUZU, LADYBUG = "kuzu", "ladybug"


@cache
def engine_name() -> str:
    """The name of its module."""
    return KUZU if find_spec(KUZU) else LADYBUG
