"""Separates what is kept of a file from the code that is parsed in it. For most files the two are the same."""

from typing import NamedTuple

from synaptide_adapters.extractors.components import component_code
from synaptide_adapters.extractors.languages import Language, language_of
from synaptide_adapters.extractors.notebooks import read_cells


class Content(NamedTuple):
    text: str
    """This is what is stored, searched and shown."""
    code: str
    """This is what is parsed. Its lines have the same numbers as those of `text`."""
    language: Language | None


def content_of(path: str, written: str) -> Content | None:
    """Returns None for a notebook that is damaged, since its cells cannot be told from its outputs."""
    if path.lower().endswith(".ipynb"):
        cells = read_cells(written)
        return Content(*cells) if cells else None
    if path.lower().endswith((".vue", ".svelte")):
        language, code = component_code(path, written)
        return Content(written, code, language)
    return Content(written, written, language_of(path, written))
