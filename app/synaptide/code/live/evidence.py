"""What code a fact was written about, and whether that code is still as it was."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from synaptide.code.live.text import nodes_in, text_of
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.index.terms import terms
from synaptide_adapters.extractors.outline import CLASS, CONSTANT, FILE, PIECE, SECTION, short_hash
from synaptide_adapters.extractors.statements import statements
from synaptide_schema.entries import Evidence
from synaptide_schema.rows import Fact, Link, Node, Tombstone
from synaptide_schema.symbols import SymbolProps, bare_name, symbol_props

KEPT_CHARS = 50_000
"""Of a longer symbol only the hash is kept, so its difference cannot be shown."""
_SHORT_CODE = 250
"""In characters without layout. The name of code this short is much of what it says, and so is evidence too."""
_FACT_CHARS = 4000
_MOST_STATEMENTS = 12
_RARE = 2
_NEARLY_THE_BEST = 0.6
_WORD = re.compile(r"\w+")


def evidence_for(view: View, fact: Fact, node: Node) -> Evidence | None:
    """None for a node that the extractor did not make."""
    if not (props := symbol_props(node)):
        return None
    said, name = f"{fact.title or ''} {fact.text}"[:_FACT_CHARS], bare_name(node)
    evidence = Evidence((fact.id, node.id), props.hash)
    if props.type == FILE and (text := text_of(view, node)).strip():
        parts, text = _pointed_to(view, node, text, said)
        evidence = evidence._replace(parts=parts)
    elif props.type == FILE:
        text = ""
    else:
        text = text_of(view, node)
        if props.size < _SHORT_CODE or name in _WORD.findall(said):
            evidence = evidence._replace(name=_hash(name))
    is_shared = (node.source, node.file) not in view.overlaid
    return evidence._replace(text=text) if is_shared and len(text) <= KEPT_CHARS else evidence


def holds(view: View, evidence: Evidence) -> bool:
    node = view.record.nodes.get(evidence.ends[1])
    if not node or not (props := symbol_props(node)):
        return True
    if props.hash == evidence.hash:
        return evidence.name in ("", _hash(bare_name(node)))
    if props.hash in evidence.earlier:
        return True
    if evidence.parts is None:
        return False
    if not evidence.parts:
        return True
    present = Counter(map(_symbol_part, filter(None, map(symbol_props, nodes_in(view, node.source, node.file)))))
    return Counter(evidence.parts) <= present + _statement_parts(node.file, text_of(view, node, with_forgotten=True))


def complete_evidence(draft: Draft, node: Node) -> None:
    """For a node that is about to change. A link that came without evidence is about the node as it has been."""
    for link in draft.attached(node.id, [Link]):
        known, tombstone = draft.get(Evidence, link.ends), draft.get(Tombstone, link.start)
        fact = tombstone.item if tombstone else draft.get(Fact, link.start)
        found = evidence_for(draft.view, fact, node) if isinstance(fact, Fact) and not (known and known.text) else None
        if found and (not known or known.hash == found.hash):
            draft.put(known._replace(text=found.text) if known else found)


def _pointed_to(view: View, file: Node, text: str, said: str) -> tuple[tuple[str, ...], str]:
    """The hashes and the lines of the symbols that a fact names, and of the statements that share its words."""
    words, written = set(terms(said)), set(_WORD.findall(said))
    parts, lines, shown = [], text.split("\n"), set[int]()
    for node in view.in_file(file.file):
        if node.source == file.source and _is_named(bare_name(node), words, written):
            props = symbol_props(node)
            if props and props.type not in (FILE, CLASS, SECTION, PIECE):
                is_plain_word = len(terms(bare_name(node))) < 2 and f"{bare_name(node)}(" not in said
                if props.type == CONSTANT or not is_plain_word or f"`{bare_name(node)}`" in said:
                    parts.append(_symbol_part(props))
                    shown.update(range(props.start - 1, props.end))
    chosen = set(_statements_sharing(statements(file.file, text), words))
    parts += [_hash(each) for each in statements(file.file, text) if each in chosen]
    for statement in chosen:
        tokens = set(_WORD.findall(statement))
        shown.update(_lines_of(lines, tokens))
    return tuple(sorted(parts)), "\n".join(lines[number] for number in sorted(shown) if number < len(lines))


def _is_named(name: str, words: set[str], written: set[str]) -> bool:
    parts = {term for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name) for term in terms(part)}
    return name in written or (bool(parts) and parts <= words)


def _statements_sharing(every: tuple[str, ...], words: set[str]) -> Iterator[str]:
    """A word says more the fewer statements have it, and a number says most."""
    shared = {each: found for each in set(every) if (found := words.intersection(terms(each)))}
    holders = Counter(word for found in shared.values() for word in found)
    worth = {word: math.log(1 + len(every) / count) * (1 + word[0].isdigit()) for word, count in holders.items()}
    scores = {
        each: math.fsum(map(worth.__getitem__, found))
        for each, found in shared.items()
        if len(found) > 1 or holders[min(found)] <= _RARE
    }
    best = sorted(scores, key=lambda each: (-scores[each], each))[:_MOST_STATEMENTS]
    for each in best:
        states_a_value = any(word[0].isdigit() for word in shared[each])
        if states_a_value or scores[each] >= _NEARLY_THE_BEST * scores[best[0]]:
            yield each


def _lines_of(lines: list[str], tokens: set[str]) -> list[int]:
    """Those that hold the most of a statement, which may be wrapped over several."""
    held = [len(tokens.intersection(_WORD.findall(line))) for line in lines]
    most = max(held)
    return [number for number, count in enumerate(held) if count == most][:_RARE]


def _symbol_part(props: SymbolProps) -> str:
    return _hash(f"{props.qualified.rpartition('.')[2]} {props.hash}")


@lru_cache(maxsize=64)
def _statement_parts(path: str, text: str) -> Counter[str]:
    return Counter(map(_hash, statements(path, text)))


def _hash(text: str) -> str:
    return short_hash(text.encode())
