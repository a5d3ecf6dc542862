"""Reads the text of an import statement."""

import re
from collections.abc import Callable, Iterator

from synaptide_adapters.extractors.outline import EVERYTHING, Import

_QUOTED = re.compile(r"""["'`<]([^"'`<>\n]+)["'`>]""")
_LISTED = re.compile(r"([\w$.*]+)(?:\s*(?:\bas\b|:)\s*([\w$]+))?")
_PYTHON_FROM = re.compile(r"from\s*(\.*)\s*([\w.]*?)\s*\bimport\b(.*)", re.DOTALL)
_SCRIPT_WORDS = re.compile(r"\b(?:import|export|type|from)\b(?!\s*[,}])")
_PATH_WORDS = re.compile(r"^(?:import|use)\s+(?:(?:static|function|const)\s+)?")
_PATH_PART = re.compile(r"\bas\s+\w+|[\w*]+|[{},]")


def _python(text: str) -> Iterator[Import]:
    if statement := _PYTHON_FROM.match(text):
        dots, module, names = statement.groups()
        start = "" if not dots else "./" + "../" * (len(dots) - 1)
        for name, alias in _LISTED.findall(names):
            yield Import(start + module.replace(".", "/"), name, "" if name == EVERYTHING else alias or name)
        return
    for module, alias in _LISTED.findall(text.removeprefix("import")):
        top, dot, _ = module.partition(".")
        yield Import(module.replace(".", "/"), "", alias or ("" if dot else top))
        if dot and not alias:
            yield Import(top, "", top)


def _ecmascript(text: str) -> Iterator[Import]:
    if not (quoted := _QUOTED.search(text)):
        return
    module, clause = quoted[1], _SCRIPT_WORDS.sub("", text[: quoted.start()].partition("=")[0])
    outside, _, inside = clause.partition("{")
    member = text[quoted.end() :].partition(".")[2].strip()
    yield Import(module)
    for name, alias in _LISTED.findall(inside):
        yield Import(module, name, alias or name)
    for name, alias in _LISTED.findall(outside):
        if name != EVERYTHING:
            yield Import(module, member or "default", name)
        else:
            yield Import(module, "", alias) if alias else Import(module, EVERYTHING)


def _go(text: str) -> Iterator[Import]:
    if quoted := _QUOTED.search(text):
        alias = text[: quoted.start()].strip() or re.sub(r"[/.]v\d+$", "", quoted[1]).rpartition("/")[2]
        yield Import(quoted[1], EVERYTHING) if alias == "." else Import(quoted[1], "", alias)


def _include(text: str) -> Iterator[Import]:
    path = quoted[1] if (quoted := _QUOTED.search(text)) else text.strip()
    if text.startswith("require_relative"):
        yield Import(f"./{path}", EVERYTHING)
    elif re.fullmatch(r"[\w./+-]+", path := re.sub(r".*\$[^/]*/", "", path).lstrip("/")):
        yield Import(path, EVERYTHING)


def _paths(text: str) -> Iterator[Import]:
    """`a.b.C`, `a.b.*` and trees such as `a::{b, c as d}`."""
    if text.startswith("package"):
        return
    if text.startswith(("require", "include")):
        yield from _include(text)
        return
    prefixes: list[list[str]] = [[]]
    parts: list[str] = []
    alias = ""
    for part in [*_PATH_PART.findall(_PATH_WORDS.sub("", text)), ","]:
        if part == "{":
            prefixes.append(prefixes[-1] + parts)
            parts = []
        elif part in ",}":
            if parts and (path := [name for name in prefixes[-1] + parts if name not in ("self", "crate", "super")]):
                yield Import("/".join(path[:-1]), path[-1], "" if path[-1] == EVERYTHING else alias or path[-1])
            parts, alias = [], ""
            if part == "}" and len(prefixes) > 1:
                prefixes.pop()
        elif len(words := part.split()) > 1:
            alias = words[1]
        else:
            parts.append(part)


def _namespace(text: str) -> Iterator[Import]:
    if names := re.findall(r"[\w.]+", text):
        yield Import(names[-1].replace(".", "/"))


READERS: dict[str, Callable[[str], Iterator[Import]]] = {
    "python": _python,
    "ecmascript": _ecmascript,
    "go": _go,
    "include": _include,
    "paths": _paths,
    "namespace": _namespace,
}
