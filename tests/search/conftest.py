import json

import pytest

from synaptide.briefs.selecting import context
from synaptide.code.sources import sync_upload
from synaptide.facts.remembering import remember
from synaptide.index.search_index import SearchIndex
from synaptide.search.search import search
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.finding import Context, Search
from synaptide_schema.api.sources import SyncOptions


class Memory:
    """A brain in this process, whose reads wait for the vectors."""

    def __init__(self, brain):
        self.brain = brain

    def sync(self, source, nodes, links=(), **options):
        graph = json.dumps({"nodes": nodes, "links": links}).encode()
        return sync_upload(self.brain, source, graph, SyncOptions(**options))

    def remember(self, text, **fields):
        return remember(self.brain, Remember(text=text, **fields))["id"]

    def similar(self, text, **fields):
        self.settle()
        return [fact["id"] for fact in remember(self.brain, Remember(text=text, **fields))["similar"]]

    def settle(self):
        with self.brain.reading() as view:
            embeddings = view.index(SearchIndex).embeddings
        assert embeddings.wait(300)
        return embeddings

    def search(self, query, **options):
        self.settle()
        return search(self.brain, Search(query=query, **options))

    def hits(self, query, **options):
        return {hit["id"]: hit for hit in self.search(query, **options)["hits"]}

    def ids(self, query, **options):
        return list(self.hits(query, **options))

    def brief(self, query, notes=(), **options):
        self.settle()
        return context(self.brain, Context(query=query, **options), notes)


@pytest.fixture
def make_memory(make_brain):
    return lambda **settings: Memory(make_brain(**{"model": "all-MiniLM-L6-v2", **settings}))


@pytest.fixture
def memory(make_memory):
    return make_memory()


@pytest.fixture
def wordy(make_memory):
    """Without a model."""
    return make_memory(model="none")
