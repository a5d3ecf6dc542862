"""JSON with comments and trailing commas, as editors keep their settings. An edit leaves all else as it was written."""

import json
import re
from collections.abc import Iterator
from typing import Any

_STRING = r'("(?:\\.|[^"\\])*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")
_GAP = re.compile(r"[\s,:]*")
_GONE = object()


def loads(text: str) -> Any:
    return json.loads(_plain(text))


def is_plain(text: str) -> bool:
    return _plain(text) == text


def _plain(text: str) -> str:
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def patched(text: str, after: dict[str, Any]) -> str:
    for path, value in list(_changes(loads(text), after)):
        text = _with(text, path, value)
    return text


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """With spaces in place of each match that is no string, so that every place stays the same."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _changes(before: dict[str, Any], after: dict[str, Any]) -> Iterator[tuple[list[str], object]]:
    for key in before | after:
        if isinstance(before.get(key), dict) and isinstance(after.get(key), dict):
            yield from (([key, *path], value) for path, value in _changes(before[key], after[key]))
        elif before.get(key, _GONE) != after.get(key, _GONE):
            yield [key], after.get(key, _GONE)


def _members(plain: str, opening: int) -> Iterator[tuple[str, tuple[int, int, int]]]:
    """Each key of the object that opens there, with where it starts and where its value starts and ends."""
    decode, end = json.JSONDecoder().raw_decode, opening + 1
    while plain[start := _past_gap(plain, end)] != "}":
        key, end = decode(plain, start)
        end = decode(plain, value := _past_gap(plain, end))[1]
        yield key, (start, value, end)


def _past_gap(plain: str, place: int) -> int:
    return gap.end() if (gap := _GAP.match(plain, place)) else place


def _with(text: str, path: list[str], value: object) -> str:
    with_commas = _blanked(_COMMENT, text)
    plain, opening = _blanked(_TRAILING_COMMA, with_commas), with_commas.index("{")
    for key in path[:-1]:
        opening = dict(_members(plain, opening))[key][1]
    members, line = dict(_members(plain, opening)), "\n" + "  " * len(path)
    written = "" if value is _GONE else json.dumps(value, indent=2, ensure_ascii=False).replace("\n", line)
    if path[-1] not in members:
        member = f"{line}{json.dumps(path[-1])}: {written}{',' * bool(members)}"
        return text[: opening + 1] + member + text[opening + 1 :]
    start, value_start, end = members[path[-1]]
    if not written and plain[value_start] == "{" and with_commas[value_start:end] != text[value_start:end]:
        for key in dict(_members(plain, value_start)):  # The object stays, for the comments in it.
            text = _with(text, [*path, key], _GONE)
        return text
    if written:
        return text[:value_start] + written + text[end:]
    before = text[:start].rstrip(" \t")
    before = before.removesuffix("\n") if plain[: len(before)].endswith(("{\n", ",\n")) else before
    if (comma := with_commas.find(",", end, _past_gap(with_commas, end))) >= 0:
        return before + text[end:comma] + text[comma + 1 :]
    comma = with_commas.rfind(",", len(with_commas[:start].rstrip()) - 1, start)
    return (before[:comma] + before[comma + 1 :] if comma >= 0 else before) + text[end:]
