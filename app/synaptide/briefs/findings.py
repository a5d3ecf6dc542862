"""A finding is something that an agent is told unasked. Several are joined into one answer of a hook."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from synaptide.rules.wording import EXCUSING, broken_lines, undone_lines
from synaptide_schema.api.agents import BrokenRule, Told
from synaptide_schema.api.rules import Broken, Undone

_MOST_ITEMS = 5


class Finding(NamedTuple):
    kind: str
    """`synaptide status` counts findings under this name."""
    title: str
    items: Sequence[str]
    cited: Sequence[str] = ()
    advice: str = ""
    rules: Sequence[BrokenRule] = ()


def of_broken_rules(breaches: Sequence[Broken]) -> Finding:
    ids = list(dict.fromkeys(breach["id"] for breach in breaches))
    places = dict.fromkeys((breach["id"], breach["file"]) for breach in breaches)
    rules = [BrokenRule(id=id, file=file) for id, file in places]
    advice = f"Mend that. {EXCUSING}"
    return Finding("rules broken", "Your edits break these rules", broken_lines(breaches), ids, advice, rules)


def of_undone_commits(commits: Sequence[Undone]) -> Finding:
    advice = "If that is not what the task needs, change it. If it is, tell the user.\n"
    return Finding("commits undone", "Your edits undo earlier work", undone_lines(commits), advice=advice)


def as_told(findings: Iterable[Finding], heading: str) -> Told:
    """Returns no text if none of the findings has an item."""
    found = [finding for finding in findings if finding.items]
    text = ""
    for finding in found:
        more = len(finding.items) - _MOST_ITEMS
        text += f"\n## {finding.title}\n{''.join(finding.items[:_MOST_ITEMS])}"
        text += f"The tool `check` lists {more:,} more.\n" if more > 0 else ""
        text += finding.advice
    told = Told(text=text and heading + text, cited=[id for finding in found for id in finding.cited[:_MOST_ITEMS]])
    caught = {finding.kind: len(finding.items) for finding in found if finding.kind}
    if caught:
        told["caught"] = caught
    rules = [rule for finding in found for rule in finding.rules]
    if rules:
        told["rules"] = rules
    return told
