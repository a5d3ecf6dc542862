"""Finds the cells of a Jupyter notebook. Its outputs, attachments and metadata are left behind."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from synaptide_adapters.extractors.languages import LANGUAGES, Language, language_of

_SOURCE_KEY = re.compile(r'"source"\s*:\s*')
_LIST_START = re.compile(r"\[?\s*")
_CELL_OF_OTHER_CODE = re.compile(r"\s*%%(?!(?:time|timeit|capture|prun)\b)")
_TIMED_LINE = re.compile(r"^(\s*)%time(?:it)? +(?=\w)")
_MAGIC_LINE = re.compile(r"^(\s*)(?:(?:[\w, ]+=\s*)?(?:%{1,2}[A-Za-z]|!(?!=)).*|\?{1,2}[\w.]+|[\w.]+\?{1,2})$")
_PYTHON = LANGUAGES["python"]


class Cells(NamedTuple):
    """Each line of a cell has the number that it has in the notebook's file, if Jupyter laid that out."""

    text: str
    """These are the lines of all cells."""
    code: str
    """These are the lines of the code cells, without IPython's magics."""
    language: Language | None


def read_cells(written: str) -> Cells | None:
    """Returns None if this is not a notebook of format 4."""
    try:
        notebook = json.loads(written)
        language = _kernel_language(notebook.get("metadata") or {})
        text: list[str] = []
        code: list[str] = []
        for first_line, cell in _with_first_lines(written, notebook["cells"]):
            lines = re.split(r"\r\n?|\n", "".join(cell["source"]))
            gap = [""] * (first_line - 1 - len(text))
            text += gap + lines
            code += gap + _code_in(lines, cell["cell_type"], language)
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return None
    return Cells(_joined(text), _joined(code), language)


def _kernel_language(metadata: dict[str, Any]) -> Language | None:
    about, kernel = metadata.get("language_info") or {}, metadata.get("kernelspec") or {}
    name = about.get("name") or kernel.get("language") or _PYTHON.name
    return LANGUAGES.get(name.lower()) or language_of(f"cell{about.get('file_extension', '')}")


def _with_first_lines(written: str, cells: list[dict[str, Any]]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields each cell that has a source, after the number of the file's line on which that begins."""
    decoder, keys = json.JSONDecoder(), _SOURCE_KEY.finditer(written)
    place, line = 0, 1
    for cell in cells:
        if not cell.get("source"):
            continue
        for key in keys:  # An output or the metadata may have a key of this name too.
            if decoder.raw_decode(written, key.end())[0] == cell["source"]:
                opening = _LIST_START.match(written, key.end())
                assert opening
                line += written.count("\n", place, opening.end())
                place = opening.end()
                break
        yield line, cell


def _code_in(lines: list[str], cell_type: str, language: Language | None) -> list[str]:
    if cell_type != "code" or _CELL_OF_OTHER_CODE.match(lines[0]):
        return [""] * len(lines)
    if language != _PYTHON:
        return lines
    return [_MAGIC_LINE.sub(r"\1pass", _TIMED_LINE.sub(r"\1", line)) for line in lines]


def _joined(lines: list[str]) -> str:
    # JSON can hold half of a surrogate pair, which no encoding can write.
    return "\n".join(lines).encode(errors="replace").decode() + "\n"
