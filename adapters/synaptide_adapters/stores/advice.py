"""Says what to write instead, where a query has gone wrong in one of the usual ways."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from synaptide_adapters.stores import layout
from synaptide_adapters.stores.guard import Statement, read

_KEYWORDS = """MATCH OPTIONAL WHERE RETURN WITH UNWIND ORDER LIMIT SKIP DISTINCT UNION CONTAINS STARTS ENDS CREATE MERGE
DELETE DETACH COUNT COLLECT""".split()
_MEANT = {"name": "label", "path": "file", "filename": "file", "type": "kind", "content": "text", "body": "text"}
_PLACE = re.compile(r"line: (\d+), (?:offset: (\d+)|column: (\d+))")
_MISSING_TYPE = re.compile(r"Table (\w+) does not exist")
_MISSING_PROPERTY = re.compile(r"Cannot find property (\w+) for (\w+)")
_ENGINE_TALK = re.compile(r"^(?:Binder|Runtime|Conversion|Catalog|Overflow) exception: ")
_NEAR_CHARS = 40


def unknown_name(statement: Statement) -> str | None:
    """Advice on the first label that the graph lacks, or on a property that a labelled variable lacks."""
    words = [statement.text[token.start : token.end] for token in statement.tokens]
    labels: dict[str, str] = {}
    for variable, label in _labelled(words):
        if not (known := next((name for name in layout.LABELS if name.lower() == label.lower()), None)):
            return (
                f"There is no label `{label[:_NEAR_CHARS]}`. All code is `Node`, and what people know is `Fact`. For "
                "functions, write `MATCH (n:Node) WHERE n.label ENDS WITH '()' RETURN n.label, n.file`."
            )
        labels[variable] = known if labels.get(variable, known) == known else ""
    rebound = {after for before, after in pairwise(words) if before.upper() == "AS"}
    for before, variable, dot, name in zip(["", *words], words, words[1:], words[2:], strict=False):
        label = labels.get(variable, "") if before != "." and dot == "." and variable not in rebound else ""
        if label and name.isidentifier() and name.lower() not in layout.LABELS[label].columns:
            return _about_property(variable, name, label)
    return None


def _labelled(words: list[str]) -> Iterator[tuple[str, str]]:
    for place in (place for place, word in enumerate(words) if word == "("):
        match words[place + 1 : place + 4]:
            case [":", label, *_] if label.isidentifier():
                yield "", label
            case [variable, ":", label] if label.isidentifier():
                yield variable, label


def _about_property(variable: str, name: str, label: str) -> str:
    columns = list(layout.LABELS[label].columns)
    meant = _MEANT.get(name.lower()) or next(iter(get_close_matches(name.lower(), columns, 1)), None)
    meant = "title" if (label, meant) == ("Fact", "label") else meant
    instead = f" Write `{variable}.{meant}`." if meant in columns else ""
    return f"There is no property `{name[:_NEAR_CHARS]}`.{instead} A {label} has {', '.join(columns)}."


def explained(text: str, message: str) -> str:
    """For the message with which an engine has refused this text."""
    statement = read(text)
    if place := _PLACE.search(message):
        return _about_syntax(statement, int(place[1]), int(place[2]) if place[2] else int(place[3]) - 1)
    if advice := unknown_name(statement):
        return advice
    if missing := _MISSING_TYPE.search(message):
        nearest = get_close_matches(missing[1].upper(), [*layout.STANDING_TYPES, *layout.OWN_TYPES], 1)
        instead = f"Write `{nearest[0]}`, or see" if nearest else "See"
        listing = "`MATCH ()-[e]->() RETURN DISTINCT type(e)`"
        return f"No relationship has the type `{missing[1]}`. {instead} them all with {listing}."
    if (missing := _MISSING_PROPERTY.search(message)) and not re.search(rf"\[\s*{missing[2]}\b", text):
        return _about_property(missing[2], missing[1], "Node")
    return f"The query failed: {_ENGINE_TALK.sub('', message)[:2000]}"


def _about_syntax(statement: Statement, line: int, column: int) -> str:
    offset = sum(len(each) + 1 for each in statement.text.split("\n")[: line - 1]) + column
    place = next((n for n, token in enumerate(statement.tokens) if token.end > offset), len(statement.tokens))
    for token in reversed(statement.tokens[max(place - 2, 0) : place + 1]):
        if token.kind == "word" and token.text not in _KEYWORDS:
            for keyword in get_close_matches(token.text, _KEYWORDS, 1, 0.75):
                return f"`{statement.text[token.start : token.end]}` is no word of Cypher. Write `{keyword}`."
    shape = "A query reads like `MATCH (n:Node) WHERE n.file = 'app.py' RETURN n.label`."
    if place == len(statement.tokens):
        return f"The query ends too early. {shape}"
    near = " ".join(statement.text[statement.tokens[place].start :].split())[:_NEAR_CHARS]
    return f"The query cannot be read from here on, in line {line}: `{near}`. {shape}"
