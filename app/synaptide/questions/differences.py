"""Shows how the code that a fact is about has changed since the fact was written."""

import difflib
import textwrap

from synaptide.code.text import text_of
from synaptide.core.brain import Brain
from synaptide.core.refs import resolve
from synaptide.core.view import View
from synaptide.facts.change_marks import changed_subjects
from synaptide_schema.api.code import Compare, Compared, Difference
from synaptide_schema.entries import Departure, Evidence
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import source_of
from synaptide_schema.markdown import code_span, quoted
from synaptide_schema.rows import Fact, Node, Parked

_CONTEXT_LINES = 2
_MOST_LINES = 200


def compare(brain: Brain, request: Compare) -> Compared:
    with brain.reading() as view:
        fact = resolve(view, request.ref, request.source)
        if not isinstance(fact, Fact):
            raise Invalid(f"{fact.id} is a node of a source. Name a fact.")
        differences = differences_of(view, fact)
    body = "".join(map(_section, differences)) or "\nIts code is as it was.\n"
    return Compared(id=fact.id, differences=differences, markdown=f"# {code_span(fact.id)}\n{quoted(fact.text)}{body}")


def _section(difference: Difference) -> str:
    heading = f"\n## {code_span(difference['id'])}"
    if difference["file"]:
        heading += f" in {code_span(difference['file'])}"
    if not difference["diff"]:
        return f"{heading}\nIt has changed or gone. Its earlier lines were not kept.\n"
    return f"{heading}\n{quoted(difference['diff'])}"


def differences_of(view: View, fact: Fact) -> list[Difference]:
    """Returns a difference for each of the fact's subjects that has changed or gone."""
    parked = (row for (row,) in view.at(Parked, fact.id) if isinstance(row, Evidence))
    evidence = {each.ends[1]: each for each in (*view.at(Evidence, fact.id), *parked)}
    differences = []
    for id in sorted({*changed_subjects(view, fact.id), *view.missing_links(fact)}):
        if not view.caller.reaches(source_of(id)):
            continue
        node = view.record.nodes.get(id)
        file = node.file if node else _former_path(view, id)
        # The earlier lines may hold something that has been forgotten since.
        is_withheld = any(each.source == source_of(id) for each in view.forgotten_in_file(file))
        has_earlier_lines = id in evidence and evidence[id].text and not is_withheld
        diff = _diff(view, evidence[id], node) if has_earlier_lines else ""
        differences.append(Difference(id=id, file=file, diff=diff or None))
    return differences


def _former_path(view: View, id: str) -> str:
    departure = view.get(Departure, id)
    return departure.path if departure else ""


def _diff(view: View, evidence: Evidence, node: Node | None) -> str:
    """Returns the diff from the lines that a fact was written against to the node's lines now."""
    before = textwrap.dedent(evidence.text).splitlines()
    after = textwrap.dedent(text_of(view, node)).splitlines() if node else []
    if evidence.parts is None or not node:
        lines = list(difflib.unified_diff(before, after, lineterm="", n=_CONTEXT_LINES))
        return "\n".join(lines[2:])  # The first two would name the files.

    # For a fact about a whole file, only the lines that it speaks of were kept, so there is no context to show.
    old_lines = [line.strip() for line in before]
    present = {line.strip() for line in after}
    new_lines = sorted(present.difference(old_lines))
    gone = [line for line in old_lines if line and line not in present]
    lines = []
    for line in gone[:_MOST_LINES]:
        lines.append(f"-{line}")
        lines += [f"+{closest}" for closest in difflib.get_close_matches(line, new_lines, n=1)]
    return "\n".join(lines)
