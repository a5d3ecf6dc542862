"""Turns what a query has captured of imports, exports and packages into names with slashes between their parts."""

import re
from collections.abc import Iterator

from synaptide_adapters.extractors.languages import Language
from synaptide_adapters.extractors.outline import DEFAULT, EVERYTHING, ITSELF, Import
from synaptide_adapters.extractors.syntax import Match, Syntax

_QUOTES = "\"'`<>"
_UP_TO_A_VARIABLE = re.compile(r".*\$[^/]*/|^/")
"""A script often names a file after a variable that holds its folder."""
_MAJOR_VERSION = re.compile(r"[/.]v\d+$")


def read_package(code: bytes, syntax: Syntax, language: Language) -> str:
    """Returns the package that the file declares. Of several it is the first, but namespaces are all joined."""
    spans = syntax.spans["package"] if language.has_namespaces else syntax.spans["package"][:1]
    return "/".join(dict.fromkeys(_slashed(code[start:end].decode(), language) for start, end in spans))


def read_imports(code: bytes, syntax: Syntax, language: Language) -> Iterator[tuple[int, Import]]:
    """Yields each import with the place where it stands."""
    return _Imports(code, syntax, language).all()


class _Imports:
    def __init__(self, code: bytes, syntax: Syntax, language: Language) -> None:
        self._code, self._language = code, language
        self._matches = syntax.matches
        lists = (match for match in syntax.matches if "prefix" in match)
        self._prefixes = sorted((match["list"][0].byte_range, self._text(match, "prefix")) for match in lists)

    def all(self) -> Iterator[tuple[int, Import]]:
        for match in self._matches:
            if "module" in match:
                yield match["module"][0].start_byte, self._of_a_module(match)
            elif "path" in match:
                yield match["path"][0].start_byte, self._of_a_path(match)
            elif "inner_module" in match:
                yield 0, Import(ITSELF, "", self._text(match, "inner_module"))
            elif "exported" in match:
                name, alias = self._text(match, "exported"), self._text(match, "alias") or DEFAULT
                yield 0, Import("", name, alias)

    def _text(self, match: Match, capture: str) -> str:
        start, end = match[capture][0].byte_range if capture in match else (0, 0)
        if "from" in match and capture in ("path", "prefix"):
            start = match["from"][0].start_byte
        return "".join(self._code[start:end].decode().split())

    def _of_a_module(self, match: Match) -> Import:
        written = self._text(match, "module")
        if self._language.separator and written[:1] not in _QUOTES:
            module = _slashed(written, self._language)
        else:
            module = written.strip(_QUOTES)
        if "everything" in match:
            return Import(("./" if "relative" in match else "") + _UP_TO_A_VARIABLE.sub("", module), EVERYTHING)
        if "default" in match:
            return Import(module, DEFAULT, self._text(match, "default"))
        name = self._text(match, "imported").strip(_QUOTES)
        own_name = _MAJOR_VERSION.sub("", module).rpartition("/")[2] if "binds" in match else name
        return Import(module, name, self._text(match, "alias") or own_name)

    def _of_a_path(self, match: Match) -> Import:
        """The last part of a path is what it imports. It may stand in lists that each have a prefix."""
        place = match["path"][0].start_byte
        prefixes = [prefix for (start, end), prefix in self._prefixes if start <= place < end]
        parts = [_slashed(each, self._language) for each in (*prefixes, self._text(match, "path"))]
        path = "/".join(parts).removesuffix(f"/{ITSELF}")
        if "everything" in match:
            return Import(path, EVERYTHING)
        module, _, name = path.rpartition("/")
        if name == EVERYTHING:
            return Import(module, EVERYTHING)
        alias = self._text(match, "alias") or name
        return Import(module, name, alias) if module else Import(name, "", alias)


def _slashed(written: str, language: Language) -> str:
    """Leading dots make a name relative, with one dot for its own folder and another for each folder above."""
    name = written.lstrip(".")
    dots = len(written) - len(name)
    start = "./" + "../" * (dots - 1) if dots else ""
    return start + name.replace("`", "").replace(language.separator or "/", "/").strip("/")
