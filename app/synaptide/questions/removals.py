"""Finds the definitions that a change took out of a file, by parsing the text that the file had before."""

import dataclasses
import re
from typing import NamedTuple

from synaptide.code.calls.declarations import Module, declarations_of
from synaptide.code.live.index import LiveIndex
from synaptide.code.text import text_of
from synaptide.core.view import View
from synaptide_adapters.extractors.code_files import read_code
from synaptide_adapters.extractors.contents import content_of
from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.extractors.languages import LANGUAGES, Language, language_of
from synaptide_adapters.extractors.outline import FILE, FileOutline, Symbol
from synaptide_adapters.git.diffs import FileChange

REMOVED_ID = "removed"
"""This is the id of every removed definition that is put back into its file's declarations."""
_PRESENT_ID = "present"
_OVERRIDE_MARK = re.compile(r"^[ \t]*(?:@?\w+ +)*@?[Oo]verride\b", re.MULTILINE)


class Removal(NamedTuple):
    """A removal holds the definitions that one file has lost."""

    path: str
    language: str
    symbols: list[Symbol]
    declarations: str
    """These are the file's declarations now, with its mentions of the removed names. A deleted file has none."""
    restored: str
    """These are the same declarations with the removed definitions put back."""


def removal_in(view: View, source: str, change: FileChange) -> Removal | None:
    """Returns what the change removed. It returns None if the file's earlier text cannot be had or parsed."""
    path = change.after or change.before or ""
    text = _present_text(view, source, change)
    if text is None or not language_of(path, text):
        return None
    earlier_text = _with_change_undone(text, change)
    if earlier_text is None:
        return None
    earlier = read_file(path, earlier_text.encode(), is_wanted=True, asks_providers=False)
    if not earlier.language:
        return None
    language = LANGUAGES[earlier.language]
    file = view.index(LiveIndex).files(source).get(change.after or "")
    kept = Module(file).by_qualified if file else {}
    gone = [each for each in earlier.symbols[1:] if each.line in change.old_lines and each.qualified not in kept]
    gone = [each for each in gone if not _is_defined_another_way(each, language, change)]
    if not gone:
        return Removal(path, language.name, [], "", "")

    content = content_of(path, text) if change.after else None
    if content and content.language:
        present = read_code(content.language, content.code, wanted_names={each.name for each in gone})
    else:
        present = FileOutline([Symbol(FILE, "", "", 1, 1, 1)], language=language.name, package=earlier.package)
    gone = [each for each in gone if all(each.qualified != imported.alias for imported in present.imports)]
    declarations = declarations_of(present, [_PRESENT_ID] * len(present.symbols)) if change.after else ""
    return Removal(path, language.name, gone, declarations, _restored(present, earlier, gone))


def is_override(symbol: Symbol) -> bool:
    """Tells whether a method's own code shows that a base class has it too."""
    call_of_the_base = rf"\b(?:super(?:\(\))?\.|base\.|parent::){re.escape(symbol.name)}\(|^\s*super\b(?![.(])"
    return bool(_OVERRIDE_MARK.search(symbol.text) or re.search(call_of_the_base, symbol.text, re.MULTILINE))


def _present_text(view: View, source: str, change: FileChange) -> str | None:
    """Returns the text of the changed file, or None if the source does not hold it as the change leaves it."""
    files = view.index(LiveIndex).files(source)
    if not change.after:
        return None if change.before in files else ""
    if change.after not in files or not files[change.after].language:
        return None
    nodes = (node for node in view.in_file(change.after) if node.is_file and node.source == source)
    return next((text_of(view, node) for node in nodes), None)


def _with_change_undone(text: str, change: FileChange) -> str | None:
    """Applies the diff in reverse. It returns None if the text lacks a line that the diff adds."""
    lines = dict(enumerate(text.split("\n"), 1))
    for number, added in change.new_lines.items():
        line = lines.pop(number, "")
        if line.strip() != added.strip() and "[masked:" not in line:
            return None
    kept = iter(lines.values())
    last = max(len(lines) + len(change.old_lines), 1)
    earlier = [change.old_lines[n] if n in change.old_lines else next(kept, "") for n in range(1, last + 1)]
    return "\n".join(earlier)


def _is_defined_another_way(symbol: Symbol, language: Language, change: FileChange) -> bool:
    """Tells whether the name lives on as something that is no symbol: a default constructor, a field or an alias."""
    if symbol.name in language.constructors:
        return True
    name = re.escape(symbol.name) + r"(?![\w?!])"
    forms = [rf"\s*(?:attr_\w+ .*:|(?:alias|alias_method|define_method)[ (]+:?){name}"]
    if language.calls_variables and symbol.qualified != symbol.name:
        forms.append(rf"\s*(?:\w+ +)*(?:self\.|this\.)?{name} *(?::|=(?!=))")
    return any(re.match(form, line) for form in forms for line in change.new_lines.values() if symbol.name in line)


def _restored(present: FileOutline, earlier: FileOutline, gone: list[Symbol]) -> str:
    """Returns the declarations of the present outline, with the symbols that have gone added at its end."""
    symbols = list(present.symbols)
    places = {symbol.qualified: place for place, symbol in enumerate(symbols)}
    for symbol in gone:
        parent = places.get(earlier.symbols[symbol.parent].qualified, 0)
        places[symbol.qualified] = len(symbols)
        symbols.append(dataclasses.replace(symbol, parent=parent, references={}))
    ids = [_PRESENT_ID] * len(present.symbols) + [REMOVED_ID] * len(gone)
    return declarations_of(dataclasses.replace(present, symbols=symbols), ids)
