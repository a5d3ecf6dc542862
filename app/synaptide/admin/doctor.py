"""Checks a running brain, and rebuilds what is derived. It never drops a fact."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from synaptide.admin.after_write import backup_of
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.facts.validity import settle_validity
from synaptide.index.search_index import SearchIndex
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_adapters.stores.base import Query
from synaptide_schema.api.operations import CheckResult, Examine, Examined
from synaptide_schema.entries import ItemEntry
from synaptide_schema.errors import Damaged, SynaptideError
from synaptide_schema.record import Changeset
from synaptide_schema.settings import NO_MODEL
from synaptide_schema.times import DAY, iso

_MIB = 2**20
_SPARE_DISK = 200 * _MIB
_MODEL_SECONDS = 20
_CYPHER_SECONDS = 20


def examine(brain: Brain, request: Examine) -> Examined:
    brain.caller.require_whole_brain("admin", "The doctor")
    with brain.writer.turn():
        findings = [_store(brain, request.fix)]
        if findings[0]["state"] != "fault":
            findings += [_record(brain, request.fix), _view(brain, request.fix)]
    return Examined(findings=[*findings, _cypher(brain), _model(brain), _disk(brain), _backups(brain)])


def _store(brain: Brain, fix: bool) -> CheckResult:
    store = brain.writer.store
    if brain.writer.mend_store():
        detail = "Its file had been damaged, and was written anew from the service's memory. Check the disk."
        return CheckResult(check="store", state="fixed", detail=detail)
    try:
        brain.writer.flush()
        stored = store.load()
    except Damaged as damage:
        rescue = brain.part(OwnBackups).take(lambda: backup_of(brain.writer), "rescued", keep=1)
        way_back = f"Run `synaptide stop`, then `synaptide backup restore --force {rescue}`"
        return CheckResult(check="store", state="fault", detail=f"{damage}. What is in memory was saved. {way_back}.")
    with brain.reading() as view:
        difference = Changeset.between(stored, view.record)
    if difference and not fix:
        detail = f"{len(difference):,} rows differ between the store and the service's memory. Run with --fix."
        return CheckResult(check="store", state="fault", detail=detail)
    if difference:
        # Whichever side a row is missing from, it is kept; where both have it, memory holds what was acknowledged.
        rows = list(difference.new)
        brain.writer.reload()
        brain.write("doctor", lambda draft: draft.put_all(rows))
    if fix:
        store.compact()
    detail = f"{len(stored):,} rows read back{', and compacted' if fix else ''}."
    return CheckResult(check="store", state="fixed" if difference else "ok", detail=detail)


def _record(brain: Brain, fix: bool) -> CheckResult:
    def plan(draft: Draft) -> int:
        record = draft.view.record
        draft.put_all([*record.parked.values(), *(row for row in record if isinstance(row, ItemEntry))])
        settle_validity(draft, list(record.facts.values()))
        return len(draft.changeset())

    wrong = brain.write("doctor", plan, dry_run=not fix)
    if wrong:
        detail = f"{wrong:,} derived rows (validity, or what is parked) were out of step."
        return CheckResult(check="record", state="fixed" if fix else "fault", detail=detail)
    return CheckResult(check="record", state="ok", detail="Every link, supersession and validity is in step.")


def _view(brain: Brain, fix: bool) -> CheckResult:
    with brain.reading() as view:
        wrong = _wrongly_indexed(view)
    if fix:
        brain.writer.reload()
    if wrong:
        return CheckResult(
            check="view", state="fixed" if fix else "fault", detail=f"{wrong:,} items were indexed wrongly."
        )
    return CheckResult(check="view", state="ok", detail=f"Every node and fact is indexed{', anew' if fix else ''}.")


def _wrongly_indexed(view: View) -> int:
    index, wrong = view.index(SearchIndex), 0
    for id in (*view.record.nodes, *view.record.facts):
        try:
            wrong += not (view.items[view.slots[id]] == index.item(view.slots[id]) == view.item(id))
        except LookupError:
            wrong += 1
    return wrong


def _cypher(brain: Brain) -> CheckResult:
    """Asks one query, in another thread, so that an engine that hangs does not hold up the other findings."""
    store = brain.writer.store
    thread = ThreadPoolExecutor(1)
    answer = thread.submit(store.query, Query("MATCH (n:Node) RETURN count(n)", {}, 1))
    thread.shutdown(wait=False)
    try:
        answer.result(_CYPHER_SECONDS)
    except TimeoutError:
        detail = f"Cypher is out for now: no answer within {_CYPHER_SECONDS} seconds. Its graph may be being built."
        return CheckResult(check="cypher", state="warning", detail=detail)
    except SynaptideError as error:
        return CheckResult(check="cypher", state="warning", detail=str(error))
    return CheckResult(check="cypher", state="ok", detail=f"It answers, in the dialect of {store.dialect}.")


def _model(brain: Brain) -> CheckResult:
    if brain.settings.model == NO_MODEL:
        return CheckResult(check="model", state="ok", detail="Switched off: search goes by words alone.")
    with brain.reading() as view:
        embeddings = view.index(SearchIndex).embeddings
    if embeddings.is_loading:
        embeddings.wait(_MODEL_SECONDS)
    if not embeddings.encoder:
        return CheckResult(check="model", state="warning", detail=f"Search goes by words alone. {embeddings.notice}")
    return CheckResult(
        check="model", state="ok", detail=f"{embeddings.encoder.name}; {embeddings.pending:,} texts to embed."
    )


def _disk(brain: Brain) -> CheckResult:
    used = sum(path.stat().st_size for path in brain.folder.path.rglob("*") if path.is_file())
    free = shutil.disk_usage(brain.folder.path).free
    detail = f"The brain takes {used // _MIB:,} MiB, and {free // _MIB:,} MiB are free."
    if free < used + _SPARE_DISK:
        return CheckResult(check="disk", state="warning", detail=f"{detail} A large sync needs room for a second copy.")
    return CheckResult(check="disk", state="ok", detail=detail)


def _backups(brain: Brain) -> CheckResult:
    backups = brain.part(OwnBackups)
    files = backups.files()
    if not files:
        detail = "None yet; a running service takes one a day." if brain.settings.backups_kept else "Switched off."
        return CheckResult(check="backups", state="ok", detail=detail)
    sound = backups.newest_sound()
    if not sound or sound[0] != files[-1]:
        detail = f"{files[-1]} is damaged. Take another with `synaptide backup create`, and check the disk."
        return CheckResult(check="backups", state="warning", detail=detail)
    detail = f"{len(files)} in {backups.folder}, the newest from {iso(round(files[-1].stat().st_mtime))}."
    return CheckResult(check="backups", state="warning" if backups.age() > 7 * DAY else "ok", detail=detail)
