"""Code in a spelling that no comment or formatter changes, for hashing."""

import re
from bisect import bisect_left

from synaptide_adapters.extractors.syntax import Span, outermost

_OPEN, _CLOSE = b"\x01", b"\x02"
"""Around each group, in place of parentheses and indentation."""
_QUOTE, _UNQUOTE = b"\x03", b"\x04"
_LITERAL = re.compile(rb"""([A-Za-z]{0,2})(\"\"\"|'''|["'])(.*)\2""", re.DOTALL)
_FIELD = re.compile(rb"\{\{|\}\}|\{[^{}]*\}")
_ESCAPE = re.compile(rb"\\(.)", re.DOTALL)
_UNESCAPED = {b"'": b"'", b'"': b'"', b"\n": b""}
_SPARE_COMMA = re.compile(rb",(?=[)\]}>\x02])")
_SPARE_ZEROS = re.compile(rb"^0(?=\.)|\.0*(?=e|$)|(?<=e)\+|(?<=\.\d)0+$")
_LAYOUT = b" \t\n\r\f;"
_PROTECTED = bytes.maketrans(b" \t\n;,", b"\x0e\x0f\x10\x11\x12")


class Tokens:
    def __init__(self, source: bytes, spans: dict[str, list[Span]], has_prefixes: bool) -> None:
        self._source = source
        # An edit is (twice its start, its end, its new text). A closing mark sorts just before its place.
        edits = [(2 * start, end, b"") for name in ("comment", "docstring", "layout") for start, end in spans[name]]
        dropped = set(spans["docstring"])
        edits += [
            (2 * start, end, _string(source[start:end], has_prefixes))
            for start, end in outermost(spans["string"])
            if (start, end) not in dropped
        ]
        edits += [(2 * start, end, _SPARE_ZEROS.sub(b"", source[start:end].lower())) for start, end in spans["number"]]
        for start, end in spans["parentheses"]:
            if source[start : start + 1] == b"(" and source[end - 1 : end] == b")":
                edits += (2 * start, start + 1, b""), (2 * end - 2, end, b"")
                if source[end - 2 : end - 1] in b", \n" and (inner := source[start : end - 1].rstrip()).endswith(b","):
                    edits.append((2 * (comma := start + len(inner) - 1), comma + 1, b""))
        for start, end in spans["group"]:
            edits += (2 * start, start, _OPEN), (2 * end - 1, end, _CLOSE)
        edits.sort()

        self._keys: list[int] = []
        self._ends: list[int] = []
        self._pieces: list[bytes] = []
        """For each edit, the text before it and then its own."""
        done = 0
        for key, end, text in edits:
            if key >= 2 * done or (key == 2 * done - 1 and text is _CLOSE):  # Else it lies in a string or a comment.
                self._keys.append(key)
                self._ends.append(end)
                self._pieces += source[done : (key + 1) // 2], text
                done = end

    def of(self, *spans: Span) -> bytes:
        text = b"".join(map(self._edited, spans)).translate(None, _LAYOUT).replace(_UNQUOTE + _QUOTE, b"")
        return _SPARE_COMMA.sub(b"", text).lstrip(_OPEN).rstrip(_CLOSE + b",")

    def _edited(self, span: Span) -> bytes:
        start, end = span
        first, last = bisect_left(self._keys, 2 * start), bisect_left(self._keys, 2 * end)
        if first == last:
            return self._source[start:end]
        head, tail = self._source[start : (self._keys[first] + 1) // 2], self._source[self._ends[last - 1] : end]
        return b"".join((head, *self._pieces[2 * first + 1 : 2 * last], tail))


def _string(written: bytes, has_prefixes: bool) -> bytes:
    if not (literal := _LITERAL.fullmatch(written)):
        return written.translate(_PROTECTED)
    prefix, text = literal[1].lower(), literal[3]
    if b"\\" in text:
        is_raw = has_prefixes and b"r" in prefix
        text = text.replace(b"\\", b"\\\\") if is_raw else _ESCAPE.sub(lambda m: _UNESCAPED.get(m[1], m[0]), text)
    if has_prefixes and b"f" in prefix:
        text = _FIELD.sub(_field, text)
    # No prefix is kept, so that a string which is split in two joins up again.
    return _QUOTE + (text.hex().encode() if b"b" in prefix else text.translate(_PROTECTED)) + _UNQUOTE


def _field(found: re.Match[bytes]) -> bytes:
    if found[0] in (b"{{", b"}}"):
        return found[0][:1]
    return b"\x05" + found[0].replace(b"'", b'"').replace(b" ", b"")
