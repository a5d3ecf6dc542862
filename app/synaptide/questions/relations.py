"""Finds what is related to a symbol: the code that depends on it, the tests that reach it, and the facts about it."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from synaptide.code.calls.declarations import Module
from synaptide.code.calls.edges import is_too_common
from synaptide.code.calls.sites import lines_that_mention
from synaptide.code.live.index import LiveIndex
from synaptide.code.text import own_lines, props_of
from synaptide.code.written_refs import qualified_name
from synaptide.core.projects import project_named
from synaptide.core.view import View, scope_of
from synaptide.facts.marks import marks_of
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import plain_words
from synaptide.questions.unparsed import unparsed_mentions
from synaptide.search.hits import places_of
from synaptide_adapters.extractors.languages import language_of
from synaptide_schema.api.code import AttachedFact, Related
from synaptide_schema.entries import LiveSource, SymbolText
from synaptide_schema.errors import Invalid, NotFound
from synaptide_schema.ids import FILES
from synaptide_schema.rows import Edge, Fact, Link, Node
from synaptide_schema.snapshot import some_of
from synaptide_schema.symbols import CODE, OWNS, bare_name, is_extracted, is_resolved, is_test
from synaptide_schema.times import iso, now

CALLS = ("calls", "indirect_call")
SUBTYPES = ("inherits", "extends", "implements")
USES = ("uses", "references", *SUBTYPES)
IMPORTS = ("imports", "imports_from", "re_exports")
_MOST_STEPS = 4
UNSEEN_CALLS = f"Calls by a framework or by reflection are not seen, nor tests that are over {_MOST_STEPS} calls away."
_MOST_DEPENDENTS = 5000
_MOST_METHODS_EXAMINED = 20
_LINE_CHARS = 160
_MOST_SITES = 20
_COMMENT = re.compile(r"\s*(?:#\s|//|/\*|\*|--)")
_TEST_NAME = re.compile(r"(?:^|\.)(?:test|Test|Benchmark|Fuzz|Example|should|it_)[^.]*$")
_FIXTURE_NAME = re.compile(r"(?i:set_?up|tear_?down)(?:Class|_class|_method)?")
_TEST_ATTRIBUTE = re.compile(
    r"^[ \t]*(?:#\[(?:\w+::)?(?:rs)?[Tt]est|\[\w*(?:Fact|Theory)|\[(?:Data)?Test|/?\*+ *@test\b"
    r"|(?:@\w+ +)*@(?:[\w.]+\.)?(?:(?!Before|After)\w*Test|TestFactory|TestTemplate|Theory)\b)",
    re.MULTILINE,
)
_FIXTURE_ATTRIBUTE = re.compile(r"^[ \t]*@(?:[\w.]+\.)?(?:Before|After)(?:Each|All|Class|Method)?\b", re.MULTILINE)
_ATTRIBUTE_LINES = re.compile(r"(?:[ \t]*(?:[@#\[*\"})]|/[/*]|\w+ =).*(?:\n|$))*")


class Dependent(NamedTuple):
    """A dependent is a node that calls or uses another one, directly or through others."""

    node: Node
    through: tuple[Node, ...]
    """These are the nodes on the way. The last is the one that was asked about."""
    is_resolved: bool
    """This is false if an edge on the way was matched only by name."""


def source_asked(view: View, name: str | None) -> str:
    """Returns the source that a request names. It may name none if the caller can see only one."""
    known = sorted(filter(view.caller.reaches, view.record.sources))
    if name is None and len(known) != 1:
        raise Invalid(f"Name the `source`. There are: {', '.join(known) or 'none yet; `synaptide init` learns one'}.")
    source = project_named(view, name) if name else known[0]
    if source not in known:
        raise NotFound(f"There is no source named {name!r}. Run `synaptide init` in its repository.")
    return source


def nodes_in_files(view: View, source: str, paths: Iterable[str]) -> list[Node]:
    """Returns the source's nodes in these files, including the nodes of files that are known only from use."""
    nodes = (node for path in paths for node in view.in_file(path))
    return [node for node in nodes if scope_of(node) in (source, FILES) and view.allows(node)]


def direct_dependents(view: View, node: Node, relations: Collection[str]) -> Iterator[Dependent]:
    """Yields the nodes that have an edge of one of these relations to the node."""
    for edge in view.at(Edge, node.id):
        if edge.end == node.id and edge.relation in relations and edge.start in view.record.nodes:
            yield Dependent(view.record.nodes[edge.start], (node,), is_resolved(edge))


def find_dependents(view: View, starts: Collection[Node]) -> tuple[list[Dependent], bool]:
    """Returns all that calls or uses these nodes within a few steps, and whether there was too much to find it all.

    A path has at most one edge that was matched by name, since two guesses in a row are mostly wrong.
    """
    seen = {node.id for node in starts}
    found: list[Dependent] = []
    frontier = [Dependent(node, (), True) for node in starts]
    for _ in range(_MOST_STEPS):
        candidates = []
        for known in frontier:
            for step in direct_dependents(view, known.node, CALLS + USES):
                if step.node.id not in seen and (known.is_resolved or step.is_resolved):
                    through = (known.node, *known.through)
                    candidates.append(Dependent(step.node, through, known.is_resolved and step.is_resolved))
        frontier = nearest_first(candidates)
        seen.update(each.node.id for each in frontier)
        found += frontier
        if len(found) > _MOST_DEPENDENTS:
            return nearest_first(found), True
    return nearest_first(found), False


def nearest_first(dependents: Iterable[Dependent]) -> list[Dependent]:
    """Sorts dependents by distance, and keeps the best path to each node. A guessed edge counts as one more step."""

    def order(each: Dependent) -> tuple[object, ...]:
        node, is_guessed = each.node, not each.is_resolved
        distance = len(each.through) + is_guessed
        return distance, is_guessed, is_test(node.file), node.file, node.line or 0, node.id, each.through[0].id

    best: dict[str, Dependent] = {}
    for each in sorted(dependents, key=order):
        best.setdefault(each.node.id, each)
    return list(best.values())


def tests_among(view: View, dependents: Iterable[Dependent]) -> list[Dependent]:
    """Returns the dependents that are tests. A method that prepares the tests of a class is replaced by that class."""
    tests = []
    for each in dependents:
        if is_test_case(view, each.node):
            tests.append(each)
        elif _is_fixture(view, each.node):
            owners = (owner.node for owner in direct_dependents(view, each.node, OWNS) if not owner.node.is_file)
            tests += [Dependent(owner, (each.node, *each.through), each.is_resolved) for owner in owners]
    return nearest_first(tests)


def is_test_case(view: View, node: Node) -> bool:
    """Tells whether the node is a test. Where tests are blocks, as in Jest and RSpec, their class or file is one."""
    if not node.label.endswith(")") or node.is_file:
        return is_test(node.file) and _has_test_blocks(view, node)
    if has_test_attribute(own_lines(view, node)):
        return True
    if not (is_test(node.file) and _TEST_NAME.search(qualified_name(view, node))):
        return False
    props = props_of(view, node)
    modifiers = props.signature.partition(bare_name(node))[0].split() if props else []
    return "private" not in modifiers


def _has_test_blocks(view: View, node: Node) -> bool:
    """Tells whether the node's own lines hold a test. A file whose code is not known is judged by its name."""
    language, code = language_of(node.file), own_lines(view, node)
    if language and not language.test_block:
        return False
    if not (language and code):
        return node.is_file and is_test(node.file.rpartition("/")[2])
    return bool(re.search(rf"^[ \t]*(?:{language.test_block})", code, re.MULTILINE))


def _is_fixture(view: View, node: Node) -> bool:
    """Tells whether the node is a method that runs before or after the tests of its class."""
    if not (is_test(node.file) and node.label.endswith(")")):
        return False
    return bool(_FIXTURE_NAME.fullmatch(bare_name(node))) or _has_fixture_attribute(own_lines(view, node))


def has_test_attribute(code: str) -> bool:
    """Tells whether one of the attributes or annotations above a function's code marks it as a test."""
    return bool(_TEST_ATTRIBUTE.search(_attribute_lines(code)))


def _has_fixture_attribute(code: str) -> bool:
    """Tells whether a method's code is marked to run before or after the tests of its class."""
    return bool(_FIXTURE_ATTRIBUTE.search(_attribute_lines(code)))


def _attribute_lines(code: str) -> str:
    """Returns the comments and attributes with which a function's code starts."""
    found = _ATTRIBUTE_LINES.match(code)
    return found[0] if found else ""


def describe_node(view: View, node: Node, resolved: bool = True) -> Related:
    return Related(id=node.id, name=qualified_name(view, node), file=node.file, line=node.line, resolved=resolved)


def describe_dependent(view: View, dependent: Dependent) -> Related:
    """Describes a direct dependent with the line that has the call, and any other with the symbols in between."""
    entry = describe_node(view, dependent.node, dependent.is_resolved)
    if len(dependent.through) > 1:
        entry["through"] = [qualified_name(view, node) for node in dependent.through[:-1]]
        return entry
    sites = _sites(view, dependent.node, dependent.through[0])
    if sites:
        entry["line"], entry["code"] = sites[0]
    if len(sites) > 1:
        entry["lines"] = [number for number, _ in sites[:_MOST_SITES]]
    return entry


def _sites(view: View, node: Node, target: Node) -> list[tuple[int, str]]:
    """Returns the number and text of each of the node's lines that calls the target, or else that mentions it."""
    stored, props = view.get(SymbolText, node.id), props_of(view, node)
    if not stored:
        return []
    lines = stored.text.split("\n")
    file = view.index(LiveIndex).files(node.source).get(node.file)
    places = []
    if file and file.language and is_extracted(node):
        places = lines_that_mention(Module(file), node.id, qualified_name(view, target))
    if not places:  # A snapshot has no places, and an import or a base class may have none.
        mention = re.compile(rf"\b{re.escape(bare_name(target))}\b")
        places = [place for place, line in enumerate(lines) if mention.search(line) and not _COMMENT.match(line)][:1]
    first = props.start if props else node.line or 1
    return [(first + place, lines[place].strip()[:_LINE_CHARS]) for place in places if place < len(lines)]


def facts_linked_to(view: View, nodes: Iterable[Node]) -> set[Fact]:
    return {view.record.facts[link.start] for node in nodes for link in view.at(Link, node.id)}


def describe_facts(view: View, facts: Iterable[Fact]) -> list[AttachedFact]:
    """Describes those of the facts that hold now. Stale and changed ones come first, and then the newest."""
    clock = now()
    entries = [
        AttachedFact(id=fact.id, kind=fact.kind, text=fact.text, about=places_of(view, fact), **marks_of(view, fact))
        for fact in sorted(facts, key=lambda fact: (-fact.at, fact.id))
        if view.is_current(fact, clock) and view.allows(fact)
    ]
    return sorted(entries, key=lambda entry: not (entry["stale"] or entry["changed"]))


def reasons_for_gaps(view: View, source: str, nodes: Collection[Node], found: Collection[Dependent]) -> Iterator[str]:
    """Yields a sentence for each reason why these nodes may have more dependents than were found."""
    live = view.get(LiveSource, source)
    if not live:
        synced = iso(round(view.record.sources[source].synced_at)) if source in view.record.sources else "its last sync"
        yield f"{source!r} is a snapshot from {synced}, and the files may have changed. `synaptide init` makes it live."
        return
    files = view.index(LiveIndex).files(source)
    own_files = [files[path] for path in {node.file for node in nodes} if path in files]
    unparsed = {file.path for file in own_files if not (file.language or file.path.endswith((".md", ".rst", ".adoc")))}
    if unparsed:
        yield f"No calls are known of {some_of(unparsed)}: such files are not parsed."
    partly_parsed = {file.path for file in own_files if file.has_errors}
    if partly_parsed:
        yield f"{some_of(partly_parsed)} could be parsed only in part."
    yield from unparsed_mentions(view, live, nodes)

    known_callers = {each.node.file for each in found if len(each.through) == 1}
    methods = [node for node in nodes if node.label.startswith(".") and node.kind == CODE]
    for method in methods[:_MOST_METHODS_EXAMINED]:
        name = bare_name(method)
        namesakes = view.index(SearchIndex).lexicon.bearers("".join(plain_words(method.label)))
        if name.startswith("__") or not is_too_common(name, len(namesakes)):
            continue
        callers = {path for path, file in files.items() if f"?.{name}(" in file.declarations} - known_callers
        if callers:
            yield f"`.{name}()` is a common name. It is called on objects of unknown type in {some_of(callers)}."
