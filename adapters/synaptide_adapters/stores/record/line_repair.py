"""Repairs a line of the file of rows in which one byte has changed. Its CRC-32 tells which byte, and how.

The difference between the stored and the actual checksum depends only on the change and on its distance from the end.
So the checksum is run backwards, until that difference is one that a single byte causes.
"""

import zlib

import orjson

_CHECKSUM_CHARS = 8
_LONGEST_FOR_ANY_BYTE = 2**16
_LONGEST_FOR_ONE_BIT = 2**21
"""Up to these lengths, worse damage passes for one changed byte under once in 250, and then mostly breaks the JSON."""
_EFFECTS = [zlib.crc32(bytes([change])) ^ zlib.crc32(b"\0") for change in range(256)]
"""This is what each change of a line's last byte does to its checksum. No two have the same top byte."""
_CHANGE_BY_TOP_BYTE = {effect >> 24: change for change, effect in enumerate(_EFFECTS)}


def repaired(line: bytes) -> bytes | None:
    """Returns the JSON that the line had when it was written, or None if more than one byte has changed."""
    written, text = line[: _CHECKSUM_CHARS + 1], line[_CHECKSUM_CHARS + 1 : -1]
    actual = b"%08x " % zlib.crc32(text)
    if not text or len(text) > _LONGEST_FOR_ONE_BIT:
        return None
    if sum(ours != theirs for ours, theirs in zip(written, actual, strict=True)) == 1:
        return text  # The checksum itself was hit.
    try:
        difference = int.from_bytes(bytes.fromhex(written.decode())) ^ zlib.crc32(text)
    except ValueError:
        return None

    candidates = []
    for place in reversed(range(len(text))):
        change = _CHANGE_BY_TOP_BYTE[difference >> 24]
        if _EFFECTS[change] == difference and (len(text) <= _LONGEST_FOR_ANY_BYTE or change.bit_count() == 1):
            candidates.append(text[:place] + bytes([text[place] ^ change]) + text[place + 1 :])
            if len(candidates) > 1:
                return None
        difference = (difference ^ _EFFECTS[change]) << 8 | change
    return candidates[0] if candidates and _is_json(candidates[0]) else None


def _is_json(text: bytes) -> bool:
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError:
        return False
    return True
