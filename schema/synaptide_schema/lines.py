"""Lines of code as a commit is tied to them, without what formatters change."""

import zlib
from collections.abc import Iterable

MARK_CHARS = 6
COMPLETE = "ffffff"
"""This follows a commit's marks in a symbol if no other line that it wrote can be there."""
_LAYOUT = b" \t\r\n\"'(),;\\"


def squeezed(text: str) -> str:
    """Bytes are translated several times as fast as text is."""
    return text.encode("utf-8", "surrogatepass").translate(None, _LAYOUT).decode("utf-8", "surrogatepass")


def line_mark(line: str) -> str:
    """A short hash, by which a line is known again within its symbol."""
    return f"{zlib.crc32(squeezed(line).encode(errors='replace')):08x}"[:MARK_CHARS]


def marks_in(joined: str) -> Iterable[str]:
    return (joined[start : start + MARK_CHARS] for start in range(0, len(joined), MARK_CHARS))
