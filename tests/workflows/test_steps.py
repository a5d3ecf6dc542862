"""Every construct of a workflow that needs no model."""

import threading

import pytest

from synaptide import Invalid, SynaptideError
from synaptide.workflows import condition, step
from synaptide.workflows.checking import read_workflow


@pytest.fixture(autouse=True)
def counting():
    @step
    def log(run, what):
        run.state.setdefault("log", []).append(what)
        return len(run.state["log"])

    @condition
    def is_even(run, number):
        return number % 2 == 0


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("steps:\n  - set: {a: 1}\n  - call: lgo\n", "line 3: no step is registered as `lgo`. Did you mean `log`"),
        ("steps:\n  - call: log\n", "line 2: `log` takes the run and what `with` gives, but here: missing"),
        ("steps:\n  - ask: Why?\n    retires: 2\n", "line 3: there is no key `retires`. Did you mean `retries`"),
        ("steps:\n  - ask: Why?\n    limit: 2\n", "line 2: `limit` does not go with `ask`"),
        ("steps:\n  - loop: [set: {a: 1}]\n", "line 2: a loop needs a `limit`"),
        ("steps:\n  - go_to: in\n  - {limit: 1, loop: [{id: in, set: {a: 1}}]}\n", "line 2: no step in reach"),
        ("steps:\n  - {id: a, set: {a: 1}}\n  - {id: a, set: {a: 1}}\n", "line 3: another step has the id"),
        ("steps:\n  - set: {a: 1}\n    if:\n      not: {check: odd}\n", "line 2: no condition is registered"),
        ("steps:\n  - set: {a: 1}\n    if: a > 1\n", "line 3: under `if`, write keys"),
        ("tools: [symbol]\nsteps:\n  - ask: Why?\n    tools: [retire]\n", "line 4: `retire` is not among the tools"),
        ("tools: []\nsteps: [start: a]\nagents:\n  a: {tools: [symbol], steps: [ask: x]}", "line 4: `symbol` is not"),
        ("steps:\n  - start: nobody\n  - wait: {agent: else}\n", "line 3: no step starts an agent as `else`"),
        ("steps:\n  - set: {a: !!python/object/apply:os.getcwd []}\n", "line 2: a workflow has no tags"),
        ("steps:\n  - ask: {question}\n", 'line 2: put a placeholder in quotes, as in "{question}"'),
        ("steps: [ask: a]\nsteps: [ask: b]\n", "line 2: a key comes twice"),
        ("steps: &a [{limit: 1, loop: *a}]\n", "line 1: this is nested too deeply, or repeated by an alias"),
        ("steps:\n\t- ask: a\n", "line 2: found character"),
        ("", "line 1: a workflow is a mapping"),
    ],
)
def test_a_fault_is_told_with_its_line(text, fault):
    with pytest.raises(Invalid) as refusal:
        read_workflow(text, "flow.yaml")
    assert f"flow.yaml, {fault}" in str(refusal.value)


def test_nothing_runs_while_a_later_line_has_a_fault(flow):
    with pytest.raises(Invalid):
        flow.run("steps: [{wait: {person: Ready}}, {call: nothing}]")
    assert flow.said == []


def test_loops_conditions_and_jumps(flow):
    state = flow.state("""
        state: {names: [ada, bob, eve], answer: no, odd: "{names}"}
        steps:
          - limit: 9
            as: turn
            until: {state: count, above: 2}
            loop:
              - {call: log, with: {what: "{turn}"}, into: count}
          - {limit: 2, loop: [{call: log, with: {what: twice}}]}
          - over: names
            limit: 9
            loop:
              - {if: {state: item, equals: eve}, go_to: out}
              - {call: log, with: {what: "Hi {item}, of {names.0}"}}
          - {call: log, with: {what: jumped over}}
          - id: out
            if:
              and:
                - {state: answer, equals: "no"}
                - not: {check: is_even, with: {number: "{count}"}}
                - or: [{state: absent}, {state: names, contains: bob}]
            call: log
            with: {what: "said {odd}"}
          - {if: {or: [{state: count, below: 3}, {state: absent.part}]}, call: log, with: {what: never}}
          - {if: {state: absent}, limit: 1, loop: [{call: log, with: {what: never}}]}
    """)
    assert state["log"] == [1, 2, 3, "twice", "twice", "Hi ada, of ada", "Hi bob, of ada", "said {names}"]


def test_a_run_stops_at_its_limit_of_steps_and_goes_on_with_a_larger_one(flow):
    text = "steps: [{id: again, call: log, with: {what: x}, into: n}, {if: {state: n, below: 5}, go_to: again}]"
    with pytest.raises(SynaptideError, match="had its 6 steps"):
        flow.run(text, steps=6)
    assert flow.run(steps=10)["steps"] == 10 and len([line for line in flow.said if "call again" in line]) == 5


def test_a_step_inserts_others_which_are_checked(flow):
    @step
    def plan(run, then):
        run.insert({"call": "log", "with": {"what": "first"}}, then)

    text = "tools: []\nsteps: [{call: plan, with: {then: %s}}, {call: log, with: {what: last}}]"
    assert flow.state(text % "{call: log, with: {what: second}}")["log"] == ["first", "second", "last"]
    with pytest.raises(Invalid, match="`retire` is not among the tools"):
        flow.run(text % "{ask: Why, tools: [retire]}")


def test_a_failed_try_leaves_nothing_and_a_slow_one_is_given_up(flow):
    tries, never = [], threading.Event()

    @step
    def flaky(run):
        tries.append(run.state.setdefault("log", []).append("try"))
        if len(tries) == 2:
            never.wait(60)
        return 1 / (len(tries) - 1)

    assert flow.state("steps: [{call: flaky, retries: 2, timeout: 1, into: r}]") == {"log": ["try"], "r": 0.5}
    assert "ZeroDivisionError" in flow.said[1] and "did not end within 1 s" in flow.said[2]
    never.set()


def test_waits_for_a_time_a_condition_and_a_person_who_may_come_later(flow):
    looks = []

    @condition
    def has_landed(run):
        looks.append(1)
        return len(looks) > 1

    text = """
        steps:
          - wait: {seconds: 0.01}
          - wait: {until: {check: has_landed}}
          - {wait: {person: "Which branch?"}, into: branch}
          - {wait: {until: {state: branch, equals: main}}, timeout: 0.2}
    """
    with pytest.raises(SynaptideError, match="waits for your answer"):
        flow.run(text)
    flow.answers = ["next\n"]
    with pytest.raises(SynaptideError, match=r"did not end within 0\.2 s"):
        flow.run()
    assert flow.state(text.replace("equals: main", "equals: next")) == {"branch": "next"} and len(looks) == 2


def test_an_edit_is_taken_up_between_steps_unless_it_has_a_fault(flow):
    @step
    def edit(run, old, new):
        flow.file.write_text(flow.file.read_text().replace(f"what: {old}", new))

    state = flow.state("""
        steps:
          - {call: edit, with: {old: one, new: "what: two"}}
          - {call: log, with: {what: one}}
          - {call: edit, with: {old: three, new: "typo: four"}}
          - {call: log, with: {what: three}}
    """)
    assert state["log"] == ["two", "three"]
    assert any(line.startswith("The edit is not taken up") and "line 5" in line for line in flow.said)


def test_sub_agents_run_side_by_side_each_with_its_own_state(flow):
    both = threading.Barrier(2, timeout=60)

    @step
    def meet(run):
        both.wait()

    state = flow.state("""
        state: {secret: 1, names: [a, b]}
        steps:
          - {over: names, limit: 2, loop: [{start: helper, as: "{item}", with: {who: "{item}"}}]}
          - {wait: {agent: a}, into: first}
          - {wait: {agent: b}, into: second}
        agents:
          helper:
            steps: [{call: meet}, {call: log, with: {what: "{who}"}}]
    """)
    assert (state["first"], state["second"]) == ({"who": "a", "log": ["a"]}, {"who": "b", "log": ["b"]})
    assert "log" not in state


def test_a_sub_agents_failure_is_the_runs_and_it_goes_on_where_it_stood(flow):
    text = """
        steps: [start: helper]
        agents: {helper: {steps: [{call: log, with: {what: once}}, {wait: {person: Go on}}]}}
    """
    with pytest.raises(SynaptideError, match=r"At wait .* of helper"):
        flow.run(text)
    flow.answers = ["yes"]
    flow.run()
    assert sum("call log" in line for line in flow.said) == 1


def test_a_run_goes_on_once_its_failing_step_is_taken_out_and_takes_new_state(flow):
    with pytest.raises(SynaptideError, match="no `absent`"):
        flow.run('state: {a: 1}\nsteps: [{call: log, with: {what: once}}, {set: {x: "{absent}"}}, {set: {y: 1}}]')
    state = flow.state("state: {a: 2, b: 3}\nsteps: [{call: log, with: {what: once}}, {set: {y: 1}}]")
    assert state == {"a": 1, "b": 3, "log": ["once"], "y": 1}


def test_an_unfinished_run_keeps_no_readable_text_and_is_void_after_an_erasure(flow, tmp_path):
    text = """
        state: {customer: thornwaldsen}
        steps:
          - wait: {person: "Bill {customer}?"}
        """
    for _ in range(2):
        with pytest.raises(SynaptideError, match="waits for your answer"):
            flow.run(text)
    assert any("Going on" in line for line in flow.said)
    [saved] = (tmp_path / "state").rglob("unfinished-*.json")
    assert "thornwaldsen" not in saved.read_text()
    flow.client.erase_text("thornwaldsen")
    flow.answers.append("y")
    flow.run()
    assert any("Something was erased" in line for line in flow.said)
