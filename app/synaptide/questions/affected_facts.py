"""Finds the facts that a change affects, including those whose code it deletes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from synaptide.core.refs import file_node
from synaptide.core.view import View, scope_of
from synaptide.facts.rules import has_lost_its_paths, rules_in
from synaptide.questions.dangling import names_defined_in
from synaptide.questions.marked_by import changed_in, likeliest_nearby, watching
from synaptide.questions.relations import describe_facts, facts_linked_to, nodes_in_files
from synaptide_adapters.git.diffs import FileChange, FilePatch, file_patches
from synaptide_adapters.text.patterns import globs
from synaptide_schema.api.code import AttachedFact
from synaptide_schema.entries import Departure
from synaptide_schema.ids import FACTS, gid_of, source_of
from synaptide_schema.rows import Fact, Node
from synaptide_schema.symbols import CODE, bare_name, symbol_props

_WORD = re.compile(r"\w+")


def affected_facts(
    view: View,
    source: str,
    paths: Collection[str],
    changes: Collection[FileChange],
    changed: Collection[Node],
    planned: Collection[Node],
    removed: Iterable[Node],
) -> list[AttachedFact]:
    """Returns the facts that rest on the changed nodes and files, and the marked ones about the rest of those.

    `planned` are those of the changed nodes that were only named, and that have no edit to judge yet.
    A fact about one of the `removed` nodes counts as stale. Stale facts come first, then changed ones, then decisions.
    """
    nodes = nodes_in_files(view, source, paths)
    file_nodes = [node for node in nodes if node.is_file]
    beneath = changed_in(view, source, paths) | watching(view, source, planned)
    beneath.update(likeliest_nearby(view, source, changes))
    touched = (fact for fact, rule in rules_in(view, source) if any(map(globs(rule.paths), paths)))
    beneath.update(fact for fact in touched if has_lost_its_paths(view, fact))
    direct_ids = {fact.id for fact in beneath | facts_linked_to(view, [*changed, *file_nodes])}
    doomed_ids = {fact.id for fact in facts_linked_to(view, removed)}
    orphans = _facts_about_missing_code(view, source, paths)
    former_paths = {fact.id: found for fact, found in orphans.items()}

    affected = []
    for fact in describe_facts(view, facts_linked_to(view, nodes) | beneath | orphans.keys()):
        fact["stale"] = fact["stale"] or fact["id"] in doomed_ids
        fact["about"] = sorted({*fact["about"], *former_paths.get(fact["id"], ())})
        if fact["id"] in direct_ids or fact["stale"] or fact["changed"]:
            affected.append(fact)
    affected.sort(key=lambda fact: (not fact["stale"], not fact["changed"], fact["kind"] not in ("decision", "adr")))
    return affected


def removed_by_diff(view: View, source: str, diff: str) -> Iterator[Node]:
    """Yields the nodes that the diff deletes, but that the brain will hold until the next snapshot or `learn --git`."""
    for patch in file_patches(diff):
        if patch.before:
            # Nodes that were read from the files are already up to date.
            nodes = [node for node in nodes_in_files(view, source, [patch.before]) if not symbol_props(node)]
            yield from _symbols_removed(patch, nodes) if patch.after else nodes


def _symbols_removed(patch: FilePatch, nodes: list[Node]) -> Iterator[Node]:
    """Yields each symbol whose defining line is removed, unless a line that is added to the file has its name."""
    lines = [line for hunk in patch.hunks for line in hunk]
    removed_lines = {line.source_line_no: line.value for line in lines if line.is_removed}
    removed_names = names_defined_in(removed_lines.values())
    added_words = {word for line in lines if line.is_added for word in _WORD.findall(line.value)}
    symbols = [node for node in nodes if node.kind == CODE and not node.is_file]
    name_counts = Counter(map(bare_name, symbols))
    for node in symbols:
        name = bare_name(node)
        is_at_its_line = name in _WORD.findall(removed_lines.get(node.line, ""))
        # The snapshot may be of another commit than the diff's base, so that its line numbers are off.
        is_known_by_name = name in removed_names and name_counts[name] == 1
        if (is_at_its_line or is_known_by_name) and name not in added_words:
            yield node


def _facts_about_missing_code(view: View, source: str, paths: Collection[str]) -> dict[Fact, set[str]]:
    """Maps each fact whose subject has already gone from one of these files to the paths of those files."""
    path_by_id = {file_node(path, source).id: path for path in paths}
    path_by_stem = {"".join(filter(str.isalnum, path.rpartition(".")[0].lower())): path for path in paths}

    def former_path(id: str) -> str | None:
        if source_of(id) != source:
            return path_by_id.get(id)
        departure = view.get(Departure, id)
        if departure:
            return departure.path if departure.path in paths else None
        # Of a snapshot's deleted node only the id is left. graphify starts that with the path of the node's file.
        words = gid_of(id).lower().split("_")
        stems = ("".join(words[:count]) for count in range(len(words), 0, -1))
        return next((path_by_stem[stem] for stem in stems if stem in path_by_stem), None)

    found = {}
    for fact in view.record.facts.values():
        if scope_of(fact) in (source, FACTS):
            former_paths = {path for path in map(former_path, view.missing_links(fact)) if path}
            if former_paths:
                found[fact] = former_paths
    return found
