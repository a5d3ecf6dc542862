"""The full-text index. It lives in memory, so no file keeps a forgotten word."""

import re

import tantivy

from synaptide.core.view import Commit, View
from synaptide_schema.record import Changeset

_PARTS = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*|\d+")


def terms(text: str) -> list[str]:
    return [part.casefold() for part in _PARTS.findall(text)]


class WordIndex:
    def __init__(self) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_integer_field("slot", indexed=True, fast=True)
        builder.add_text_field("words", tokenizer_name="whitespace", index_option="freq")
        self._schema = builder.build()
        self._index = tantivy.Index(self._schema)
        self._index.config_reader("manual")
        self._writer = self._index.writer(num_threads=1, heap_size=32_000_000)
        self._searcher = self._index.searcher()

    def prepare(self, view: View, changes: Changeset) -> Commit:
        old, new = ({**side.nodes, **side.facts} for side in (changes.old, changes.new))
        if not old and not new:
            return lambda: None
        for id in old:
            self._writer.delete_documents_by_term("slot", view.slots[id])
        for id, item in new.items():
            words = " ".join(terms(f"{item.label} {item.file} {item.text}"))
            self._writer.add_document(tantivy.Document(slot=view.slots[id], words=words))
        self._writer.commit()
        self._index.reload()
        searcher = self._index.searcher()
        return lambda: setattr(self, "_searcher", searcher)

    def match(self, text: str) -> list[tuple[int, float]]:
        """Slots with their BM25 scores, best first."""
        wanted = [
            (tantivy.Occur.Should, tantivy.Query.term_query(self._schema, "words", term, "freq"))
            for term in terms(text)
        ]
        hits = self._searcher.search(tantivy.Query.boolean_query(wanted), max(self._searcher.num_docs, 1)).hits
        slots = self._searcher.fast_field_values("slot", [address for _, address in hits])
        return [(int(slot or 0), score) for slot, (score, _) in zip(slots, hits, strict=True)]
