"""Reads JSON as agents really write it. Hooks import this, so it keeps to the standard library."""

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def loads(written: bytes | str) -> "Any":
    """Parses JSON that may begin with byte-order marks, or hold broken characters. Each of those becomes U+FFFD.

    JavaScript cuts text by UTF-16 units, so an agent that shortens a text can leave half of an emoji in it.
    """
    text = written.decode(errors="replace") if isinstance(written, bytes) else written
    value = json.loads(text.lstrip("\ufeff"))
    if "\\ud" not in text and "\\uD" not in text:  # Only such an escape can be half of a character.
        return value
    units = json.dumps(value, ensure_ascii=False).encode("utf-16-le", "surrogatepass")
    return json.loads(units.decode("utf-16-le", "replace"))
