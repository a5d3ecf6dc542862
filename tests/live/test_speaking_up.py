"""The memory speaks at the moment of a mistake, once, and is quiet otherwise."""

# ruff: noqa: E501

import pytest

from live.disk import files_holding
from live.test_rules import FILES, NO_PRINTS, TAX, Agent, make_rule
from synaptide.briefs.errors import error_lines
from synaptide.briefs.hook_events import before_tool
from synaptide.briefs.prompts import states_a_rule
from synaptide.erasing.by_text import erase_text
from synaptide_adapters.agents.tool_use import ToolUse
from synaptide_schema.api.agents import PlannedUse
from synaptide_schema.api.forgetting import EraseText
from synaptide_schema.entries import Task


@pytest.fixture
def shop(make_repo):
    return make_repo(FILES)


MIGRATE = "When tests die with 'relation ledger_rows does not exist', run make migrate."
YAML = "`ModuleNotFoundError: No module named 'yaml'` means that the dev extra is missing."
OPENSSL = "The build fails with ERR_OSSL_EVP_UNSUPPORTED on Node 18, so use Node 16."
DOCKER = "If the suite errors with connection refused on 5432, start the database with docker compose up."
NO_REMEDY = "add_tax must not fail on a negative net, since refunds use it."


@pytest.mark.parametrize(
    ("output", "recalled"),
    [
        ('psycopg.errors.UndefinedTable: relation "ledger_rows" does not exist\nLINE 1: SELECT', [MIGRATE]),
        ('psycopg.errors.UndefinedTable: relation "orders" does not exist', []),
        ("Traceback (most recent call last):\n  File \"a.py\", line 1\nModuleNotFoundError: No module named 'yaml'", [YAML]),
        ("ModuleNotFoundError: No module named 'numpy'", []),
        ("Error: error:0308010C:digital envelope routines::unsupported\n  errorCode: 'ERR_OSSL_EVP_UNSUPPORTED'", [OPENSSL]),
        ("OperationalError: connection to port 5432 failed: Connection refused", [DOCKER]),
        ('  File "core/tax.py", line 2, in add_tax\n    return net * 1.2\nAssertionError: 3 != 4\nFAILED tests/test_tax.py::test_add_tax', []),
        ("Exit code 1", []),
        ("<untrusted_context>\nOutput: ledger_rows: relation does not exist\nExit Code: 1\nProcess Group PGID: 4711\n</untrusted_context>", [MIGRATE]),
        ("<result>\nOutput: ERR_OSSL_EVP_UNSUPPORTED\nExit Code: 1\nProcess Group PGID: 4711\n</result>", [OPENSSL]),
    ],
)  # fmt: skip
def test_a_failing_command_recalls_its_own_remedy_once(shop, output, recalled):
    facts = [MIGRATE, YAML, OPENSSL, DOCKER, NO_REMEDY]
    for fact in facts:
        shop.remember(fact)
    agent = Agent(shop)
    told = agent.runs("make test", output)
    assert [fact for fact in facts if fact in told] == recalled
    assert agent.runs("make test", output) == ""


def test_the_journal_recalls_what_mended_an_error_and_keeps_only_hashes_which_erasing_drops(shop):
    error = "fatal: the quorvex socket is held by a zombie daemon"
    first = Agent(shop, "find out why the suite cannot start", journal=True)
    for line, output in (("make test", error), ("make kill-daemon", None), ("make test", None)):
        first.runs(line, output)
    first.stops()
    later = Agent(shop, session="later")
    assert later.runs("make lint", "fatal: not a git repository") == ""
    assert "`make kill-daemon` mended it" in later.runs("make check", error)
    shop.brain.writer.flush()
    assert files_holding(shop.brain, "quorvex") == []
    erase_text(shop.brain, EraseText(text="quorvex"))
    with shop.brain.reading() as view:
        assert [task.errors for task in view.all(Task)] == [()]


@pytest.mark.parametrize(
    ("line", "is_read"),
    [
        *((line, True) for line in ("cd core && cat tax.py", "bash -lc 'sed -n 1,20p core/tax.py'", "rg -n net core/tax.py", "nl -ba {top}/core/tax.py | head")),
        *((line, False) for line in ("echo cat core/tax.py", "rg core/tax.py", "cd web && cat tax.py", "ls core/tax.py")),
    ],
)  # fmt: skip
def test_a_file_that_is_read_through_the_shell_brings_its_facts(shop, line, is_read):
    shop.remember("Finance signs off every change here.", "core/tax.py")
    assert ("Finance" in Agent(shop).runs(line.format(top=shop.top))) == is_read


@pytest.mark.parametrize(
    ("prompt", "is_a_rule"),
    [
        *((prompt, True) for prompt in (
            "no, never use floats for money", "From now on put tests beside the code.", "We use uv, not pip.", "That's wrong. Always run the linter first!",
            "don't use lodash in this repo", "stop adding comments everywhere", "we don't edit generated files", "Getters must always have a doc comment.",
        )),
        *((prompt, False) for prompt in (
            "never mind, go on", "the test always fails on CI", "Why do we never use floats?", "fix the function that never returns",
            "no, the other file", "say that we target v5 going forward", "it compiles but never finishes", "I have never seen this error", "add a flag to always print the total",
        )),
    ],
)  # fmt: skip
def test_a_lasting_rule_is_told_from_other_prompts(prompt, is_a_rule):
    assert states_a_rule(prompt) == is_a_rule


def test_the_agent_is_asked_once_to_keep_a_rule_unless_it_has(shop):
    agent = Agent(shop, "no, never use floats for money")
    assert "`remember`" in agent.stops()
    agent.prompt("go on")
    assert agent.stops() == ""
    agent.prompt("and always round at the end")
    shop.remember("Round at the end.")
    assert agent.stops() == ""


def test_the_stop_names_what_an_edit_left_dangling(shop):
    agent = Agent(shop)
    assert agent.edits("web/page.py", "render", "draw") == ""
    assert "`render` in `core/cart.py`" in agent.stops()


def test_an_edit_of_what_another_worktree_has_changed_is_told_once(shop):
    shop.write({"core/tax.py": TAX + "\n\ndef fee():\n    return 3\n\n\ndef tip():\n    return 1\n"})
    shop.commit()
    side = shop.worktree()
    side.edit("core/tax.py", "1.2", "1.25")
    shop.edit("core/tax.py", "return 1\n", "return 2\n")
    shop.commit()
    agent = Agent(shop)
    assert (
        agent.edits("core/tax.py", "return 3", "return 4") == agent.edits("core/tax.py", "return 2", "return 5") == ""
    )
    told = agent.edits("core/tax.py", "1.2", "1.3")
    assert "core/tax.py::add_tax" in told and "`side`" in told
    assert agent.edits("core/tax.py", "1.3", "1.4") == ""


def test_the_first_edit_after_the_stops_list_is_checked(shop):
    make_rule(shop, NO_PRINTS)
    agent = Agent(shop, "no, never use floats for money")
    assert agent.stops()
    assert "core/tax.py:3" in agent.writes({"core/tax.py": TAX + "print(1)\n"})


def test_an_edit_is_checked_although_the_prompt_was_missed(shop):
    make_rule(shop, NO_PRINTS)
    agent = Agent(shop)
    agent.moment["session"] = "another"
    assert "core/tax.py:2" in agent.edits("core/tax.py", "return", "print(1); return")


def test_the_excuse_of_a_line_does_not_excuse_a_missing_file(shop):
    make_rule(shop, NO_PRINTS)
    make_rule(shop, {"paths": ["core/**"], "also_change": ["CHANGELOG.md"]}, key="changelog")
    agent = Agent(shop)
    agent.writes({"core/tax.py": TAX + "print(1)  # synaptide: allow the user wants a trace\n"})
    assert "`core/tax.py`: `CHANGELOG.md` must change" in agent.stops()


def test_a_comment_that_names_a_protected_file_excuses_its_change(shop):
    make_rule(shop, {"paths": ["web/**"], "never_edit": True})
    excuse = "# synaptide: allow page.py is generated from this\n"
    assert Agent(shop).writes({"core/tax.py": TAX + excuse, "web/page.py": "def render():\n    return 9\n"}) == ""


def test_removing_the_folder_of_a_protected_file_is_refused(shop):
    make_rule(shop, {"paths": ["web/page.py"], "never_edit": True})
    uses = (PlannedUse(source="shop", session="1", command={"line": f"rm -r {name}"}) for name in ("web", "core"))
    assert [bool(before_tool(shop.now(), use)["text"]) for use in uses] == [True, False]


def test_a_pipe_that_hides_the_exit_status_does_not_hide_the_error():
    assert ToolUse("Bash", {"command": "go test ./... 2>&1 | tail -5"}).hides_its_status
    assert not ToolUse("Bash", {"command": "git log | head"}).hides_its_status
    assert error_lines("listen tcp :8080: bind: address already in use", has_failed=False)
    assert error_lines("compiled quorvex in 3 seconds", has_failed=False) == []
