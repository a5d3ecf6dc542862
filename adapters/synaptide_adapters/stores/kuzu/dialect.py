"""Lets callers who know Neo4j write two things that are errors in Kùzu, and spots a query that Kùzu gets wrong."""

from collections.abc import Iterator, Sequence

from synaptide_adapters.stores.guard import Statement, Token

Edit = tuple[int, int, str]

_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_KEYWORDS = frozenset(
    """AND AS ASC BY CALL CASE CONTAINS CREATE DELETE DESC DETACH DISTINCT ELSE END ENDS IN IS LIMIT MATCH MERGE NOT
    OPTIONAL OR ORDER RETURN SET SKIP STARTS THEN UNION UNWIND WHEN WHERE WITH XOR""".split()
)


def translate(statement: Statement) -> str:
    text = statement.text
    for start, end, new in sorted((*_type_as_label(statement), *_concatenation_first(statement)), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def may_filter_edges_by_list(statement: Statement) -> bool:
    """While its log holds deleted edges, Kùzu picks the wrong ones among the rest for such a filter."""
    words = [token.text for token in statement.tokens]
    return "-" in words and any(word == "IN" or word.startswith(("LIST_", "ARRAY_")) for word in words)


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
