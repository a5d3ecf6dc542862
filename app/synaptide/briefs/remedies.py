"""Finds what is known to mend a command's error: in the facts, and in what worked after the same error before."""

import re
from functools import lru_cache

from synaptide.briefs.errors import ErrorLine, distinctive_in, error_marks, words_of
from synaptide.briefs.fact_lines import fact_lines
from synaptide.briefs.findings import Finding
from synaptide.briefs.journal.recalling import own_tasks, task_id
from synaptide.core.view import View
from synaptide_schema.api.agents import Moment
from synaptide_schema.markdown import code_span
from synaptide_schema.rows import CONCEPT, Fact
from synaptide_schema.times import iso, now

_SPEAKS_OF_A_FAILURE = re.compile(
    r"error|exception|fail|\bdie|crash|panic|break|broke|\bfix|\bif you (?:see|get)", re.IGNORECASE
)
_QUOTATION = re.compile(r"""(?<!\w)(?:'(.{6,200}?)'|"(.{6,200}?)"|`(.{6,200}?)`|“(.{6,200}?)”)(?!\w)""")
_FACT_CHARS = 600
_MOST_FACTS = 2
_LEAST_SHARE = 0.5
_SAME_ERROR = 0.6
"""Two errors are the same if this share of their distinctive words are in both."""


def remedies(view: View, moment: Moment, error: list[ErrorLine], told: set[tuple[str, ...]]) -> Finding:
    """Adds to `told`, and leaves out what is in it."""
    clock = now()
    fits = {fact: _fit(fact, error) for fact in view.record.facts.values() if fact.project in (None, moment.source)}
    facts = [fact for fact, fit in fits.items() if fit and view.is_current(fact, clock) and view.allows(fact)]
    facts = sorted(facts, key=lambda fact: (-fits[fact], -fact.at))[:_MOST_FACTS]
    items = {fact.id: fact_lines(view, fact, _FACT_CHARS) for fact in facts} or _from_the_journal(view, moment, error)
    new = {id: item for id, item in items.items() if ("remedy", id) not in told}
    told.update(("remedy", id) for id in new)
    return Finding("remedies recalled", "This error is known", list(new.values()), list(new))


def _fit(fact: Fact, error: list[ErrorLine]) -> float:
    """Returns how much of one of the error's lines the fact has, or 0 if the fact is not about this error."""
    if fact.kind in (CONCEPT, "session"):
        return 0
    said, quotations, speaks_of_a_failure = _read(fact.text[:_FACT_CHARS])
    best = 0.0
    for line in error:
        shared = line.distinctive & said
        if not shared:
            continue
        if any(quotation <= line.words for quotation in quotations):
            return 1 + len(shared)
        # A fact that quotes most of this line with another name in it is about another error.
        is_of_another = any(
            2 * len(each & line.words) > len(each) and distinctive_in(each - line.words) for each in quotations
        )
        has_enough = len(line.words & said) > 2 or len(shared) > 1 or _is_a_code(min(shared))
        if (speaks_of_a_failure or fact.kind == "bugfix") and has_enough and not is_of_another:
            best = max(best, len(shared) / len(line.distinctive) if not any(map(_is_a_code, shared)) else 1)
    return best if best >= _LEAST_SHARE else 0


@lru_cache(maxsize=8192)
def _read(text: str) -> tuple[frozenset[str], list[frozenset[str]], bool]:
    """Returns a fact's words, those of each message that it quotes, and whether it speaks of something failing."""
    quoted = (words_of("".join(found)) for found in _QUOTATION.findall(text))
    quotations = [words for words in quoted if len(words) > 2 and distinctive_in(words)]
    return words_of(text), quotations, bool(_SPEAKS_OF_A_FAILURE.search(text))


def _is_a_code(word: str) -> bool:
    """Tells whether the word names one error by itself, as `TS2307` and `ERR_OSSL_EVP_UNSUPPORTED` do."""
    return re.fullmatch(r"[a-z]{1,3}-?\d{4,5}|err_\w{4,}", word) is not None


def _from_the_journal(view: View, moment: Moment, error: list[ErrorLine]) -> dict[str, str]:
    marks = set(error_marks(error))
    for task in own_tasks(view, moment.user, [moment.source]):
        for (failed, worked), known in zip(task.fixes, task.errors, strict=False):
            if known and len(marks.intersection(known)) >= _SAME_ERROR * len(marks.union(known)):
                day = iso(task.at)[: len("2026-01-01")]
                return {
                    task_id(
                        task
                    ): f"- On {day}, {code_span(failed)} failed like this, and {code_span(worked)} mended it.\n"
                }
    return {}
