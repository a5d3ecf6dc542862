"""Finds the rules that a change breaks. Only what the change adds counts."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property

from synaptide.core.view import View
from synaptide.facts.rules import rules_in
from synaptide.rules.imports import Lead, leads_of, may_enter
from synaptide.rules.new_code import NewCode, OldBreaches
from synaptide_adapters.git.diffs import FileChange
from synaptide_adapters.text.patterns import globs, regular_expression
from synaptide_schema.api.rules import Broken
from synaptide_schema.entries import Rule
from synaptide_schema.markdown import code_span
from synaptide_schema.rows import Fact

_OWN_FOLDER = ".synaptide/"
"""The bundle quotes every rule's patterns, and so would break them."""
_Line = tuple[str, int | None]


def broken_rules(
    view: View, source: str, changes: Sequence[FileChange], also_changed: Collection[str] | None = ()
) -> list[Broken]:
    """Returns the breaches, those that a comment excuses last.

    `also_changed` has the paths that the same work changed earlier. It is None while the work is still going on, and
    then no companion file is missed.
    """
    files = [NewCode(view, source, change) for change in changes]
    finder = _Finder(view, source, [file for file in files if not file.path.startswith(_OWN_FOLDER)])
    found: dict[tuple[str, str, int | None], Broken] = {}
    rules = rules_in(view, source) if files else []
    by_lines = [breach for fact, rule in rules for breach in finder.breaches_by_lines(fact, rule)]
    spent = {(breach["file"], breach["line"]) for breach in by_lines}
    by_files = [breach for fact, rule in rules for breach in finder.breaches_by_files(fact, rule, also_changed, spent)]
    for breach in (*by_lines, *by_files):
        found.setdefault((breach["id"], breach["file"], breach["line"]), breach)
    return sorted(found.values(), key=lambda breach: "allowed" in breach)


def forbidden_lines(view: View, source: str, rule: Rule, changes: Sequence[FileChange]) -> list[tuple[str, int]]:
    """Returns the path and the number of each added line that the rule's `never_write` or `never_import` forbids."""
    files = [NewCode(view, source, change) for change in changes if not (change.after or "").startswith(_OWN_FOLDER)]
    finder = _Finder(view, source, files)
    found = [each for pattern in rule.never_write for each in _written(files, pattern)]
    for forbidden in rule.never_import:
        found += finder.imported([file for file in files if may_enter(view, source, file.path, forbidden)], forbidden)
    return sorted({(file.path, line) for file, line in found})


class _Finder:
    def __init__(self, view: View, source: str, files: list[NewCode]) -> None:
        self._view, self._source, self._files = view, source, files
        self._leads = cache(self._find_leads)

    def breaches_by_lines(self, fact: Fact, rule: Rule) -> Iterator[Broken]:
        is_within = globs(rule.paths)
        arriving = [file for file in self._files if is_within(file.path)]
        if not arriving:
            return
        for pattern in rule.never_write:
            for file, line in _written(arriving, pattern):
                yield _of_a_line(fact, file, line, f"it matches {code_span(pattern)}")
        for forbidden in rule.never_import:
            for file, line in self.imported(arriving, forbidden):
                yield _of_a_line(fact, file, line, f"it imports or uses something from {code_span(forbidden)}")

    def breaches_by_files(
        self, fact: Fact, rule: Rule, also_changed: Collection[str] | None, spent: Collection[_Line]
    ) -> Iterator[Broken]:
        """`spent` has the lines that break a rule themselves. A comment on one of those excuses only that line."""
        if not (rule.never_edit or rule.also_change):
            return
        files = [file for file in self._files if any(map(globs(rule.paths), _paths_of(file)))]
        for file in files if rule.never_edit else ():
            breach = _breach(fact, file, min(file.lines, default=None), "this file must not be edited")
            yield self._excused(breach, [file], spent)
        if files and also_changed is not None:
            changed = {*also_changed, *(path for file in self._files for path in _paths_of(file))}
            for companion in rule.also_change:
                if not any(map(globs((companion,)), changed)):
                    breach = _breach(fact, files[0], None, f"{code_span(companion)} must change with it")
                    yield self._excused(breach, files, spent)

    def _excused(self, breach: Broken, files: list[NewCode], spent: Collection[_Line]) -> Broken:
        """A comment on a new line of these files excuses the breach, and so does one elsewhere that names the file."""
        name = breach["file"].rpartition("/")[2]
        for file, line, reason in self._excuses:
            if (file.path, line) not in spent and (file in files or name in reason):
                return breach | {"allowed": reason}
        return breach

    @cached_property
    def _excuses(self) -> list[tuple[NewCode, int, str]]:
        return [(file, line, reason) for file in self._files for line in file.lines if (reason := file.excuse_at(line))]

    def _find_leads(self, file: NewCode) -> list[Lead]:
        lines = {line for line in file.lines if file.is_in_the_brain(line)}
        return leads_of(self._view, self._source, file, lines) if lines else []

    def imported(self, files: list[NewCode], forbidden: str) -> list[tuple[NewCode, int]]:
        """What is within the forbidden files may use the rest of them."""
        outside = [file for file in files if not globs((forbidden,))(file.path)]
        leads = [(file, lead) for file in outside for lead in self._leads(file) if lead.enters(forbidden)]
        names = {lead.name for _, lead in leads}
        suspects = list(dict.fromkeys((file, lead.line) for file, lead in leads))
        return (
            OldBreaches(outside, lambda line: any(name in line for name in names)).new_among(suspects) if leads else []
        )


def _written(files: list[NewCode], pattern: str) -> list[tuple[NewCode, int]]:
    matches = regular_expression(pattern)
    # A comment may hide a match that ends with `$`, so the quick look at all the lines cannot be trusted for one.
    is_anchored = pattern.endswith("$")
    suspects = [
        (file, number)
        for file in files
        if is_anchored or matches(file.joined)
        for number, line in file.lines.items()
        if (is_anchored or matches(line)) and matches(file.code_at(number))
    ]
    return OldBreaches(files, matches).new_among(suspects) if suspects else []


def _paths_of(file: NewCode) -> list[str]:
    return [path for path in (file.change.before, file.change.after) if path]


def _breach(fact: Fact, file: NewCode, line: int | None, how: str) -> Broken:
    return Broken(id=fact.id, text=fact.text, file=file.path, line=line, how=how)


def _of_a_line(fact: Fact, file: NewCode, line: int, how: str) -> Broken:
    breach = _breach(fact, file, line, how)
    reason = file.excuse_at(line)
    if reason:
        breach["allowed"] = reason
    return breach
