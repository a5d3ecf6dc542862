"""Follows what an agent edits in a turn, and asks it as it stops about the facts that this has marked."""

from collections.abc import Iterable

from synaptide.briefs.conversations import Conversation, Turn
from synaptide.briefs.fact_lines import fact_lines
from synaptide.briefs.file_facts import facts_in
from synaptide.code.live.index import LiveIndex
from synaptide.code.text import symbols_in
from synaptide.core.view import View
from synaptide.facts.marks import changed_or_stale
from synaptide.questions.differences import differences_of
from synaptide.search.excerpts import shortened
from synaptide_adapters.extractors.outline import CLASS, FILE, PIECE
from synaptide_schema.advice import REVIEW
from synaptide_schema.api.agents import Told, ToolUse
from synaptide_schema.markdown import quoted
from synaptide_schema.rows import CONCEPT, Fact

_MOST_FACTS = 6
_FILES_IN_MIND = 30
_FACT_CHARS = 400
_DIFFERENCE_CHARS = 800


def begin_turn(view: View, source: str, opened: Iterable[str] = ()) -> Turn:
    """`opened` are the files that the agent knows from earlier turns, and may edit without reading them again."""
    turn = Turn(changed_or_stale(view, source), dict(view.index(LiveIndex).files(source)))
    _note_hashes(view, source, turn, opened)
    return turn


def _note_hashes(view: View, source: str, turn: Turn, paths: Iterable[str]) -> None:
    for path in set(paths) - turn.edited - turn.hashes.keys():
        turn.hashes[path] = {node.id: props.hash for node, props in symbols_in(view, source, path)}


def note_tool(view: View, conversation: Conversation, use: ToolUse) -> Turn:
    files = view.index(LiveIndex).files(use.source)
    if not (turn := conversation.turn):  # The prompt was missed. What this tool wrote has marked its facts already.
        turn = conversation.turn = begin_turn(view, use.source)
        turn.marked -= {fact.id for fact in facts_in(view, use.source, use.written)}
    if use.moved:
        own = {fact.id for fact in facts_in(view, use.source, turn.edited)}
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


def review(view: View, source: str, turn: Turn) -> Told:
    """A fact that is left as it is was marked before the next turn, and so is never asked about twice."""
    marked = changed_or_stale(view, source) if turn.edited else set()
    new = marked - turn.marked
    facts = [
        fact
        for fact in sorted(facts_in(view, source, turn.edited) if new else (), key=lambda fact: (-fact.at, fact.id))
        if fact.id in new and fact.kind != CONCEPT
        if any(each["file"] in turn.edited for each in differences_of(view, fact))
    ]
    if not facts:
        return Told(text="", cited=[])
    text = REVIEW + "".join(_with_its_difference(view, fact) for fact in facts[:_MOST_FACTS])
    if more := len(facts[_MOST_FACTS:]):
        text += f"The tool `facts` with `marked` lists {more:,} more.\n"
    return Told(text=text, cited=[fact.id for fact in facts[:_MOST_FACTS]])


def _with_its_difference(view: View, fact: Fact) -> str:
    diff = "\n".join(each["diff"] for each in differences_of(view, fact) if each["diff"])
    shown = f"\n  Its code since it was written:\n{quoted(shortened(diff, _DIFFERENCE_CHARS))}" if diff else ""
    return f"\n{fact_lines(view, fact, _FACT_CHARS)}{shown}"
