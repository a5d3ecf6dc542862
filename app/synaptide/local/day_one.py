"""Says what a repository already tells its agents, all of which is read along with its code."""

import re
from pathlib import Path

from synaptide.local.checkout import Checkout
from synaptide_adapters.agents.instructions import imports_of, read_inside
from synaptide_adapters.checkouts.listing import list_files
from synaptide_adapters.checkouts.rules import READ, Rules
from synaptide_adapters.extractors.decision_records import is_decision_record, status_out_of_force
from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.extractors.text_files import is_document

_RULES = re.compile(
    r"(?:^|/)(?:(?:CLAUDE|AGENTS|GEMINI)(?:\.\w+)?\.md|\.(?:cursor|windsurf|cline)rules(?:/.*)?|copilot-instructions\.md"
    r"|\.(?:claude|cursor|windsurf)/rules/.*|\.github/instructions/.*)$"
)
_NAMED = 5


def what_it_says(checkout: Checkout) -> tuple[str, list[str]]:
    """A sentence on what was found, and a warning for each rule or decision that could not be read."""
    assert checkout.workspace
    top, verdict = checkout.workspace.top, Rules({}).verdict
    listed = set(list_files(top).files)
    documents = sorted(p for p in listed if is_document(p) and verdict(p) == READ and Path(top, p).is_file())
    rules, decisions = [p for p in documents if _RULES.search(p)], list(filter(is_decision_record, documents))
    outlines = {path: read_file(path, Path(top, path).read_bytes(), asks_providers=False) for path in rules + decisions}
    warnings = [f"{path} was not read, as it is {each.left_out}." for path, each in outlines.items() if each.left_out]
    for path in rules:
        for taken in (each for each in imports_of(path, read_inside(top, path)) if is_document(each)):
            if taken not in listed:
                warnings.append(f"{path} takes in {taken}, which was not read: it is missing, ignored or elsewhere.")
    rules = [path for path in rules if outlines[path].symbols]
    ended = sum(bool(status_out_of_force(path, read_inside(top, path))) for path in decisions)
    found = [
        f"rules: {', '.join(rules[:_NAMED]) or 'none'}" + f" and {len(rules[_NAMED:])} more" * bool(rules[_NAMED:]),
        f"decision records: {len(decisions):,}" + f", of which not in force: {ended:,}" * bool(ended),
        f"other documents: {len(documents) - len(outlines):,}",
    ]
    return f"Took in what it already says ({'; '.join(found)}).", warnings
