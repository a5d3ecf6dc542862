"""Lets callers who know Neo4j write two things that are errors in Kùzu, and rewrites a filter that Kùzu gets wrong."""

from collections.abc import Collection, Iterator, Sequence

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


def translate(statement: Statement) -> str:
    text = statement.text
    edits = *_type_as_label(statement), *_concatenation_first(statement), *_list_filters_as_values(statement)
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def may_see_synapses(statement: Statement) -> bool:
    """False only if each of its relationships has a type, and none is that."""
    words = ["", *(token.text.strip("`").upper() for token in statement.tokens), "", "", ""]
    dashes = (place for place, word in enumerate(words) if word == "-")
    are_typed = (words[n - 1] == "]" or (words[n + 1] == "[" and ":" in words[n + 2 : n + 4]) for n in dashes)
    return "SYNAPSE" in words or not all(are_typed)


def _list_filters_as_values(statement: Statement) -> Iterator[Edit]:
    """While its log holds deleted edges, Kùzu picks the wrong ones for `e.k IN list`, but not for `(...) = true`."""
    tokens = statement.tokens
    for place in range(len(tokens)) if any(token.text == "-" for token in tokens) else ():
        for condition in _conditions(tokens, place + 1) if _is_word(tokens, place, {"WHERE"}) else ():
            if any(token.text == "IN" or token.text.startswith(("LIST_", "ARRAY_")) for token in condition):
                yield condition[0].start, condition[0].start, " (("
                yield condition[-1].end, condition[-1].end, ") = true) "


def _conditions(tokens: Sequence[Token], start: int) -> list[list[Token]]:
    """The parts of a WHERE that must all hold. They are kept apart, so that the others can still use an index."""
    parts: list[list[Token]] = [[]]
    whole: list[Token] = []
    depth, has_choice = 0, False
    for place in range(start, len(tokens)):
        token = tokens[place]
        depth += _DEPTH.get(token.text, 0) + _is_word(tokens, place, {"CASE"}) - _is_word(tokens, place, {"END"})
        if depth < 0 or (depth == 0 and (token.text in ("|", ",") or _is_word(tokens, place, _CLAUSES))):
            break
        whole.append(token)
        has_choice |= depth == 0 and _is_word(tokens, place, {"OR", "XOR"})
        if depth == 0 and _is_word(tokens, place, {"AND"}):
            parts.append([])
        else:
            parts[-1].append(token)
    return [whole] if has_choice else parts


def _is_word(tokens: Sequence[Token], place: int, words: Collection[str]) -> bool:
    """Whether it is one of these keywords, and not a property, a parameter or the end of `STARTS WITH`."""
    return tokens[place].text in words and not (place and tokens[place - 1].text in (".", "$", ":", "STARTS", "ENDS"))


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
