import pytest

from synaptide.briefs import working_memory
from synaptide.briefs.briefing import brief
from synaptide.facts.forgetting import forget
from synaptide.index.search_index import SearchIndex
from synaptide_schema.api.agents import Work
from synaptide_schema.api.finding import Context
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.errors import NotFound
from synaptide_schema.times import DAY


def work(brain, **fields):
    return working_memory.work(brain, Work(episode="e", **fields))


def text(brain, profile):
    return brief(brain, Context(query="what next?", episode="e", profile=profile))[0]["text"]


def test_each_profile_carries_its_share_of_the_state(brain):
    work(
        brain, goal="Fix rounding", subtasks=["Read", "Test", "Ship"], findings=["It floors."], unknowns=["Since when?"]
    )
    state = work(brain, done=["read"], results=[f"Output {number}" for number in range(5)], hypotheses=["A cast."])
    assert [line["text"] for line in state["subtasks"]] == ["Test", "Ship"]
    words = ["Fix rounding", "Read", "Test", "Ship", "It floors", "A cast", "Since when", "Output 1", "Output 4"]
    assert [w for w in words if w in text(brain, "lightweight")] == ["Fix rounding", "Test", "Output 4"]
    assert [w for w in words if w not in text(brain, "agentic")] == ["Read", "Output 1", "Output 4"]
    assert "Fix rounding" not in text(brain, "chat")
    with pytest.raises(NotFound, match="whole text"):
        work(brain, done=["nothing"])


def test_a_goal_on_another_topic_starts_a_new_episode(make_brain):
    brain = make_brain(model="all-MiniLM-L6-v2")
    with brain.reading() as view:
        embeddings = view.index(SearchIndex).embeddings
    embeddings.wait(300)
    work(brain, goal="Speed up slow database queries", subtasks=["Add an index"])
    same = work(brain, goal="Make SQL lookups faster and improve performance")
    assert (same["episode"], len(same["subtasks"])) == ("e", 1)
    other = work(brain, goal="Redesign the logo on the landing page")
    assert (other["episode"], other["drifted"], other["subtasks"]) == ("e#2", True, [])


def test_results_are_stored_in_pieces_once_and_masked(brain):
    log = "".join(f"line {number} of the build log\n" for number in range(200)) + "postgres://me:hunter2secret@db/x"
    pieces = work(brain, results=[log])["results"]
    assert pieces > 3 and work(brain, results=[log, log])["results"] == pieces
    working_memory.work(brain, Work(episode="other", results=[log]))
    with brain.reading() as view:
        assert len(view.record.facts) == pieces and "hunter2" not in repr(view.record.facts)


def test_a_line_can_be_forgotten_and_only_findings_outlast_the_task(brain):
    state = work(brain, goal="Fix rounding", findings=["It floors.", "Private."])
    forget(brain, Forget(ref=state["findings"][1]["id"]))
    assert len(work(brain, findings=["Private."])["findings"]) == 1
    brain.write(
        "age", lambda draft: draft.put_all(f._replace(at=f.at - 15 * DAY) for f in draft.view.record.facts.values())
    )
    working_memory.drop_old_lines(brain)
    with brain.reading() as view:
        assert [fact.text for fact in view.record.facts.values()] == ["It floors."]
