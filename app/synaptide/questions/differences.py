"""Shows how the code that a fact rests on has changed since the fact was written."""

import difflib
import textwrap
from collections.abc import Iterator

from synaptide.code.evidence.judging import Edited
from synaptide.code.evidence.passages import passage_text
from synaptide.code.text import text_of
from synaptide.code.written_refs import qualified_name
from synaptide.core.brain import Brain
from synaptide.core.refs import resolve
from synaptide.core.view import View
from synaptide.facts.change_marks import verdicts
from synaptide.facts.seen import ShownStates, state_of
from synaptide.facts.watched import watched_lines
from synaptide_schema.api.code import Compare, Compared, Difference
from synaptide_schema.api.facts import Watched
from synaptide_schema.entries import Departure, Excerpt
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import gid_of, source_of
from synaptide_schema.markdown import code_span, quoted, watched_list
from synaptide_schema.rows import Fact, Node, Parked

_CONTEXT_LINES = 2
_MOST_LINES = 400
_ASSUMED = (
    "It came in a bundle without evidence, and this clone lacks the commit that it was written in. So it is not known "
    "whether its code has changed. Fetch the whole history and import again, or check the fact and confirm it."
)
_A_HELPER = "(a symbol that has gone)"
"""The name of a symbol that has gone, if nothing but its hashes is known of it."""


def compare(brain: Brain, request: Compare) -> Compared:
    with brain.reading() as view:
        fact = resolve(view, request.ref, request.source)
        if not isinstance(fact, Fact):
            raise Invalid(f"{fact.id} is a node of a source. Name a fact.")
        brain.part(ShownStates).note(brain, view, fact)
        reply = Compared(
            id=fact.id,
            differences=differences_of(view, fact),
            nearby=sorted(set(_nearby_names(view, fact))),
            watched=watched_lines(view, fact.id),
            state=state_of(view, fact),
            markdown="",
        )
        is_assumed = any(evidence.is_assumed for evidence in verdicts(view, fact.id))
    parts = [f"# {code_span(fact.id)}\n{quoted(fact.text)}", *map(_section, reply["differences"])]
    if is_assumed:
        parts.append(f"\n{_ASSUMED}\n")
    elif not reply["differences"]:
        parts.append("\nThe lines that it rests on are as they were.\n")
    if reply["nearby"]:
        parts.append(f"\nOther code that it may rest on has changed: {', '.join(map(code_span, reply['nearby']))}.\n")
    if others := _not_yet_shown(reply["watched"], reply["differences"]):
        title = "Its other lines, as they are now" if reply["differences"] else "It rests on"
        parts.append(f"\n## {title}\n{watched_list(others)}")
    reply["markdown"] = "".join(parts)
    return reply


def _not_yet_shown(watched: list[Watched], differences: list[Difference]) -> list[Watched]:
    """Leaves out each single line that a difference shows as new."""
    added = {
        (difference["id"], line[1:].strip())
        for difference in differences
        for line in (difference["diff"] or "").splitlines()
        if line.startswith("+")
    }
    return [each for each in watched if each["start"] < each["end"] or (each["id"], each["code"]) not in added]


def _section(difference: Difference) -> str:
    if difference["name"] == _A_HELPER:
        return "\n## A symbol beneath it\nIt has gone or was forgotten, and only its hashes are known.\n"
    heading = f"\n## {code_span(difference['name'])}"
    if difference["file"] not in ("", difference["name"]):
        heading += f" in {code_span(difference['file'])}"
    if not difference["diff"]:
        return f"{heading}\nIt has changed or gone. Its earlier lines are not kept on this machine.\n"
    return f"{heading}\n{quoted(difference['diff'])}"


def _nearby_names(view: View, fact: Fact) -> Iterator[str]:
    for evidence, verdict in verdicts(view, fact.id).items():
        for state, node in verdict.nearby if view.caller.reaches(source_of(evidence.ends[1])) else ():
            if not (node and view.item(node.id)):
                yield _A_HELPER
            elif state or not evidence.is_assumed:
                yield qualified_name(view, node)


def differences_of(view: View, fact: Fact) -> list[Difference]:
    """Returns a difference for each part of the fact's evidence that has changed or gone."""
    parked = (row for (row,) in view.at(Parked, fact.id) if isinstance(row, Excerpt))
    excerpts = {each.ends[1]: each for each in (*view.at(Excerpt, fact.id), *parked)}
    found = [_difference(view, id, None, excerpts.get(id)) for id in view.missing_links(fact)]
    for evidence, verdict in verdicts(view, fact.id).items():
        found += (_of_a_part(view, evidence.ends[1], edited, excerpts) for edited in verdict.changed)
    distinct = {(each["id"], each["name"]): each for each in found if view.caller.reaches(source_of(each["id"]))}
    return [distinct[key] for key in sorted(distinct)]


def _of_a_part(view: View, linked: str, edited: Edited, excerpts: dict[str, Excerpt]) -> Difference:
    if edited.node and view.item(edited.node.id):
        return _difference(view, edited.node.id, edited.node, excerpts.get(edited.node.id))
    id = next((id for id, excerpt in excerpts.items() if excerpt.state == edited.state), None)
    if id is None or edited.node or id in view.record.tombstones:
        return Difference(id=linked, name=_A_HELPER, file="", diff=None)
    return _difference(view, id, view.record.nodes.get(id), excerpts[id])


def _difference(view: View, id: str, node: Node | None, excerpt: Excerpt | None) -> Difference:
    departure = view.get(Departure, id)
    if node:
        name, file = qualified_name(view, node), node.file
    else:
        name, file = (departure.name, departure.path) if departure else (gid_of(id), "")
    # The earlier lines may hold something that has been forgotten since.
    is_withheld = any(each.source == source_of(id) for each in view.forgotten_in_file(file))
    diff = _diff(view, excerpt, node) if excerpt and not is_withheld else ""
    return Difference(id=id, name=name, file=file, diff=diff or None)


def _diff(view: View, excerpt: Excerpt, node: Node | None) -> str:
    """Returns the diff from the lines that a fact was written against to the node's lines now."""
    text = "" if node is None else text_of(view, node) if excerpt.is_whole else passage_text(view, node)
    before, after = (textwrap.dedent(each).splitlines() for each in (excerpt.text, text))
    if not excerpt.is_whole:  # The symbols within it have left empty lines.
        before, after = (list(filter(None, lines)) for lines in (before, after))
    lines = list(difflib.unified_diff(before, after, lineterm="", n=_CONTEXT_LINES))
    return "\n".join(lines[2:_MOST_LINES])  # The first two would name the files.
