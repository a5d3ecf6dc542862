import textwrap
import uuid

import pytest

from scripted_model import ScriptedChat
from service import chain
from synaptide.workflows import registry, starting
from synaptide.workflows.run import Setup


@pytest.fixture(autouse=True)
def own_registry_and_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr("synaptide.workflows.runner._SECONDS_BEFORE_A_RETRY", 0)
    tables = registry.TOOLS, registry.STEPS, registry.CONDITIONS
    before = [dict(table) for table in tables]
    yield
    for table, entries in zip(tables, before, strict=True):
        table.clear()
        table.update(entries)


@pytest.fixture
def model():
    with ScriptedChat() as server:
        yield server
        server.shutdown()


class Flow:
    """Runs workflows in this process, for a project of their own in a real service."""

    def __init__(self, service, model, file):
        self.service, self.client, self.model, self.file = service, service.client, model, file
        self.source, self.said, self.answers = f"p{uuid.uuid4().hex[:8]}", [], []
        self.client.sync(self.source, chain("add_vat", "round_price"))

    def write(self, text):
        self.file.write_text(textwrap.dedent(text).lstrip("\n"))

    def run(self, text=None, name=None, yes=False, endpoint=None, model="scribe", inputs=None, **limits):
        if text:
            self.write(text)
        own = endpoint or self.model.url, None, model, yes, limits
        setup = Setup(self.client, self.source, None, *own, self.said.append, self._answer)
        return starting.run_workflow(name or str(self.file), setup, inputs or {}, False)

    def state(self, text=None, **options):
        return self.run(text, **options)["state"]

    def _answer(self, question, _):
        self.said.append(question)
        return self.answers.pop(0) if self.answers else None

    def facts(self, **filters):
        return self.client.facts(project=self.source, **filters)["facts"]


@pytest.fixture
def flow(shared_service, model, tmp_path):
    return Flow(shared_service, model, tmp_path / "flow.yaml")
