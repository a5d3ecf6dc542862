"""Writes the Markdown that the answers about code are made of."""

from collections.abc import Iterable, Mapping, Sequence

from synaptide.search.excerpts import shortened
from synaptide_schema import limits
from synaptide_schema.api.code import AttachedFact, Companion, Related
from synaptide_schema.markdown import code_span, marks

_FACT_CHARS = 600
_LIST_NAMES = {"changed": "changed symbols", "reached": "dependents"}


def section(title: str, lines: Sequence[str], total: int = 0) -> str:
    """Returns a heading and its lines, or nothing if there are none. The heading shows `total` if the list was cut."""
    if not lines:
        return ""
    if total > len(lines):
        title += f" (showing {len(lines)} of {total:,})"
    return f"\n## {title}\n{''.join(lines)}"


def code_spans(texts: Iterable[str]) -> str:
    return ", ".join(map(code_span, texts))


def related_lines(entries: Sequence[Related]) -> list[str]:
    return [_related_line(entry) for entry in entries]


def _related_line(entry: Related) -> str:
    line = "-"
    place = f"{entry['file']}:{entry['line']}" if entry["line"] else entry["file"]
    if place:
        line += f" {code_span(place)}"
    if entry["name"] != entry["file"]:
        line += f" {code_span(entry['name'])}"
    if "through" in entry:
        line += f" through {code_spans(entry['through'])}"
    if not entry["resolved"]:
        line += " (by name)"
    if "code" in entry:
        line += f": {code_span(entry['code'])}"
    if "lines" in entry:
        line += f" (also at {', '.join(map(str, entry['lines'][1:]))})"
    return line + "\n"


def fact_heading(fact: AttachedFact) -> str:
    """Returns the start of a fact's list item: its id, its kind, what it is about and its marks."""
    about = f" about {code_spans(fact['about'])}" if fact["about"] else ""
    return f"- {code_span(fact['id'])} {fact['kind']}{about}{marks(fact)}"


def fact_text(fact: AttachedFact) -> str:
    return shortened(fact["text"], _FACT_CHARS)


def companion_section(companions: Sequence[Companion]) -> str:
    lines = []
    for each in companions:
        file, changed_file = code_span(each["file"]), code_span(each["of"])
        if each["commits"]:
            lines.append(f"- {file}, in {each['together']} of {each['commits']} learned commits to {changed_file}\n")
        else:
            lines.append(f"- {file}, used {each['together']} times together with {changed_file}\n")
    if any(each["commits"] for each in companions):
        lines.append(f"\nCommits of more than {limits.WIRED_REFS} files are not learned.\n")
    return section("Files that often change with these, but did not", lines)


def incomplete_section(reasons: Iterable[str]) -> str:
    return section("This may be incomplete", [f"- {' '.join(reason.split())}\n" for reason in reasons])


def note_on_cut_lists(limit: int, totals: Mapping[str, int]) -> list[str]:
    """Returns one sentence that names the lists that are longer than `limit`, or none if no list is."""
    cut = [_LIST_NAMES.get(name, name) for name, total in totals.items() if total > limit]
    if not cut:
        return []
    *others, last = cut
    subject = f"The lists of {', '.join(others)} and {last} are" if others else f"The list of {last} is"
    return [f"{subject} cut after the first {limit}. A larger `limit` gives more."]
