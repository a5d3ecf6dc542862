"""Takes the hits from a finished ranking, and says why each is one."""

import re
from collections.abc import Iterable, Iterator, Mapping

from synaptide.code.text import props_of
from synaptide.core.view import View
from synaptide.facts.marks import marks_of
from synaptide.index.catalogue import NONE
from synaptide.search.excerpts import best_lines
from synaptide.search.guesses import rests_on_a_guess
from synaptide.search.pipeline import DUPLICATES
from synaptide.search.ranking import Ranking
from synaptide.search.stages.learned import learned_share
from synaptide_schema.api.finding import Hit, Snippet, Why
from synaptide_schema.entries import SymbolText
from synaptide_schema.rows import Fact, Item, Link, Node
from synaptide_schema.times import iso

DIGITS = 3
SPARE = 40
"""How many more than the limit are looked at, to make up for duplicates."""
UNRELATED = 0.25
"""A hit with less similarity than this, and none of the query's words, would not have been found on its own."""
LONGEST_PATH = 4
PLACES = 3
_COMPARED_CHARS = 20_000
"""A longer fact is a duplicate only of the very same text."""
_FIRST_CAPITAL = re.compile(r"^[A-Z][a-z]+(?=\s)")
_FULL_STOP = re.compile(r"(?<=\w)\.$")


def take_hits(ranking: Ranking, limit: int) -> list[Hit]:
    if ranking.by_file:
        return [describe(ranking, slot) for slot in ranking.best_of_each_file(limit).tolist()]
    return first_distinct(ranking, ranking.best(limit + SPARE).tolist(), limit)


def first_distinct(ranking: Ranking, slots: Iterable[int], limit: int) -> list[Hit]:
    removes = ranking.is_on[DUPLICATES]
    hits: dict[object, Hit] = {}
    for slot in slots:
        item = ranking.index.item(slot)
        gist = _gist(ranking.view, item) if removes else slot
        if gist in hits:
            hits[gist].setdefault("duplicates", []).append(item.id)
        elif len(hits) < limit:
            hits[gist] = describe(ranking, slot)
        else:
            break
    return list(hits.values())


def _gist(view: View, item: Item) -> object:
    """The same for facts about the same things that differ only in spacing, "the", a first capital and a full stop.

    Anything looser would hide a contradiction, which often turns on one sign or letter: `=` or `!=`, `-d` or `-D`.
    """
    if not isinstance(item, Fact):
        return item.id
    is_long = len(item.text) > _COMPARED_CHARS
    text = "" if is_long else _FULL_STOP.sub("", _FIRST_CAPITAL.sub(lambda word: word[0].lower(), item.text.strip()))
    words = tuple(word for word in text.split() if word != "the")
    subjects = frozenset(link.end for link in view.at(Link, item.id) if link.start == item.id)
    return item.project, item.author, item.title, words or item.text, subjects, *marks_of(view, item).items()


def describe(ranking: Ranking, slot: int) -> Hit:
    view, item = ranking.view, ranking.index.item(slot)
    points = {stage: value for stage, part in ranking.parts.items() if (value := round(float(part[slot]), DIGITS))}
    path = [ranking.index.item(step).id for step in reversed(list(_path_back(ranking, slot)))]
    on_its_own = ranking.coverage[slot] > 0 or ranking.similarity[slot] >= UNRELATED
    hit = Hit(
        id=item.id,
        source=item.source,
        gid=item.gid,
        kind=item.kind,
        label=item.label,
        text=item.text,
        file=item.file,
        line=item.line,
        score=round(float(ranking.scores[slot]), DIGITS),
        learned=learned_share(points),
        recalled=len(path) > 1 and not on_its_own,
        **marks_of(view, item),  # type: ignore[typeddict-item]
        why=Why(points=points, path=path if len(path) > 1 else []),
    )
    if rests_on_a_guess(view, path):
        hit["why"]["resolved"] = False
    if isinstance(item, Fact):
        hit["at"] = iso(item.at)
        if about := places_of(view, item):
            hit["about"] = about
        if item.author:
            hit["author"] = item.author
    return hit


def add_snippets(ranking: Ranking, hits: Iterable[Hit]) -> None:
    for hit in hits:
        if hit["line"] and (lines := ranking.view.get(SymbolText, hit["id"])) and lines.text:
            skipped, text = best_lines(lines.text, ranking.query.weights)
            props = props_of(ranking.view, ranking.view.record.nodes[hit["id"]])
            blank = len(text) - len(text := text.lstrip("\n"))
            hit["snippet"] = Snippet(line=(props.start if props else hit["line"]) + skipped + blank, text=text)


def places_of(view: View, fact: Fact) -> list[str]:
    nodes = (view.record.nodes.get(link.end) for link in view.at(Link, fact.id))
    return sorted({_place(node) for node in nodes if node and view.allows(node)})[:PLACES]


def _place(node: Node) -> str:
    return f"{node.file}:{node.line}" if node.file and node.line and not node.is_file else node.file or node.id


def _path_back(ranking: Ranking, slot: int) -> Iterator[int]:
    """The slot, then whoever lent it most, and so on back through the earlier stages."""
    stages, seen = list(ranking.lenders), set[int]()
    while slot != NONE and slot not in seen and ranking.allowed[slot] and len(seen) < LONGEST_PATH:
        yield slot
        seen.add(slot)
        stage = max(stages, key=lambda name: float(ranking.parts[name][slot]), default=None)
        if stage is None or ranking.parts[stage][slot] <= 0:
            return
        lenders, stages = ranking.lenders[stage], stages[: stages.index(stage)]
        slot = lenders.get(slot, NONE) if isinstance(lenders, Mapping) else int(lenders[slot])
