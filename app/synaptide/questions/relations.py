"""What leads to a symbol: its callers, the tests that reach it, and its facts."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from synaptide.code.calls.edges import is_too_common
from synaptide.code.live.index import LiveIndex
from synaptide.code.written_refs import qualified_name
from synaptide.core.projects import project_named
from synaptide.core.view import View
from synaptide.facts.marks import marks_of
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import plain_words
from synaptide.search.hits import places_of
from synaptide_schema.api.code import AttachedFact, Related
from synaptide_schema.entries import LiveSource, SymbolText
from synaptide_schema.errors import Invalid, NotFound
from synaptide_schema.rows import Edge, Fact, Link, Node
from synaptide_schema.snapshot import some_of
from synaptide_schema.symbols import BY_NAME, CODE, bare_name, is_test, symbol_props
from synaptide_schema.times import iso, now

CALLS = ("calls", "indirect_call")
USES = ("uses", "references", "inherits", "extends", "implements")
IMPORTS = ("imports", "imports_from", "re_exports")
DEEPEST = 4
UNSEEN = f"Calls by a framework or by reflection are not seen, nor tests that are over {DEEPEST} calls away."
_MOST_VISITED = 5000
_LINE_CHARS = 160
_TEST_NAME = re.compile(r"(?:^|\.)(?:test|Test|Benchmark|Fuzz|should|it_)[^.]*$|Tests?\.[^.]+$")


class Way(NamedTuple):
    """How a node leads to one of those from which a walk set out."""

    node: Node
    through: tuple[Node, ...]
    """Ends with the one that it leads to."""
    is_resolved: bool


def source_asked(view: View, name: str | None) -> str:
    known = sorted(filter(view.caller.reaches, view.record.sources))
    if name is None and len(known) != 1:
        raise Invalid(f"Name the `source`. There are: {', '.join(known) or 'none yet; `synaptide init` learns one'}.")
    if (source := project_named(view, name) if name else known[0]) not in known:
        raise NotFound(f"There is no source named {name!r}. Run `synaptide init` in its repository.")
    return source


def is_resolved(edge: Edge) -> bool:
    return edge.props != BY_NAME and edge.trust >= 1


def leading_to(view: View, node: Node, relations: Collection[str]) -> Iterator[Way]:
    for edge in view.at(Edge, node.id):
        if edge.end == node.id and edge.relation in relations and (other := view.record.nodes.get(edge.start)):
            yield Way(other, (node,), is_resolved(edge))


def walk_back(view: View, starts: Collection[Node]) -> tuple[list[Way], bool]:
    """All that calls or uses them, the surest and nearest first. Also whether the walk was cut short.

    A way goes over one edge that is matched by name at most, since two guesses in a row are mostly wrong.
    """
    seen, found = {node.id for node in starts}, list[Way]()
    frontier = [Way(node, (), True) for node in starts]
    for _ in range(DEEPEST):
        steps = [
            Way(step.node, (way.node, *way.through), way.is_resolved and step.is_resolved)
            for way in frontier
            for step in leading_to(view, way.node, CALLS + USES)
            if step.node.id not in seen and (way.is_resolved or step.is_resolved)
        ]
        frontier = []
        for way in in_order(steps):
            if way.node.id not in seen:
                seen.add(way.node.id)
                frontier.append(way)
        found += frontier
        if len(found) > _MOST_VISITED:
            return in_order(found), True
    return in_order(found), False


def in_order(ways: Iterable[Way]) -> list[Way]:
    def key(way: Way) -> tuple[object, ...]:
        node, distance = way.node, len(way.through) + (not way.is_resolved)
        return distance, not way.is_resolved, is_test(node.file), node.file, node.line or 0, node.id, way.through[0].id

    return sorted(ways, key=key)


def is_a_test(view: View, node: Node) -> bool:
    """Where tests are blocks and not functions, as in Jest and RSpec, their file stands for them."""
    if node.is_file:
        return is_test(node.file) and not node.file.endswith(".py")
    name = qualified_name(view, node)
    is_marked = (lines := view.get(SymbolText, node.id)) and re.match(
        r"\s*(?:#\[(?:\w+::)?test|@Test|\[Fact|\[Theory|\[Test)", lines.text
    )
    return node.label.endswith(")") and bool(is_marked or (is_test(node.file) and _TEST_NAME.search(name)))


def described(view: View, node: Node, is_sure: bool = True) -> Related:
    return Related(id=node.id, name=qualified_name(view, node), file=node.file, line=node.line, resolved=is_sure)


def related(view: View, way: Way) -> Related:
    found = described(view, way.node, way.is_resolved)
    if len(way.through) > 1:
        found["through"] = [qualified_name(view, node) for node in way.through[:-1]]
    elif lines := view.get(SymbolText, way.node.id):
        first = props.start if (props := symbol_props(way.node)) else way.node.line or 1
        name = re.escape(bare_name(way.through[0]))
        numbered = list(enumerate(lines.text.split("\n"), first))
        for pattern in (rf"(?<!def )\b{name}\s*\(", rf"(?<!def )\b{name}\b"):
            if match := next(((n, line) for n, line in numbered if re.search(pattern, line)), None):
                found["line"], found["code"] = match[0], match[1].strip()[:_LINE_CHARS]
                break
    return found


def facts_on(view: View, nodes: Iterable[Node], more: Iterable[Fact] = ()) -> list[AttachedFact]:
    """Those that hold, the marked and then the newest first."""
    linked = {view.record.facts[link.start] for node in nodes for link in view.at(Link, node.id)}
    clock = now()
    found = [
        AttachedFact(
            id=fact.id,
            kind=fact.kind,
            text=fact.text,
            about=places_of(view, fact),
            **marks_of(view, fact),
        )
        for fact in sorted(linked.union(more), key=lambda fact: (-fact.at, fact.id))
        if view.is_current(fact, clock) and view.allows(fact)
    ]
    return sorted(found, key=lambda fact: not (fact["stale"] or fact["changed"]))


def gaps(view: View, source: str, nodes: Collection[Node], found: Collection[Way]) -> Iterator[str]:
    """Why something that leads to these nodes may not have been found."""
    if not view.get(LiveSource, source):
        synced = iso(round(view.record.sources[source].synced_at)) if source in view.record.sources else "its last sync"
        yield f"{source!r} is a snapshot from {synced}, and the files may have changed. `synaptide init` makes it live."
        return
    files, covered = view.index(LiveIndex).files(source), {way.node.file for way in found if len(way.through) == 1}
    own = [files[path] for path in {node.file for node in nodes} if path in files]
    if unread := {file.path for file in own if not file.language and not file.path.endswith((".md", ".rst", ".adoc"))}:
        yield f"No calls are known of {some_of(unread)}: such files are not parsed."
    if broken := {file.path for file in own if file.has_errors}:
        yield f"{some_of(broken)} could be parsed only in part."
    for node in [node for node in nodes if node.label.startswith(".") and node.kind == CODE][:20]:
        name, bearers = bare_name(node), view.index(SearchIndex).lexicon.bearers("".join(plain_words(node.label)))
        is_common = not name.startswith("__") and is_too_common(name, len(bearers))
        if is_common and (others := {p for p, file in files.items() if f"?.{name}(" in file.declarations} - covered):
            yield f"`.{name}()` is a common name. It is called on objects of unknown type in {some_of(others)}."
