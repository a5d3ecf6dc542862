"""Tries a new rule on the code as it is today, so that a bad pattern shows at once."""

from synaptide.code.live.index import LiveIndex
from synaptide.core.brain import Brain
from synaptide.core.view import View
from synaptide.facts.remembering import remember
from synaptide.facts.rules import check_patterns, rule_from
from synaptide.rules.breaches import forbidden_lines
from synaptide_adapters.git.diffs import FileChange
from synaptide_adapters.text.patterns import globs
from synaptide_schema.api.facts import Remember, Remembered
from synaptide_schema.api.rules import RuleTrial, TriedRule, TryRule
from synaptide_schema.entries import Rule
from synaptide_schema.errors import NotFound

_EXAMPLES = 5


def remember_and_try(brain: Brain, request: Remember) -> Remembered:
    """Stores the fact. If it carries a rule, the reply also says how that fits the code."""
    reply = remember(brain, request)
    with brain.reading() as view:
        rule, fact = view.get(Rule, reply["id"]), view.record.facts.get(reply["id"])
        source = fact and (fact.project or request.source)
        if rule and source and view.index(LiveIndex).files(source):
            reply["rule"] = try_rule(view, source, rule)
            reply["warnings"] += _doubts(view, source, rule, reply["rule"])
    return reply


def try_unsaved(brain: Brain, request: TryRule) -> TriedRule:
    """Says how a rule would fit the code. It stores nothing."""
    brain.caller.require_source(request.source)
    rule = rule_from("", request.rule)
    with brain.reading() as view:
        check_patterns(view, rule)
        if not view.index(LiveIndex).files(request.source):
            raise NotFound(f"No files of {request.source!r} are read, so there is no code to try the rule on.")
        trial = try_rule(view, request.source, rule)
        return TriedRule(**trial, warnings=_doubts(view, request.source, rule, trial))


def try_rule(view: View, source: str, rule: Rule) -> RuleTrial:
    paths = sorted(filter(globs(rule.paths), view.index(LiveIndex).files(source)))
    as_new_files = [FileChange(None, path, set(), set(), [], {}, {}) for path in paths]
    places = [f"{path}:{line}" for path, line in forbidden_lines(view, source, rule, as_new_files)]
    return RuleTrial(files=len(paths), matches=len(places), examples=places[:_EXAMPLES])


def _doubts(view: View, source: str, rule: Rule, trial: RuleTrial) -> list[str]:
    paths, doubts = view.index(LiveIndex).files(source), []
    if not trial["files"]:
        doubts.append("The rule's paths match no file that git does not ignore. They are written as in a `.gitignore`.")
    if rule.never_edit and not rule.paths:
        doubts.append("The rule has no paths, so it forbids every edit.")
    if rule.never_run and rule.paths:
        doubts.append("A command is refused wherever it is run. The rule's paths do not limit that.")
    doubts += [f"No file matches {each!r} yet." for each in rule.also_change if not any(map(globs((each,)), paths))]
    return doubts
