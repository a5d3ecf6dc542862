"""Finds the class that a written type names."""

import re
from functools import lru_cache

LIST = "list"
"""Stands for any array or map, whose methods are the language's own."""
_DOTTED = re.compile(r"[$@]?[^\W\d]\w*(?:(?:\.|::)\w+)*")
_LIFETIME = re.compile(r"'\w+\b(?!['.\[])")


@lru_cache(maxsize=4096)
def named_type(written: str, wrappers: tuple[str, ...]) -> str:
    """Returns `Client` for `Optional["Client"]`, `*Client` or `Client<T>`, and nothing for a union of several."""
    head = _LIFETIME.sub("", written.replace("\\", ".")).lstrip(": &")
    if "Union[" in head or head.startswith(("(", "{")):
        return ""
    if head.startswith(("[", "map[")) or head.endswith("[]"):
        return LIST
    options = []
    for option in head.split("|"):
        names = (name.replace("::", ".") for name in _DOTTED.findall(option))
        options += [name for name in names if name.rpartition(".")[2] not in wrappers][:1]
    return options[0] if len(options) == 1 else ""
