"""Words the findings that the check and an agent's hooks share."""

from collections.abc import Sequence

from synaptide.search.excerpts import shortened
from synaptide_schema.api.rules import Broken, Undone
from synaptide_schema.markdown import code_span

_TEXT_CHARS = 500
_PLACES_OF_A_RULE = 5
_HASH_CHARS = 10
EXCUSING = "If a line must break a rule, end it with the comment `synaptide: allow REASON`, and tell the user.\n"


def broken_lines(breaches: Sequence[Broken]) -> list[str]:
    """Returns a list item for each rule. Stored text is in code spans, which in a pull request mention nobody."""
    by_rule: dict[str, list[Broken]] = {}
    for breach in breaches:
        by_rule.setdefault(breach["id"], []).append(breach)
    items = []
    for id, own in by_rule.items():
        item = f"- {code_span(id)}: {code_span(shortened(own[0]['text'], _TEXT_CHARS))}\n"
        item += "".join(map(_place, own[:_PLACES_OF_A_RULE]))
        if len(own) > _PLACES_OF_A_RULE:
            item += f"  - and {len(own) - _PLACES_OF_A_RULE:,} more\n"
        items.append(item)
    return items


def _place(breach: Broken) -> str:
    place = f"{breach['file']}:{breach['line']}" if breach["line"] else breach["file"]
    excuse = f". It is allowed, because {code_span(breach['allowed'])}" if "allowed" in breach else ""
    return f"  - {code_span(place)}: {breach['how']}{excuse}\n"


def undone_lines(commits: Sequence[Undone]) -> list[str]:
    items = []
    for each in commits:
        what = "does again what was reverted in" if each["is_revert"] else "takes out the fix of"
        item = f"- {code_span(each['file'])} {what} {each['commit'][:_HASH_CHARS]}: {code_span(each['subject'])}\n"
        items.append(item + (f"  {code_span(shortened(each['message'], _TEXT_CHARS))}\n" if each["message"] else ""))
    return items
