"""A fact's evidence is the code that it was written about. This records it, and tells whether it still holds."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from synaptide.code.text import nodes_in, props_of, text_of
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.index.terms import terms
from synaptide_adapters.extractors.outline import CLASS, CONSTANT, FILE, PIECE, SECTION, short_hash
from synaptide_adapters.extractors.statements import statements
from synaptide_schema.entries import Evidence
from synaptide_schema.rows import Fact, Link, Node, Tombstone
from synaptide_schema.symbols import SymbolProps, bare_name

KEPT_CHARS = 50_000
"""Of a longer symbol only the hash is kept, so its difference cannot be shown."""
_SHORT_CODE = 250
"""The name of code with fewer characters than this is much of what it says, so the name is evidence too."""
_FACT_CHARS = 4000
_MOST_STATEMENTS = 12
_RARE = 2
_NEARLY_THE_BEST = 0.6
_WORD = re.compile(r"\w+")


def evidence_for(view: View, fact: Fact, node: Node) -> Evidence | None:
    """Returns the evidence of a fact that is about this node as it is now, or None if the node's code is unknown."""
    props = props_of(view, node)
    if not props:
        return None
    said, name = f"{fact.title or ''} {fact.text}"[:_FACT_CHARS], bare_name(node)
    evidence, text = Evidence((fact.id, node.id), props.hash), text_of(view, node)
    if props.type != FILE:
        if props.size < _SHORT_CODE or name in _WORD.findall(said):
            evidence = evidence._replace(name=_hash(name))
    elif text.strip():
        parts, text = _parts_spoken_of(view, node, text, said)
        evidence = evidence._replace(parts=parts)
    else:
        text = ""
    is_shared = (node.source, node.file) not in view.overlaid
    return evidence._replace(text=text) if is_shared and len(text) <= KEPT_CHARS else evidence


def holds(view: View, evidence: Evidence) -> bool:
    """Tells whether the code is still as it was when the fact was written or confirmed."""
    node = view.record.nodes.get(evidence.ends[1])
    props = props_of(view, node) if node else None
    if not (node and props):
        return True
    if props.hash == evidence.hash:
        return evidence.name in ("", _hash(bare_name(node)))
    if props.hash in evidence.earlier:
        return True
    if evidence.parts is None:
        return False
    if not evidence.parts:
        return True
    symbols = (props_of(view, other) for other in nodes_in(view, node.source, node.file))
    present = Counter(map(_symbol_part, filter(None, symbols)))
    return Counter(evidence.parts) <= present + _statement_parts(node.file, text_of(view, node, with_forgotten=True))


def complete_evidence(draft: Draft, node: Node) -> None:
    """Records what is missing from the evidence of the facts about a node. Call it before the node's code changes.

    A link without evidence is about the node as it has been so far.
    """
    for link in draft.attached(node.id, [Link]):
        known, tombstone = draft.get(Evidence, link.ends), draft.get(Tombstone, link.start)
        fact = tombstone.item if tombstone else draft.get(Fact, link.start)
        if not isinstance(fact, Fact) or (known and known.text):
            continue
        found = evidence_for(draft.view, fact, node)
        if found and not known:
            draft.put(found)
        elif found and known and known.hash == found.hash:
            draft.put(known._replace(text=found.text))


def restart_evidence(draft: Draft, node: Node) -> None:
    """Drops the evidence that holds for a node whose code is about to be hashed in another way, though it is the same.

    The facts are then about the node as it will be. Those that are marked stay marked.
    """
    for evidence in draft.attached(node.id, [Evidence]):
        if holds(draft.view, evidence):
            draft.drop(evidence)


def still_has_its_lines(symbol_text: str, file_text: str) -> bool:
    """Tells whether every line of a symbol is still in its file. The last line may have been cut short."""
    *whole_lines, last = map(str.strip, symbol_text.split("\n"))
    return last in file_text and {"", *map(str.strip, file_text.split("\n"))}.issuperset(whole_lines)


def _parts_spoken_of(view: View, file: Node, text: str, said: str) -> tuple[tuple[str, ...], str]:
    """Returns the parts of a file that a fact is about, as their hashes and as one text of their lines.

    `said` is the fact's text. The parts are the symbols that it names and the statements that share its words.
    """
    words, written = set(terms(said)), set(_WORD.findall(said))
    parts, lines, shown = [], text.split("\n"), set[int]()
    for node in view.in_file(file.file):
        name = bare_name(node)
        props = props_of(view, node) if node.source == file.source and _is_named(name, words, written) else None
        if not props or props.type in (FILE, CLASS, SECTION, PIECE):
            continue
        is_plain_word = len(terms(name)) < 2 and f"{name}(" not in said and f"`{name}`" not in said
        if props.type == CONSTANT or not is_plain_word:
            parts.append(_symbol_part(props))
            shown.update(range(props.start - 1, props.end))
    chosen = set(_statements_sharing(statements(file.file, text), words))
    parts += [_hash(each) for each in statements(file.file, text) if each in chosen]
    for statement in chosen:
        shown.update(_lines_of(lines, set(_WORD.findall(statement))))
    return tuple(sorted(parts)), "\n".join(lines[number] for number in sorted(shown) if number < len(lines))


def _is_named(name: str, words: set[str], written: set[str]) -> bool:
    parts = {term for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name) for term in terms(part)}
    return name in written or (bool(parts) and parts <= words)


def _statements_sharing(every: tuple[str, ...], words: set[str]) -> Iterator[str]:
    """Yields the statements that have most of these words. A rare word counts for more, and a number for most."""
    shared = {each: words.intersection(terms(each)) for each in set(every)}
    shared = {each: found for each, found in shared.items() if found}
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
    """Returns the numbers of the lines that have most of a statement's tokens. It may be wrapped over several."""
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
