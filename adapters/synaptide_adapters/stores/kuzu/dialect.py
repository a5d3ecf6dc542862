"""Lets callers who know Neo4j write two things that are errors in Kùzu, and rewrites a filter that Kùzu gets wrong."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from synaptide_adapters.stores.guard import Statement, Token

Edit = tuple[int, int, str]

_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_KEYWORDS = frozenset(
    """AND AS ASC BY CALL CASE CONTAINS CREATE DELETE DESC DETACH DISTINCT ELSE END ENDS IN IS LIMIT MATCH MERGE NOT
    OPTIONAL OR ORDER RETURN SET SKIP STARTS THEN UNION UNWIND WHEN WHERE WITH XOR""".split()
)
_CLAUSES = frozenset(
    "CALL CREATE DELETE DETACH HINT LIMIT MATCH MERGE OPTIONAL ORDER RETURN SET SKIP UNION UNWIND WITH".split()
)
_WANT_AN_OPERAND = frozenset("WHERE IN AND OR XOR NOT CONTAINS = < > + - * / %".split())


def translate(statement: Statement) -> str:
    text = statement.text
    edits = *_type_as_label(statement), *_concatenation_first(statement), *_list_filters_as_values(statement)
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _list_filters_as_values(statement: Statement) -> Iterator[Edit]:
    """While its log holds deleted edges, Kùzu picks the wrong ones for `e.k IN list`, but not for `(...) = true`."""
    tokens = statement.tokens
    may_have_edges = not statement.text.isascii() or any(token.text == "-" for token in tokens)
    for place in range(len(tokens) * may_have_edges):
        for first, last in _conditions(tokens, place) if _is_word(tokens, place, {"WHERE"}) else ():
            if any(token.text == "IN" or token.text.startswith(("LIST_", "ARRAY_")) for token in tokens[first:last]):
                # From one neighbour to the other, since a name outside ASCII is no token.
                start, end = tokens[first].end, tokens[last].start if last < len(tokens) else len(statement.text)
                yield from ((start, start, " (("), (end, end, ") = true) "))


def _conditions(tokens: Sequence[Token], where: int) -> Iterable[tuple[int, int]]:
    """The places around each part of a WHERE that must hold. They are kept apart, so the others can use an index."""
    borders, depth, has_choice, place = [where], 0, False, where + 1
    while place < len(tokens):
        text = tokens[place].text
        depth += _DEPTH.get(text, 0) + _is_word(tokens, place, {"CASE"}) - _is_word(tokens, place, {"END"})
        if depth < 0 or (depth == 0 and (text in ("|", ",") or _is_word(tokens, place, _CLAUSES))):
            break
        has_choice |= depth == 0 and _is_word(tokens, place, {"OR", "XOR"})
        borders += [place] * (depth == 0 and _is_word(tokens, place, {"AND"}))
        place += 1
    return pairwise([where, place] if has_choice else [*borders, place])


def _is_word(tokens: Sequence[Token], place: int, words: Collection[str]) -> bool:
    """Whether it is one of these keywords, and not a name that is spelled like it or the end of `STARTS WITH`."""
    if tokens[place].text not in words or not place:
        return False
    before = tokens[place - 1]
    is_adjacent = tokens[place].start - before.end <= 1  # Else a name outside ASCII may lie between.
    is_an_operand = tokens[place].text in _CLAUSES and before.text in _WANT_AN_OPERAND and is_adjacent
    return not (is_an_operand or before.text in ("STARTS", "ENDS") or (before.text in ".$" and is_adjacent))


def _type_as_label(statement: Statement) -> Iterator[Edit]:
    """Kùzu's name for type(r) is label(r)."""
    for token, following in zip(statement.tokens, statement.tokens[1:], strict=False):
        if token.text == "TYPE" and following.text == "(":
            yield token.start, token.end, "label"


def _concatenation_first(statement: Statement) -> Iterator[Edit]:
    """Kùzu reads `a + b CONTAINS c` as `a + (b CONTAINS c)`, which can never be right."""
    tokens = statement.tokens
    if not any(token.text == "+" for token in tokens):
        return
    for place, token in enumerate(tokens[1:-1], 1):
        width = 1 if token.text == "CONTAINS" else 2 * (token.text in ("STARTS", "ENDS"))
        if width and (tokens[place - 1].kind != "mark" or tokens[place - 1].text in ")]"):
            for side in (_sum(tokens, range(place - 1, -1, -1)), _sum(tokens, range(place + width, len(tokens)))):
                if side:
                    yield min(t.start for t in side), min(t.start for t in side), " ("
                    yield max(t.end for t in side), max(t.end for t in side), ") "


def _sum(tokens: Sequence[Token], places: range) -> list[Token]:
    """The tokens from the first of these places on, if they are operands joined by `+`."""
    found: list[Token] = []
    depth, adds = 0, False
    for place in places:
        token = tokens[place]
        depth += places.step * _DEPTH.get(token.text, 0)
        is_keyword = token.text in _KEYWORDS and (place == 0 or tokens[place - 1].text not in ".$")
        is_operator = token.kind == "mark" and token.text not in "+.$()[]{}"
        if depth < 0 or (depth == 0 and (is_keyword or is_operator)):
            break
        adds |= depth == 0 and token.text == "+"
        found.append(token)
    return found if adds and "+" not in (found[0].text, found[-1].text) else []
