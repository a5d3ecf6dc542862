"""Stores the rule that a fact carries, and tells which rules bind."""

from typing import cast

from synaptide.code.evidence.places import PlaceIndex
from synaptide.code.live.index import LiveIndex
from synaptide.core.draft import Draft
from synaptide.core.gate import safe_text
from synaptide.core.view import View
from synaptide_adapters.text.patterns import globs, regular_expression
from synaptide_schema.api.rules import RuleInfo, RuleSpec
from synaptide_schema.entries import Rule
from synaptide_schema.errors import Invalid, NotAllowed
from synaptide_schema.rows import Fact
from synaptide_schema.times import now

Binding = tuple[Fact, Rule]


def set_rule(draft: Draft, fact: Fact, spec: RuleSpec | None) -> None:
    """Raises `Invalid` for a pattern that cannot be used."""
    if spec is None:
        draft.discard(Rule, fact.id)
        return
    rule = rule_from(fact.id, spec)
    check_patterns(draft.view, rule)
    draft.put(with_files_noted(draft.view, fact, rule))


def check_patterns(view: View, rule: Rule) -> None:
    for pattern in (*rule.paths, *rule.never_write, *rule.never_import, *rule.never_run, *rule.also_change):
        if not pattern.strip():
            raise Invalid("A pattern of the rule is blank.")
        if safe_text(view, pattern) != pattern:
            raise Invalid("A pattern of the rule holds a secret or an erased string. Match its form, not its value.")
    for pattern in rule.never_write:
        if regular_expression(pattern)(""):
            raise Invalid(f"{pattern!r} matches an empty line, and so nearly any line. Make it match some text.")
    for patterns in (rule.paths, *((each,) for each in (*rule.never_import, *rule.also_change))):
        globs(patterns)


def rule_from(id: str, spec: RuleSpec) -> Rule:
    lists = {name: tuple(value) for name, value in spec if isinstance(value, list)}
    return Rule((id,), never_edit=spec.never_edit)._replace(**lists)  # type: ignore[arg-type]


def with_files_noted(view: View, fact: Fact, rule: Rule) -> Rule:
    return rule._replace(had_files=bool(rule.paths) and _has_files(view, fact, rule))


def describe_rule(rule: Rule) -> RuleInfo:
    fields = ((name, getattr(rule, name)) for name in RuleSpec.model_fields)
    return cast(RuleInfo, {name: value is True or list(value) for name, value in fields if value})


def rules_in(view: View, source: str | None) -> list[Binding]:
    """Returns the rules that bind in this source, or with None in any, the oldest first.

    One that was made on a branch binds on all branches.
    """
    clock = now()
    every = ((view.record.facts[rule.identity], rule) for rule in view.all(Rule))
    own = [each for each in every if (source is None or each[0].project in (None, source)) and view.allows(each[0])]
    return sorted((each for each in own if view.is_current(each[0], clock)), key=lambda each: (each[0].at, each[0].id))


def has_lost_its_paths(view: View, fact: Fact) -> bool:
    rule = view.get(Rule, fact.id)
    is_live = bool(fact.project and view.index(LiveIndex).files(fact.project))
    return bool(rule and rule.had_files and is_live and not _has_files(view, fact, rule))


def _has_files(view: View, fact: Fact, rule: Rule) -> bool:
    def work_out() -> bool:
        return any(map(globs(rule.paths), view.index(LiveIndex).files(fact.project or "")))

    return view.index(PlaceIndex).until_the_next_change((fact.project, rule.paths), work_out)


def check_no_rule_ends(draft: Draft) -> None:
    """Refuses a draft in which a fact that carries a rule stops holding, or gets another rule."""
    clock = now()
    for rule in draft.view.all(Rule):
        before, after = draft.view.record.facts[rule.identity], draft.get(Fact, rule.identity)
        has_ended = not after or (after != before and not after.is_current(now()))
        if (has_ended or draft.get(Rule, rule.identity) != rule) and draft.view.is_current(before, clock):
            raise NotAllowed(
                f"{before.id} is a rule, and only the user can end one. Tell them why it should go. They can run "
                f"`synaptide retire {before.id}`."
            )
