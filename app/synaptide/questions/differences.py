"""How the code that a fact is about has changed since the fact was written."""

import difflib
import textwrap

from synaptide.code.live.text import text_of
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
        found = differences_of(view, fact)
    parts = [
        f"\n## {code_span(each['id'])}"
        + f" in {code_span(each['file'])}" * bool(each["file"])
        + "\n"
        + (quoted(each["diff"]) if each["diff"] else "It has changed or gone. Its earlier lines were not kept.\n")
        for each in found
    ]
    said = "".join(parts) or "\nIts code is as it was.\n"
    return Compared(id=fact.id, differences=found, markdown=f"# {code_span(fact.id)}\n{quoted(fact.text)}{said}")


def differences_of(view: View, fact: Fact) -> list[Difference]:
    parked = (row for (row,) in view.at(Parked, fact.id) if isinstance(row, Evidence))
    evidence = {each.ends[1]: each for each in (*view.at(Evidence, fact.id), *parked)}
    found = []
    for id in sorted({*changed_subjects(view, fact.id), *view.missing_links(fact)}):
        node, departure = view.record.nodes.get(id), view.get(Departure, id)
        file = node.file if node else departure.path if departure else ""
        # The earlier lines may hold something that has been forgotten since.
        is_withheld = any(each.source == source_of(id) for each in view.forgotten_in_file(file))
        diff = _diff(view, evidence[id], node) if id in evidence and evidence[id].text and not is_withheld else None
        if view.caller.reaches(source_of(id)):
            found.append(Difference(id=id, file=file, diff=diff or None))
    return found


def _diff(view: View, evidence: Evidence, node: Node | None) -> str:
    before, after = (
        textwrap.dedent(text).splitlines() for text in (evidence.text, text_of(view, node) if node else "")
    )
    if evidence.parts is None or not node:
        return "\n".join(list(difflib.unified_diff(before, after, lineterm="", n=_CONTEXT_LINES))[2:])
    # Of a file only the lines that the fact points to are kept. Each that has gone is shown with the likest there now.
    present = set(map(str.strip, after))
    others = sorted(present - set(map(str.strip, before)))
    lines = []
    for line in [each for each in map(str.strip, before) if each and each not in present][:_MOST_LINES]:
        lines += [f"-{line}", *(f"+{like}" for like in difflib.get_close_matches(line, others, 1))]
    return "\n".join(lines)
