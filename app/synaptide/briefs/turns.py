"""Follows what an agent edits in a turn, and asks it as it stops about the facts that this has marked."""

from collections.abc import Collection, Iterable

from synaptide.briefs.conversations import Conversation, Turn
from synaptide.briefs.fact_lines import fact_lines
from synaptide.briefs.file_facts import facts_in
from synaptide.code.live.index import LiveIndex
from synaptide.code.text import symbols_in
from synaptide.code.written_refs import qualified_name
from synaptide.core.view import View
from synaptide.facts.branches import other_branch
from synaptide.facts.marks import changed_or_stale, nearby_ids
from synaptide.questions.differences import differences_of
from synaptide.questions.marked_by import changed_in, likeliest_nearby
from synaptide.search.excerpts import shortened
from synaptide_adapters.extractors.outline import CLASS, FILE, PIECE
from synaptide_schema.advice import REVIEW
from synaptide_schema.api.agents import Told, ToolUse
from synaptide_schema.markdown import code_span, quoted
from synaptide_schema.rows import CONCEPT, Fact, Node

_MOST_FACTS = 6
_FILES_IN_MIND = 30
_FACT_CHARS = 400
_DIFFERENCE_CHARS = 800
_MOST_DIFFERENCES = 2


def begin_turn(view: View, source: str, opened: Iterable[str] = ()) -> Turn:
    """`opened` are the files that the agent knows from earlier turns, and may edit without reading them again."""
    turn = Turn(changed_or_stale(view, source), dict(view.index(LiveIndex).files(source)), nearby_ids(view, source))
    _note_hashes(view, source, turn, opened)
    return turn


def _note_hashes(view: View, source: str, turn: Turn, paths: Iterable[str]) -> None:
    for path in set(paths) - turn.edited - turn.hashes.keys():
        turn.hashes[path] = {node.id: props.hash for node, props in symbols_in(view, source, path)}


def note_tool(view: View, conversation: Conversation, use: ToolUse) -> Turn:
    files = view.index(LiveIndex).files(use.source)
    if not (turn := conversation.turn):  # The prompt was missed. What this tool wrote has marked its facts already.
        turn = conversation.turn = begin_turn(view, use.source)
        turn.marked -= {fact.id for fact in _resting_on(view, use.source, use.written)}
    if use.moved:
        own = {fact.id for fact in _resting_on(view, use.source, turn.edited)}
        turn.marked |= changed_or_stale(view, use.source) - own
    elif use.written:
        turn.edited.update(use.written)
    elif use.edited:
        versions = [{(path, file.version) for path, file in each.items()} for each in (turn.files, files)]
        turn.edited.update(path for path, _ in versions[0] ^ versions[1])
    turn.files = dict(files)
    _note_hashes(view, use.source, turn, use.read)
    conversation.opened = list(dict.fromkeys([*use.read, *use.written, *conversation.opened]))[:_FILES_IN_MIND]
    return turn


def changed_ids(view: View, source: str, turn: Turn) -> list[str]:
    """The files that were edited, and their symbols as far as it is known how they were before."""
    symbols = [(node, props) for path in sorted(turn.edited) for node, props in symbols_in(view, source, path)]
    return [
        node.id
        for node, props in sorted(symbols, key=lambda pair: pair[1].type != FILE)
        if props.type == FILE
        or (
            props.type not in (CLASS, PIECE)
            and node.file in turn.hashes
            and turn.hashes[node.file].get(node.id) != props.hash
        )
    ]


def _resting_on(view: View, source: str, paths: Collection[str]) -> set[Fact]:
    """Returns the facts about these files, and those about other code whose evidence in them has changed."""
    return {*facts_in(view, source, paths), *changed_in(view, source, paths)}


def review(view: View, source: str, turn: Turn) -> Told:
    """A fact that is left as it is was marked before the next turn, and so is never asked about twice."""
    if not turn.edited:
        return Told(text="", cited=[])
    new, edited_beneath = changed_or_stale(view, source) - turn.marked, changed_in(view, source, turn.edited)
    facts = [
        fact
        for fact in sorted(_resting_on(view, source, turn.edited) if new else (), key=lambda fact: (-fact.at, fact.id))
        if fact.id in new and fact.kind != CONCEPT and not other_branch(view, fact.id)
        if fact in edited_beneath or any(each["file"] in turn.edited for each in differences_of(view, fact))
    ]
    nearby = likeliest_nearby(view, source, _edited_symbols(view, source, turn), but=turn.nearby | turn.marked)
    if not (facts or nearby):
        return Told(text="", cited=[])
    text = REVIEW + "".join(_with_its_difference(view, fact) for fact in facts[:_MOST_FACTS])
    if more := len(facts[_MOST_FACTS:]):
        text += f"The tool `facts` with `marked` lists {more:,} more.\n"
    for fact, node in nearby.items():
        text += f"\n{fact_lines(view, fact, _FACT_CHARS)}"
        text += f"  It may rest on {code_span(qualified_name(view, node))}, which you edited. If not, leave it.\n"
    return Told(text=text, cited=[fact.id for fact in (*facts[:_MOST_FACTS], *nearby)])


def _edited_symbols(view: View, source: str, turn: Turn) -> list[Node]:
    """Of a file that was edited without being read, it is not known which symbols changed, so all count."""
    symbols = [(node, props) for path in turn.edited for node, props in symbols_in(view, source, path)]
    edited = [node for node, props in symbols if turn.hashes.get(node.file, {}).get(node.id) != props.hash]
    has_edited_symbols = {node.file for node in edited if not node.is_file and node.file in turn.hashes}
    return [node for node in edited if not (node.is_file and node.file in has_edited_symbols)]


def _with_its_difference(view: View, fact: Fact) -> str:
    shown = ""
    for each in differences_of(view, fact)[:_MOST_DIFFERENCES]:
        if each["diff"]:
            diff = quoted(shortened(each["diff"], _DIFFERENCE_CHARS))
            shown += f"\n  {code_span(each['name'])} since the fact was written:\n{diff}"
        else:
            shown += f"\n  {code_span(each['name'])} has changed or gone.\n"
    return f"\n{fact_lines(view, fact, _FACT_CHARS)}{shown}"
