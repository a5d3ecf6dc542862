"""Makes the one short list that an agent gets as it stops. Nothing in it is asked about twice."""

from synaptide.briefs.conversations import Conversation, Turn
from synaptide.briefs.fact_lines import fact_lines
from synaptide.briefs.findings import Finding, as_told, of_broken_rules, of_undone_commits
from synaptide.briefs.turns import note_last_edits, resting_on
from synaptide.code.written_refs import qualified_name
from synaptide.core.view import View
from synaptide.facts.branches import other_branch
from synaptide.facts.marks import changed_or_stale
from synaptide.history.undoing import undone_commits
from synaptide.questions import wording
from synaptide.questions.companions import missed_companions
from synaptide.questions.dangling import dangling_names
from synaptide.questions.differences import differences_of
from synaptide.questions.marked_by import changed_in, likeliest_nearby
from synaptide.rules.breaches import broken_rules
from synaptide.search.excerpts import shortened
from synaptide.usage.namespaces import Owner
from synaptide_schema.advice import KEEPING, REVIEW, SETTLING
from synaptide_schema.api.agents import Told
from synaptide_schema.markdown import code_span, quoted
from synaptide_schema.rows import CONCEPT, Fact
from synaptide_schema.symbols import is_test

_FACT_CHARS = 400
_DIFFERENCE_CHARS = 800
_MOST_DIFFERENCES = 2
_MOST_USERS = 5
_ALMOST_ALWAYS = 0.9
_FEWEST_COMMITS = 8


def list_at_the_stop(
    view: View, source: str, conversation: Conversation, turn: Turn, owner: Owner, may_write: bool
) -> Told:
    """An agent that may not write is not asked to settle or to keep anything."""
    findings = []
    if turn.edited:
        note_last_edits(view, source, turn)
        findings += _about_the_change(view, source, conversation, turn, owner)
        findings += [_facts_to_settle(view, source, turn)] if may_write else []
    findings += [_rule_to_keep(view, source, conversation)] if may_write else []
    conversation.edited |= turn.edited
    return as_told(findings, REVIEW)


def _about_the_change(view: View, source: str, conversation: Conversation, turn: Turn, owner: Owner) -> list[Finding]:
    changes = list(turn.changes.values())
    breaches = [each for each in broken_rules(view, source, changes, conversation.edited) if "allowed" not in each]
    # An undone commit may well be meant, so one that was told after the edit is not told again.
    undone = [each for each in undone_commits(view, source, changes) if each["commit"] not in turn.undone]
    dangling = [
        f"- {code_span(name)} in {wording.code_spans(users[:_MOST_USERS])}\n"
        for name, users in dangling_names(view, source, changes)
    ]
    broken = of_broken_rules(breaches)
    new = [each for each in broken.rules if (each["id"], each["file"]) not in turn.breaches]
    return [
        broken._replace(kind=broken.kind if new else "", rules=new),
        of_undone_commits(undone),
        Finding("names left dangling", "You removed these, but they are still used", dangling),
        _companions(view, source, conversation, turn, owner),
    ]


def _companions(view: View, source: str, conversation: Conversation, turn: Turn, owner: Owner) -> Finding:
    items = []
    for each in missed_companions(view, source, turn.changes.keys(), owner):
        file, commits = each["file"], each["commits"] or 0
        is_almost_always = commits >= _FEWEST_COMMITS and each["together"] >= _ALMOST_ALWAYS * commits
        # A test changes with its code far more often than the code does with its test.
        is_needed = is_almost_always and not (is_test(each["of"]) and not is_test(file))
        if is_needed and file not in conversation.edited and ("companion", file) not in conversation.told_once:
            conversation.told_once.add(("companion", file))
            items.append(
                f"- {code_span(file)}, in {each['together']} of {commits} commits to {code_span(each['of'])}\n"
            )
    return Finding("companion files missed", "These almost always change too", items)


def _facts_to_settle(view: View, source: str, turn: Turn) -> Finding:
    """A fact that is left as it is was marked before the next turn, and so is never asked about twice."""
    new, edited_beneath = changed_or_stale(view, source) - turn.marked, changed_in(view, source, turn.edited)
    facts = [
        fact
        for fact in sorted(resting_on(view, source, turn.edited) if new else (), key=lambda fact: (-fact.at, fact.id))
        if fact.id in new and fact.kind != CONCEPT and not other_branch(view, fact.id)
        if fact in edited_beneath or any(each["file"] in turn.edited for each in differences_of(view, fact))
    ]
    nearby = likeliest_nearby(view, source, turn.changes.values(), but=turn.nearby | turn.marked)
    items = [_with_its_difference(view, fact) for fact in facts]
    for fact, node in nearby.items():
        cause = f"  It may rest on {code_span(qualified_name(view, node))}, which you edited. If not, leave it.\n"
        items.append(f"{fact_lines(view, fact, _FACT_CHARS)}\n{cause}")
    title = "Your edits changed code that these facts rest on"
    return Finding("facts to settle", title, items, [fact.id for fact in (*facts, *nearby)], f"\n{SETTLING}")


def _with_its_difference(view: View, fact: Fact) -> str:
    shown = ""
    for each in differences_of(view, fact)[:_MOST_DIFFERENCES]:
        if each["diff"]:
            diff = quoted(shortened(each["diff"], _DIFFERENCE_CHARS))
            shown += f"\n  {code_span(each['name'])} since the fact was written:\n{diff}"
        else:
            shown += f"\n  {code_span(each['name'])} has changed or gone.\n"
    return fact_lines(view, fact, _FACT_CHARS) + shown


def _rule_to_keep(view: View, source: str, conversation: Conversation) -> Finding:
    """An agent that has remembered something since the user spoke is not asked."""
    since, conversation.ruled_at = conversation.ruled_at, None
    is_due = since and not any(
        fact.at >= since and fact.project in (None, source) for fact in view.record.facts.values()
    )
    return Finding("corrections offered to keep", "The user seems to have stated a rule", [KEEPING] if is_due else [])
