"""Checks a running brain, and rebuilds what is derived. It never drops a fact."""

import shutil

from synaptide.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.facts.validity import settle_validity
from synaptide.operations.aftermath import backup_of
from synaptide.retrieval.index import SearchIndex
from synaptide.settings import NO_MODEL
from synaptide_schema.api.operations import Examine, Examined, Finding
from synaptide_schema.errors import Damaged
from synaptide_schema.record import Changeset
from synaptide_schema.times import DAY, iso, now

_MIB = 2**20
_SPARE_DISK = 200 * _MIB
_MODEL_SECONDS = 20


def examine(brain: Brain, request: Examine) -> Examined:
    brain.caller.require_whole_brain("admin", "The doctor")
    with brain.keeper.turn():
        findings = [_store(brain, request.fix)]
        if findings[0]["state"] != "fault":
            findings += [_record(brain, request.fix), _view(brain, request.fix)]
    return Examined(findings=[*findings, _model(brain), _disk(brain), _backups(brain)])


def _store(brain: Brain, fix: bool) -> Finding:
    store = brain.keeper.store
    try:
        brain.keeper.flush()
        stored = store.load()
    except Damaged as damage:
        rescue = brain.backups.take(lambda: backup_of(brain.keeper), "rescued", keep=1)
        way_back = f"Run `synaptide stop`, then `synaptide backup restore --force {rescue}`"
        return Finding(check="store", state="fault", detail=f"{damage}. What is in memory was saved. {way_back}.")
    with brain.reading() as view:
        difference = Changeset.between(stored, view.record)
    if difference and not fix:
        detail = f"{len(difference):,} rows differ between the store and the service's memory. Run with --fix."
        return Finding(check="store", state="fault", detail=detail)
    if difference:
        # Whichever side a row is missing from, it is kept; where both have it, memory holds what was acknowledged.
        rows = list(difference.new)
        brain.keeper.reload()
        brain.write("doctor", lambda draft: draft.put_all(rows))
    if fix:
        store.compact()
    detail = f"{len(stored):,} rows read back from {store.dialect}{', and compacted' if fix else ''}."
    return Finding(check="store", state="fixed" if difference else "ok", detail=detail)


def _record(brain: Brain, fix: bool) -> Finding:
    def plan(draft: Draft) -> int:
        record = draft.view.record
        draft.put_all([*record.parked.values(), *record.entries.values()])
        settle_validity(draft, list(record.facts.values()))
        return len(draft.changeset())

    if wrong := brain.write("doctor", plan, dry_run=not fix):
        detail = f"{wrong:,} derived rows (validity, or what is parked) were out of step."
        return Finding(check="record", state="fixed" if fix else "fault", detail=detail)
    return Finding(check="record", state="ok", detail="Every link, supersession and validity is in step.")


def _view(brain: Brain, fix: bool) -> Finding:
    with brain.reading() as view:
        wrong = _wrongly_indexed(view)
    if fix:
        brain.keeper.reload()
    if wrong:
        return Finding(check="view", state="fixed" if fix else "fault", detail=f"{wrong:,} items were indexed wrongly.")
    return Finding(check="view", state="ok", detail=f"Every node and fact is indexed{', anew' if fix else ''}.")


def _wrongly_indexed(view: View) -> int:
    index, wrong = view.index(SearchIndex), 0
    for id in (*view.record.nodes, *view.record.facts):
        try:
            wrong += not (view.items[view.slots[id]] == index.item(view.slots[id]) == view.item(id))
        except LookupError:
            wrong += 1
    return wrong


def _model(brain: Brain) -> Finding:
    if brain.settings.model == NO_MODEL:
        return Finding(check="model", state="ok", detail="Switched off: search goes by words alone.")
    with brain.reading() as view:
        meanings = view.index(SearchIndex).meanings
    if meanings.is_loading:
        meanings.wait(_MODEL_SECONDS)
    if not meanings.encoder:
        return Finding(check="model", state="warning", detail=f"Search goes by words alone. {meanings.notice}")
    return Finding(check="model", state="ok", detail=f"{meanings.encoder.name}; {meanings.pending:,} texts to embed.")


def _disk(brain: Brain) -> Finding:
    used = sum(path.stat().st_size for path in brain.folder.path.rglob("*") if path.is_file())
    free = shutil.disk_usage(brain.folder.path).free
    detail = f"The brain takes {used // _MIB:,} MiB, and {free // _MIB:,} MiB are free."
    if free < used + _SPARE_DISK:
        return Finding(check="disk", state="warning", detail=f"{detail} A large sync needs room for a second copy.")
    return Finding(check="disk", state="ok", detail=detail)


def _backups(brain: Brain) -> Finding:
    files = brain.backups.files()
    if not files:
        detail = "None yet; a running service takes one a day." if brain.settings.backups_kept else "Switched off."
        return Finding(check="backups", state="ok", detail=detail)
    newest = files[-1].stat().st_mtime
    detail = f"{len(files)} in {brain.backups.folder}, the newest from {iso(round(newest))}."
    return Finding(check="backups", state="warning" if now() - newest > 7 * DAY else "ok", detail=detail)
