"""Runs plans on a view alone. Plans do no I/O, so this is the real thing less the store."""

import json

from synaptide.code.snapshots.plan import plan_sync
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_adapters.sources import graph_json
from synaptide_schema.record import Record
from synaptide_schema.rows import Source


class Plans:
    def __init__(self):
        self.view = View(Record([Source("s", 0)]))
        self.record = self.view.record

    def run(self, plan):
        draft = Draft(self.view)
        reply = plan(draft)
        self.last = draft.changeset()
        self.view.prepare(self.last)()
        return reply

    def put(self, *rows):
        self.run(lambda draft: list(map(draft.put, rows)))

    def sync(self, graph):
        return self.run(lambda draft: plan_sync(draft, graph_json.parse(json.dumps(graph).encode(), "s")))
