"""A commit as briefs and the answers about code tell it."""

from collections.abc import Mapping

from synaptide.search.excerpts import best_passage, shortened
from synaptide_schema.api.history import CommitInfo
from synaptide_schema.markdown import code_span, quoted

_AUTHOR_CHARS = 60
_LINES_NAMED = 4


def commit_lines(
    commit: CommitInfo, chars: int, names_code: bool = True, asked: Mapping[str, float] | None = None
) -> str:
    head = f"- {code_span(commit['id'])} {'revert, ' * commit['is_revert']}{commit['at'][: len('2026-01-01')]}"
    head += f" by {code_span(shortened(commit['author'], _AUTHOR_CHARS))}"
    if "about" in commit:
        code, lines = code_span(commit["about"]) if names_code else "it", commit["lines"]
        numbers = ", ".join(map(str, lines[:_LINES_NAMED])) + ", …" * bool(lines[_LINES_NAMED:])
        if lines:
            head += f", wrote line{'s' * bool(lines[1:])} {numbers} of {code}"
        else:
            head += f", changed {code} **[no line of that change is there now]**"
    subject, _, body = commit["message"].partition("\n")
    subject, body = shortened(subject, chars), " ".join(body.split())
    room = chars - len(subject)
    return f"{head}\n{quoted(subject)}" + (
        quoted(best_passage(body, room, asked or {})) if room > _AUTHOR_CHARS else ""
    )
