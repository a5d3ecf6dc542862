"""Cuts a long text into overlapping pieces that fit a model's window."""

import re

# Ordinary prose has about four characters to a token, code three, and Chinese or Japanese one.
CHARS_A_TOKEN = 3.5
WIDE_CHARS_A_TOKEN = 1
MOSTLY_WIDE = 2
"""Bytes of UTF-8 to a character."""
OVERLAP = 1 / 6
_SPACE = re.compile(r"\s")


def pieces(text: str, window: int) -> list[str]:
    is_wide = len(text.encode(errors="replace")) > MOSTLY_WIDE * len(text)
    size = int(window * (WIDE_CHARS_A_TOKEN if is_wide else CHARS_A_TOKEN))
    overlap = int(size * OVERLAP)
    found, start = [], 0
    while start + size < len(text):
        found.append(text[start : start + size])
        start += size - overlap
        if space := _SPACE.search(text, start, start + overlap // 2):
            start = space.end()
    return [*found, text[start:]]
