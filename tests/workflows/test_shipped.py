"""`review` and `distil`, on live code."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from real_model import CHAT_MODEL
from scripted_model import Call, texts_in
from synaptide import SynaptideError
from synaptide.workflows.starting import undo_run

CODE = "def retries():\n    return 3\n\n\ndef timeout():\n    return 30\n\n\ndef port():\n    return 80\n"
VERDICTS = {
    "We retry 3 times.": ("supersede", "We retry 5 times."),
    "Nobody waits for ever.": ("confirm", ""),
    "It listens on 80.": ("retire", ""),
}


@pytest.fixture
def shop(flow):
    """Three facts whose code has changed or gone."""
    flow.source += "-live"
    flow.code = flow.service.root / flow.source / "app.py"
    flow.code.parent.mkdir()
    flow.code.write_text(CODE)
    flow.client.follow(flow.source, flow.code.parent)
    for text, link in zip(VERDICTS, ("retries", "timeout", "port"), strict=True):
        flow.client.remember(text, project=flow.source, links=[link], author="Ada")
    edit(flow, CODE.replace("return 3\n", "return 5\n").replace("30", "60").partition("def port")[0])
    return flow


def edit(flow, text):
    flow.code.write_text(text)
    flow.client.follow(flow.source, flow.code.parent)


def verdict(request):
    said = texts_in(request).partition("The fact:\n  > ")[2].partition("\n")[0]
    return json.dumps(dict(zip(("verdict", "text"), VERDICTS[said], strict=True), reason="The code says so."))


def holding(flow):
    return {fact["text"]: (fact["author"], fact["changed"] or fact["stale"]) for fact in flow.facts()}


def test_review_changes_nothing_until_approved_and_all_of_it_can_be_undone(shop, model):
    shop.client.run_key()  # The first run of any workflow stores this key.
    model.steps, before, revision = [verdict] * 3, holding(shop), shop.client.stats()["revision"]
    with pytest.raises(SynaptideError, match="waits for your answer"):
        shop.run(name="review")
    assert "+    return 5" in texts_in(model.requests) and shop.client.stats()["revision"] == revision
    outcome = shop.run(name="review", yes=True)
    assert (outcome["state"]["result"], len(model.requests)) == ("Proposals: 3 applied.", 3)
    assert holding(shop) == {"We retry 5 times.": ("scribe", False), "Nobody waits for ever.": ("scribe", False)}
    [retired] = shop.facts(history=True, words="listens")
    assert shop.client.show(retired["id"])["properties"]["retired"]["by"] == "scribe"
    assert undo_run(shop.client, outcome["run"]) == 3 and holding(shop) == before
    shop.client.retire(retired["id"])
    assert undo_run(shop.client, outcome["run"]) == 0 and "It listens on 80." not in holding(shop)


def test_a_proposal_that_is_declined_or_overtaken_by_an_edit_is_not_applied(shop, model):
    model.steps, before = [verdict] * 3, holding(shop)
    with pytest.raises(SynaptideError, match="waits for your answer"):
        shop.run(name="review")
    edit(shop, shop.code.read_text().replace("60", "None"))
    shop.answers = ["no", ""]
    assert shop.state(name="review")["result"] == "Proposals: 2 declined, 1 overtaken." and holding(shop) == before


def test_nonsense_changes_nothing_even_with_yes(shop, model):
    blank, odd = ({"verdict": each, "text": " ", "reason": ""} for each in ("supersede", "delete everything"))
    model.steps, revision = (
        ["Bananas.", "{}", json.dumps(blank), *[json.dumps(odd)] * 2],
        shop.client.stats()["revision"],
    )
    assert shop.state(name="review", yes=True)["result"] == "Proposals: none."
    assert shop.client.stats()["revision"] == revision


def test_distil_stores_the_lessons_that_are_approved_once(flow, model):
    said = [("prompt", "Make the invoice tests pass"), ("failure", "pytest tests"), ("command", "TZ=UTC pytest tests")]
    steps = [
        {"kind": kind, "text": text, "at": datetime.now(UTC).isoformat()} for kind, text in [*said, ("reply", "Ok.")]
    ]
    flow.service.post("journal/import", source=flow.source, session="one", steps=steps)
    model.steps = [json.dumps({"kind": "command", "lesson": "Run the tests with TZ=UTC."})] * 2
    for answer, stored in (("n", []), ("y", [("Run the tests with TZ=UTC.", "command", "scribe")])):
        flow.answers = [answer]
        flow.run(name="distil")
        assert [(fact["text"], fact["kind"], fact["author"]) for fact in flow.facts()] == stored
    assert "TZ=UTC pytest tests" in texts_in(model.requests[0])
    assert flow.state(name="distil")["result"] == "Proposals: none." and len(model.requests) == 2


def test_a_small_real_model_is_reached_and_changes_nothing_unasked(shop, real_model):
    real = {"endpoint": real_model, "model": CHAT_MODEL, "answer_tokens": 12}
    said = shop.run("takes_notes: false\ntools: []\nsteps: [{ask: The capital of France is, into: a}]", **real)
    # What so small a model says turns on the prompt's prefix, which is drawn by chance.
    assert 0 < len(said["state"]["a"].split()) <= real["answer_tokens"] < said["tokens"]
    revision = shop.client.stats()["revision"]
    outcome = shop.run(name="review", yes=True, inputs={"most": 1}, **real)
    assert outcome["state"]["result"] == "Proposals: none." and outcome["tokens"] > 0
    assert shop.client.stats()["revision"] == revision


def test_the_manuals_example_runs(flow, model, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "workflows.md").read_text(encoding="utf-8")
    for language in ("py", "yaml"):
        [text] = re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
        (tmp_path / f"licences.{language}").write_text(text)
    (tmp_path / "README.md").write_text("ISC")

    def from_the_file(request):
        return json.dumps({"found": True, "licence": request["messages"][-1]["content"]})

    model.steps = [Call("find_tool", {"task": "read a file"}), Call("read_file", {"path": "README.md"}), from_the_file]
    [command] = re.findall(r"^\$ synaptide (run licences.*)", page, re.MULTILINE)
    done = flow.service.run(*command.split(), "--endpoint", model.url, cwd=tmp_path)
    assert done.stdout == "It is under ISC.\n", done.stderr
