"""Tool descriptions as a source, and the best few for a task."""

import orjson

from synaptide.code import sources
from synaptide.core.brain import Brain
from synaptide.search.search import search
from synaptide_adapters.sources import tools
from synaptide_schema.api.finding import Search
from synaptide_schema.api.knowledge import FindTools, FoundTool, FoundTools
from synaptide_schema.api.sources import Synced, SyncOptions
from synaptide_schema.errors import Invalid


def register_tools(brain: Brain, source: str, body: bytes, options: SyncOptions) -> Synced:
    sources.check_may_sync(brain, source)
    try:
        document = orjson.loads(body.decode("utf-8-sig"))
    except ValueError as error:
        raise Invalid(f"The tools are not valid JSON: {error}. `synaptide learn` also reads YAML.") from None
    return sources.sync(brain, tools.from_tools_document(document, source), options)


def find_tools(brain: Brain, request: FindTools) -> FoundTools:
    found = search(brain, Search(query=request.task, sources=request.sources, kinds=[tools.KIND], limit=request.limit))
    best = [
        FoundTool(id=hit["id"], source=hit["source"], name=hit["gid"], description=hit["text"], score=hit["score"])
        for hit in found["hits"]
    ]
    return FoundTools(tools=best, confident=found["confident"])
