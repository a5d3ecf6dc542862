"""Checks what a raw write made of the record, and fills in what its author may leave out."""

import math
import re
from typing import Any, get_args

import orjson

from synaptide.code.erasing import note_altered
from synaptide.core.draft import Draft
from synaptide.facts.remembering import next_sequence
from synaptide.facts.validity import settle_validity
from synaptide_schema import limits
from synaptide_schema.api.facts import FactKind
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import FACTS, FILES, SOURCE_PATTERN, check_source, digest, fact_ids, gid_of, source_of
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import (
    NO_PROPS,
    Edge,
    Erasure,
    Fact,
    Link,
    Node,
    Row,
    Source,
    Supersession,
    Synapse,
    Tombstone,
)
from synaptide_schema.times import now

_WRITABLE = (Node, Fact, Edge, Link, Supersession, Synapse)
_MOST_USES = 2**53
"""Learning adds to a count, which must still fit the store's integers."""


def plan_raw_write(draft: Draft, after: Record) -> None:
    record = draft.view.record
    changes = Changeset.between(record, after)
    old, new = changes.old, changes.new
    if after.revision != record.revision or not all(isinstance(row, _WRITABLE) for row in (*old, *new)):
        raise _refusal("it changes Forgotten or Bookkeeping, which only the service keeps")
    for row in old:
        draft.drop(row)
    for number, row in enumerate(new):
        draft.put(_completed(draft, row, number))
    note_altered(draft, old.nodes.values())
    superseded = (draft.get(Fact, row.end) for side in (old, new) for row in side.supersessions.values())
    ended_by_hand = (
        f for f in draft.drafted(Fact) if f.valid_until != getattr(old.facts.get(f.id), "valid_until", None)
    )
    for fact in draft.drafted(Fact):
        if fact.id in old.facts and fact.at != old.facts[fact.id].at:
            draft.put(fact._replace(stamped=False))
    for fact in [
        draft.get(Fact, fact.id) or fact for fact in ended_by_hand
    ]:  # `valid_until` is derived, so keep what was meant as the expiry.
        draft.put(fact._replace(expires_at=fact.valid_until))
    settle_validity(draft, [*old.facts.values(), *draft.drafted(Fact), *filter(None, superseded)])


def _refusal(cause: str) -> Invalid:
    return Invalid(f"The write was refused whole, because {cause}.")


def _completed(draft: Draft, row: Row, number: int) -> Row:
    if isinstance(row, Node):
        _check_id(draft, row.id)
        row = _filled(row, source=source_of(row.id), gid=gid_of(row.id), kind="node", label=gid_of(row.id))
        row = _filled(row, file="", text="")
        if row.id != f"{row.source}:{row.gid}":
            raise _refusal(f"the id {row.id!r} is not its node's `source`, a colon and its `gid`")
        if row.source != FILES and not draft.get(Source, check_source(row.source)):
            draft.put(Source(row.source, now()))
    elif isinstance(row, Fact):
        _check_id(draft, row.id)
        row = _filled(row, key=gid_of(row.id), kind="fact", at=now(), sequence=next_sequence(draft, number), digest="")
        row = _filled(row, stamped=False, ended=False)
        if row.id not in fact_ids(row.key, row.project) or not row.text or row.kind not in get_args(FactKind):
            raise _refusal(f"the fact {row.id!r} needs the id `{FACTS}:<key>`, a `text` and a known `kind`")
        if row.project is not None and not re.fullmatch(SOURCE_PATTERN, row.project):
            raise _refusal(f"the `project` of {row.id!r} would not be a source's name")
    elif isinstance(row, Link | Supersession) and row.start == row.end:
        raise _refusal(f"{row.start!r} would be about itself, or supersede itself")
    elif isinstance(row, Edge):
        row = _filled(row, source=source_of(row.start), weight=1.0, trust=1.0)
        if row.source != source_of(row.start):
            raise _refusal(f"the edge from {row.start!r} names another source than that node's")
    elif isinstance(row, Synapse):
        row = _filled(row, namespace="personal", uses=1, at=now()).renamed(lambda id: id)
        if row.start == row.end or row.weight is None or not 0 <= row.weight <= 1:
            raise _refusal("a synapse joins two different things, with a `weight` from 0 to 1")
        if not row.namespace or not 0 <= row.uses <= _MOST_USES:
            raise _refusal(f"a synapse needs a `namespace`, and a `count` from 0 to {_MOST_USES:,}")
    return _checked(_filled(row, props=NO_PROPS)) if hasattr(row, "props") else row


def _filled(row: Any, **defaults: object) -> Any:
    return row._replace(**{name: value for name, value in defaults.items() if getattr(row, name) is None})


def _check_id(draft: Draft, id: object) -> None:
    if not isinstance(id, str) or not gid_of(id):
        raise _refusal(f"{id!r} is not an id such as 'source:gid'")
    if draft.get(Tombstone, id) or (draft.get(Erasure, digest(id)) and not draft.view.item(id)):
        raise _refusal(f"{id} is forgotten, and only `restore` brings it back")


def _checked(row: Any) -> Any:
    for name, value in row._asdict().items():
        if isinstance(value, float) and not math.isfinite(value):
            raise _refusal(f"`{name}` would be {value}")
        if isinstance(value, str) and len(value) > limits.TEXT_CHARS and name != "props":
            raise _refusal(f"`{name}` would be over {limits.TEXT_CHARS:,} characters")
    try:
        is_object = isinstance(orjson.loads(row.props), dict)
    except orjson.JSONDecodeError:
        is_object = False
    if not is_object:
        raise _refusal("`props` would not be the JSON text of an object")
    return row
