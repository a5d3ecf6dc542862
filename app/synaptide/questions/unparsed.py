"""Finds the files that may hold callers which the graph lacks, because they were not parsed or only in part."""

import re
from collections.abc import Collection, Iterator

from synaptide.code.live.index import LiveIndex
from synaptide.code.text import own_lines
from synaptide.core.view import View
from synaptide_adapters.checkouts.manifest import NESTED_REPOSITORY, read_inside
from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.extractors.text_files import is_document
from synaptide_adapters.text.decoding import decoded
from synaptide_schema import limits
from synaptide_schema.entries import LiveFile, LiveSource
from synaptide_schema.rows import Node
from synaptide_schema.snapshot import some_of
from synaptide_schema.symbols import CODE, bare_name

_MOST_NAMES = 50
_MOST_BYTES_READ = 4 * 2**20
_NEVER_CALLERS = ("vendored", "may hold secrets")
_PROSE = re.compile(r"\.(?:txt|log|csv|tsv)$|(?:^|/)[A-Z_-]+$")
_SETTINGS = re.compile(r"\.(?:jsonc?|jsonl|ya?ml|toml|ini|cfg|xml|s?css)$|(?:^|/)\.[^/]*$")


def unparsed_mentions(view: View, live: LiveSource, nodes: Collection[Node]) -> Iterator[str]:
    """Yields a sentence for each kind of file that mentions these symbols, or may do so, but was not parsed whole."""
    symbols = [node for node in nodes if node.kind == CODE and node.file and not node.is_file][:_MOST_NAMES]
    names = {bare_name(node) for node in symbols}
    if not names:
        return
    own_paths = {node.file for node in symbols}
    families = {_family_of(path) for path in own_paths} - {None}
    # In a file of settings, a plain word such as `name` or `run` is hardly ever the symbol.
    distinctive = {name for name in names if not (name.isalpha() and name.islower())}

    unparsed, partly_parsed, left_out = set(), set(), []
    for path, file in view.index(LiveIndex).files(live.source).items():
        if (file.language and not file.has_errors) or path in own_paths:
            continue
        if file.left_out:
            if _may_hold_callers(file, families):
                left_out.append(path)
        elif file.language:
            if _stored_text_mentions(view, file, names):
                partly_parsed.add(path)
        elif not (is_document(path) or _PROSE.search(path)):
            sought = distinctive if _SETTINGS.search(path) else names
            if _stored_text_mentions(view, file, sought):
                unparsed.add(path)

    unsearched = set()
    for path, text in _texts_on_disk(live, left_out):
        if text is None:
            unsearched.add(path)
        elif _mentions(text, names):
            unparsed.add(path)

    subject = "The name" if len(names) == 1 else "One of these names"
    if unparsed:
        yield f"{subject} is also in {some_of(unparsed)}. Such files are not parsed, so their calls are not listed."
    if partly_parsed:
        yield f"{subject} is in {some_of(partly_parsed)}, which could be parsed only in part. Calls may be missing."
    if unsearched:
        yield f"No calls are known from {some_of(unsearched)}, which could not be read. `synaptide status` says why."


def _family_of(path: str) -> str | None:
    language = language_of(path)
    return language.family if language else None


def _may_hold_callers(file: LiveFile, families: Collection[str | None]) -> bool:
    if file.left_out == NESTED_REPOSITORY:
        return True
    return file.left_out not in _NEVER_CALLERS and _family_of(file.path) in families


def _stored_text_mentions(view: View, file: LiveFile, names: Collection[str]) -> bool:
    nodes = (node for node in view.in_file(file.path) if node.source == file.source)
    return any(_mentions(own_lines(view, node), names) for node in nodes)


def _mentions(text: str, names: Collection[str]) -> bool:
    return any(name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names)


def _texts_on_disk(live: LiveSource, paths: list[str]) -> Iterator[tuple[str, str | None]]:
    """Yields each path with its text. The text is None if the file is not at hand, or if there is too much to read."""
    bytes_left = _MOST_BYTES_READ
    for path in sorted(paths):
        data = read_inside(live.folder, path) if live.folder and bytes_left > 0 else None
        bytes_left -= len(data or b"")
        is_whole = data is not None and len(data) <= limits.SOURCE_FILE_BYTES
        yield path, decoded(data or b"") if is_whole else None
