"""Lists the lines that a fact rests on, so that a wrong link is seen at once."""

from collections.abc import Iterator

from synaptide.code.evidence.judging import located, watched_statements
from synaptide.code.evidence.passages import passage_of, passage_text
from synaptide.code.evidence.watches import Watch
from synaptide.code.text import Lines, props_of
from synaptide.code.written_refs import qualified_name
from synaptide.core.view import View
from synaptide_schema.api.facts import Watched
from synaptide_schema.entries import Evidence
from synaptide_schema.rows import Node

_CODE_CHARS = 120
_MOST_STRETCHES = 40


def watched_lines(view: View, id: str) -> list[Watched]:
    """Returns the stretches of lines that are the fact's evidence, those of the linked symbols first."""
    own: list[Watched] = []
    beneath: list[Watched] = []
    for evidence in sorted(view.at(Evidence, id), key=lambda each: each.ends):
        node = view.record.nodes.get(evidence.ends[1])
        if not (node and view.allows(node)):
            continue
        if not (node.is_file and evidence.watched):
            own += _described(view, node, [])
        for watch in map(Watch.read, evidence.watched):
            beneath += _still_there(view, node, watch)
    distinct = {(each["id"], each["start"], each["end"]): each for each in (*own, *beneath)}
    return list(distinct.values())[:_MOST_STRETCHES]


def _still_there(view: View, linked: Node, watch: Watch) -> Iterator[Watched]:
    found = located(view, linked, watch.state)
    unedited = [node for node, content in found.nodes.items() if watch.state.endswith(content)]
    for node in unedited[:1] if unedited or found.has_moved else found.nodes:
        passage = passage_of(view, node)
        places = watched_statements(passage, watch.statements)
        # The lines of a file that holds a soft-forgotten symbol would give that symbol away.
        is_hidden = not view.item(node.id) or (node.is_file and view.forgotten_in_file(node.file))
        if places is not None and not is_hidden:
            spans = [(passage.statements[each[0]].first, passage.statements[each[-1]].last) for each in places]
            yield from _described(view, node, _joined(spans))


def _joined(spans: list[Lines]) -> list[Lines]:
    """Joins the stretches that touch, or that have only one line between them."""
    joined: list[Lines] = []
    for first, last in sorted(spans):
        if joined and first <= joined[-1][1] + 2:
            joined[-1] = joined[-1][0], max(joined[-1][1], last)
        else:
            joined.append((first, last))
    return joined


def _described(view: View, node: Node, spans: list[Lines]) -> Iterator[Watched]:
    """The spans are counted from the node's first line. With none, all of the node is meant."""
    props = props_of(view, node)
    if not props:
        return
    is_a_whole_file = node.is_file and not spans
    lines = [] if is_a_whole_file else passage_text(view, node).split("\n")
    for first, last in spans or [(max((node.line or 0) - props.start, 0), props.end - props.start)]:
        yield Watched(
            id=node.id,
            name=qualified_name(view, node),
            file=node.file,
            start=props.start + first,
            end=props.start + last,
            code=lines[first].strip()[:_CODE_CHARS] if first < len(lines) else "",
        )
