"""Refuses an agent's command or edit before it happens, if a rule forbids it."""

import posixpath
from collections.abc import Iterable, Iterator

from synaptide.code.live.index import LiveIndex
from synaptide.core.view import View
from synaptide.facts.rules import rules_in
from synaptide.search.excerpts import shortened
from synaptide_adapters.agents.shell_lines import ShellCommand, commands_in
from synaptide_adapters.text.patterns import globs
from synaptide_schema.api.agents import BrokenRule, Command, PlannedUse, Told
from synaptide_schema.entries import Rule
from synaptide_schema.markdown import code_span, quoted

_TEXT_CHARS = 600
_MOST_RULES = 3


def refusal(view: View, use: PlannedUse) -> Told:
    """Returns the reason, or no text if the use is allowed."""
    rules = [(fact, rule) for fact, rule in rules_in(view, use.source) if rule.never_run or rule.never_edit]
    commands = shell_commands(use.command) if use.command and rules else []
    written = [
        *use.written,
        *(in_checkout(use.command, (p for c in commands for p in c.written())) if use.command else ()),
    ]
    if use.command:
        written += _files_under(view, use.source, in_checkout(use.command, _removed(commands)))
    reasons = {}
    for fact, rule in rules:
        deed = next(_forbidden_deeds(rule, commands, written), None)
        if deed:
            reasons[fact.id] = (
                f"The rule {code_span(fact.id)} forbids {deed}:\n{quoted(shortened(fact.text, _TEXT_CHARS))}"
            )
    if not reasons:
        return Told(text="", cited=[])
    text = "Synaptide refused this. " + "".join(list(reasons.values())[:_MOST_RULES])
    text += "Keep to the rule, and do not work around it. If it cannot be kept, ask the user.\n"
    refusing = [BrokenRule(id=id, file="") for id in reasons]
    return Told(text=text, cited=list(reasons), caught={"commands and edits refused": 1}, rules=refusing)


def _removed(commands: list[ShellCommand]) -> list[str]:
    return [path for command in commands if command.starts_with(["rm"]) for path in command.written()]


def _files_under(view: View, source: str, folders: list[str]) -> list[str]:
    starts = tuple(f"{folder}/" for folder in folders)
    return [path for path in view.index(LiveIndex).files(source) if path.startswith(starts)] if starts else []


def _forbidden_deeds(rule: Rule, commands: list[ShellCommand], written: list[str]) -> Iterator[str]:
    for forbidden in rule.never_run:
        words = forbidden.split()
        if words and any(command.starts_with(words) for command in commands):
            yield f"running {code_span(forbidden)}"
    if rule.never_edit:
        yield from (f"editing {code_span(path)}" for path in filter(globs(rule.paths), written))


def shell_commands(command: Command) -> list[ShellCommand]:
    return list(commands_in(command.line, posixpath.join(_top(command), command.folder)))


def in_checkout(command: Command, paths: Iterable[str]) -> list[str]:
    """Returns those of a command's paths that lie in the checkout, counted from its top."""
    start = f"{_top(command)}/"
    return list(dict.fromkeys(path.removeprefix(start) for path in paths if path.startswith(start) and "$" not in path))


def _top(command: Command) -> str:
    return command.top.replace("\\", "/").rstrip("/") or "/checkout"
