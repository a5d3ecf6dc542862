"""Turns the bytes of a source file into text. chardet alone decides on the encoding."""

import io

_MISLEADING = ("utf-7", "hz", "iso-2022-jp", "iso-2022-kr")
"""These are written in plain ASCII, so ordinary code such as `a+b-c` can look like them."""


def decoded(data: bytes) -> str | None:
    """Returns the text, with each line ending in a line feed. Returns None if the bytes are not text."""
    import chardet

    encoding = chardet.detect(
        data, max_bytes=len(data) + 1, compat_names=False, exclude_encodings=_MISLEADING, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        return None
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeError:
        return None
    return None if "\0" in text else text.removeprefix("\ufeff")
