"""Search by words."""

from typing import TYPE_CHECKING

from synaptide.core.view import View, scope_of
from synaptide.retrieval.words import WordIndex
from synaptide_schema.api.facts import Similar
from synaptide_schema.api.finding import Filters, Found, Hit, Search
from synaptide_schema.rows import Fact, Item
from synaptide_schema.times import now

if TYPE_CHECKING:
    from synaptide.brain import Brain


def search(brain: "Brain", request: Search) -> Found:
    hits: dict[str, Hit] = {}
    with brain.reading() as view:
        for slot, score in view.index(WordIndex).match(request.query):
            if (item := view.items[slot]) and view.allows(item) and _passes(item, request):
                fields = {
                    name: getattr(item, name)
                    for name in ("id", "source", "gid", "kind", "label", "text", "file", "line")
                }
                hit = Hit(**fields, score=score, recalled=False, stale=view.is_stale(item), why={"words": score})  # type: ignore[typeddict-item]
                hits.setdefault(f"{item.source}/{item.file}" if request.group_by and item.file else item.id, hit)
                if len(hits) == request.limit:
                    break
    return Found(hits=list(hits.values()), confident=bool(hits))


def _passes(item: Item, filters: Filters) -> bool:
    if (filters.sources and scope_of(item) not in filters.sources) or (
        filters.kinds and item.kind not in filters.kinds
    ):
        return False
    if not isinstance(item, Fact):
        return filters.since is None and filters.until is None
    if (filters.since is not None and item.at < filters.since) or (
        filters.until is not None and item.at > filters.until
    ):
        return False
    if filters.as_of is not None:
        return item.holds_at(filters.as_of)
    return item.valid_until is None or (now() if filters.at is None else filters.at) < item.valid_until


def best_match(view: View, words: str, source: str | None, other_than: str) -> Item | None:
    """The best full-text match, in `source` if there is one there."""
    found = (view.items[slot] for slot, _ in view.index(WordIndex).match(words))
    items = [item for item in found if item and item.id != other_than and view.allows(item)]
    return next((item for item in items if item.source == source), items[0] if items else None)


def similar_facts(brain: "Brain", id: str) -> list[Similar]:
    """Live facts that share words with this one."""
    with brain.reading() as view:
        fact = view.record.facts.get(id)
    hits = search(brain, Search(query=fact.text[:1000], kinds=[fact.kind], limit=4))["hits"] if fact else []
    return [Similar(id=hit["id"], text=hit["text"]) for hit in hits if hit["id"] != id]
