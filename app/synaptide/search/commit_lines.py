"""Writes a commit as an item of a Markdown list, for briefs and for the answers about code."""

from collections.abc import Mapping

from synaptide.search.excerpts import best_passage, shortened
from synaptide_schema.api.history import CommitInfo
from synaptide_schema.markdown import code_span, quoted

_AUTHOR_CHARS = 60
_LEAST_BODY_CHARS = 60
_LINES_NAMED = 4


def commit_lines(
    commit: CommitInfo, chars: int, names_code: bool = True, asked: Mapping[str, float] | None = None
) -> str:
    """Returns the commit's heading and at most `chars` of its message. `asked` weighs the words worth quoting."""
    subject, _, body = commit["message"].partition("\n")
    subject = shortened(subject, chars)
    text = f"{_heading(commit, names_code)}\n{quoted(subject)}"
    room = chars - len(subject)
    if room > _LEAST_BODY_CHARS:
        text += quoted(best_passage(" ".join(body.split()), room, asked or {}))
    return text


def _heading(commit: CommitInfo, names_code: bool) -> str:
    kind = "revert, " if commit["is_revert"] else ""
    date = commit["at"].partition("T")[0]
    heading = f"- {code_span(commit['id'])} {kind}{date} by {code_span(shortened(commit['author'], _AUTHOR_CHARS))}"
    if "about" not in commit:
        return heading
    code = code_span(commit["about"]) if names_code else "it"
    lines = commit["lines"]
    if commit.get("is_overtaken"):
        return f"{heading}, changed {code} **[no line of that change is there now]**"
    if not lines:
        return f"{heading}, changed {code}"
    numbers = ", ".join(map(str, lines[:_LINES_NAMED]))
    if len(lines) > _LINES_NAMED:
        numbers += ", …"
    noun = "line" if len(lines) == 1 else "lines"
    return f"{heading}, wrote {noun} {numbers} of {code}"
