"""Chooses the few places in the code that a prompt's brief names, if the search is sure of any."""

from synaptide.core.view import View
from synaptide.search.chance import FileChance, likeliest_files
from synaptide.search.confidence import is_confident
from synaptide.search.ranking import Ranking
from synaptide_adapters.extractors.outline import PIECE
from synaptide_schema.rows import Item, Node
from synaptide_schema.symbols import CODE, symbol_props

MOST_POINTERS = 3
MOST_BEARERS = 2
"""A name that more symbols bear is not pointed to."""
LEAST_CHANCE = 0.1
"""A file with less chance than this is not named."""
SURE = 0.5
"""Files are named only if the likeliest has this chance."""


def pointed_slots(ranking: Ranking) -> list[int]:
    """Returns the symbols that a short prompt names, and the best symbol of each file of which the search is sure."""
    named = named_slots(ranking)
    files = ranking.index.catalogue.files.codes
    sure = sure_files(likeliest_files(ranking)) if is_confident(ranking) else []
    others = [each.slot for each in sure if files[each.slot] not in files[named]]
    return [*named, *others][:MOST_POINTERS]


def sure_files(files: list[FileChance]) -> list[FileChance]:
    """Returns the first few of these files, or none if even the first is not likely enough."""
    if not files or files[0].chance < SURE:
        return []
    return [each for each in files[:MOST_POINTERS] if each.chance >= LEAST_CHANCE]


def named_slots(ranking: Ranking) -> list[int]:
    """Returns the symbols that a short prompt spells out as code, the best first.

    A report names much in passing, so there a name alone is no reason for a pointer.
    """
    if ranking.report.is_long:
        return []
    slots = []
    for plain, spelling in ranking.report.names.items():
        found = [slot for slot in ranking.index.lexicon.bearers(plain) if ranking.found[slot]]
        bearers = [slot for slot in found if _is_called(ranking.index.item(slot), spelling)]
        if len(bearers) <= MOST_BEARERS:
            slots += bearers
    return sorted(slots, key=lambda slot: (-ranking.scores[slot], slot))


def _is_called(item: Item, name: str) -> bool:
    return item.kind == CODE and bool(item.file) and item.label.strip(".()") == name


def pointer_to(view: View, node: Node) -> str:
    """Returns `path::name` for a symbol that is alone in bearing it, and `path:line` for any other place in a file."""
    if node.is_file or not node.line:
        return node.file
    props = symbol_props(node)
    if props and props.type != PIECE and node.kind == CODE:
        is_alone = sum(other.label == node.label for other in view.in_file(node.file)) == 1
        if is_alone or "." in props.qualified:
            return f"{node.file}::{props.qualified}"
    return f"{node.file}:{node.line}"
