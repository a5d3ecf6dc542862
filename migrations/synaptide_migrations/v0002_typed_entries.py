"""Format 2: each kind of entry is a row of its own, and a goal in words is no longer a fact that everyone sees.

Format 1 had one kind, `entry`, with a `shelf` that named what it was, a `name`, its `ends` and JSON text as `data`.
Facts also gain `stamped` and `ended`, which are false for the old ones and so need no step.
"""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

Row = dict[str, Any]


def _numbered(name: str) -> tuple[str, str]:
    """A namespace, and what followed it after a `#`. A branch's name may hold a `#` too."""
    namespace, _, rest = name.rpartition("#")
    return namespace, rest


def _use(name: str, data: Row) -> Row:
    namespace, number = _numbered(name)
    return {"type": "use", "namespace": namespace, "number": int(number), **data}


def _goal(name: str, _: Row) -> Row:
    namespace, source = _numbered(name)
    return {"type": "goal", "namespace": namespace, "source": source or None}


def _query(name: str, data: Row) -> Row:
    namespace, key = _numbered(name)
    return {"type": "storedquery", "namespace": namespace, "key": key, **data}


def _commits(name: str, data: Row) -> Row:
    namespace, source = _numbered(name)
    return {"type": "learnedcommits", "namespace": namespace, "source": source, **data}


def _reranker(name: str, data: Row) -> Row:
    last_use = data.pop("upto")
    return {"type": "trainedreranker", "namespace": name, "last_use": last_use, **data}


_WITH_ENDS: dict[str, Callable[[str, Any], Row]] = {
    "source-text": lambda _, data: {"type": "symboltext", **data},
    "changed": lambda _, data: {"type": "changemark", "digest": data},
    "relinked": lambda _, data: {"type": "relinktime", "at": data},
    "erased-edge": lambda name, data: {"type": "erasededge", "relation_hash": name, **data},
    "working": lambda name, data: {"type": "episodeline", "episode": name, "number": data},
    "transition": lambda name, data: {"type": "transition", "namespace": name, **data},
    "belief": lambda name, data: {"type": "storedbelief", "namespace": name, **data},
    "use": _use,
    "lighthouse": _goal,
    "query": _query,
}
_WITHOUT_ENDS: dict[str, Callable[[str, Any], Row]] = {
    "progress": lambda _, data: {"type": "learningprogress", **data},
    "gate": lambda name, data: {"type": "confidencegate", "namespace": name, **data},
    "preferences": lambda name, data: {"type": "storedpreferences", "namespace": name, "profile": json.dumps(data)},
    "history": _commits,
    "reranker": _reranker,
}


def upgrade(rows: list[Row]) -> list[Row]:
    return _with_private_goals([_typed(row) for row in rows])


def _typed(row: Row) -> Row:
    if row["type"] == "parked":
        return row | {"row": _typed(row["row"])}
    if row["type"] != "entry":
        return row
    shelf, name, data = row["shelf"], row["name"], json.loads(row["data"])
    if shelf in _WITHOUT_ENDS:
        return _WITHOUT_ENDS[shelf](name, data)
    return _WITH_ENDS[shelf](name, data) | {"ends": row["ends"]}


def _with_private_goals(rows: list[Row]) -> list[Row]:
    """Moves the words of each goal from the fact that pinning made into the pin. A fact in other use stays."""
    pinned = {id for row in rows if row["type"] == "goal" for id in row["ends"]}
    uses = Counter(id for row in rows if row["type"] != "goal" for id in _ends(row.get("row") or row))
    words = {
        row["id"]: row["text"]
        for row in rows
        if row["type"] == "fact" and row["id"] in pinned and not uses[row["id"]] and _was_made_by_pinning(row)
    }
    return [
        row | {"ends": [], "text": words[row["ends"][0]]} if row["type"] == "goal" and row["ends"][0] in words else row
        for row in rows
        if not (row["type"] == "fact" and row["id"] in words)
    ]


def _ends(row: Row) -> list[str]:
    return [row["start"], row["end"]] if "start" in row else list(row.get("ends", ()))


def _was_made_by_pinning(fact: Row) -> bool:
    has_details = any(fact.get(name) for name in ("title", "author", "episode", "topic", "expires_at"))
    return bool(fact["kind"] == "session" and fact["digest"].startswith(fact["key"]) and not has_details)
