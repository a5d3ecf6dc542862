"""Stores the journal's tasks, takes them in from past conversations, and lets them fade or erases them."""

from collections.abc import Callable, Iterator

from synaptide.briefs.journal.notes import TaskNotes, after_prompt
from synaptide.briefs.journal.recalling import describe_tasks, task_id
from synaptide.briefs.prompts import slash_command, users_words
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.index.derived_words import erase_derived
from synaptide.usage.namespaces import Owner
from synaptide_schema import limits
from synaptide_schema.api.journal import ErasedTasks, EraseTasks, PastConversation, Tasks
from synaptide_schema.entries import LastReset, Task, TaskChange
from synaptide_schema.errors import Invalid, NotFound
from synaptide_schema.times import DAY, now

_MOST_CHANGES = 30


def keep(brain: Brain, notes: TaskNotes, source: str, user: str | None) -> None:
    if task := notes.task(Owner.of(brain.caller, user).personal, source, brain.caller.branch):
        changed = list(notes.changed)
        brain.write_soon("journal", lambda draft: _put(draft, task, changed))


def _put(draft: Draft, task: Task, changed: list[str]) -> None:
    if not ((known := draft.get(Task, task.identity)) and not known.asked):
        draft.put(task)
        draft.put_all(TaskChange((id,), task.namespace, task.key) for id in changed[:_MOST_CHANGES] if draft.item(id))


def file_id(view: View, source: str, path: str) -> str | None:
    return next((node.id for node in view.in_file(path) if node.source == source and node.is_file), None)


def take_in(brain: Brain, request: PastConversation) -> Tasks:
    """Gives the tasks that are new. Those that have faded by now are left out."""
    brain.caller.require_source(request.source)
    namespace = Owner.of(brain.caller, request.user).personal
    with brain.reading() as view:
        replayed = list(_replayed(view, request))
        made = ((notes.task(namespace, request.source, request.branch or ""), notes) for notes in replayed)
        new = {
            task.key: (task, list(notes.changed))
            for task, notes in made
            if task and task.at > now() - limits.JOURNAL_DAYS * DAY and not view.get(Task, task.identity)
        }
        reply = describe_tasks(view, [task for task, _ in new.values()], {key: ids for key, (_, ids) in new.items()})

    def plan(draft: Draft) -> None:
        for task, changed in new.values():
            _put(draft, task, changed)

    brain.write("journal", plan, request.dry_run)
    return reply


def _replayed(view: View, request: PastConversation) -> Iterator[TaskNotes]:
    notes, is_closing = None, False
    taken: set[str] = set()
    for step in request.steps:
        if step.kind == "prompt":
            is_closing = bool(text := users_words(step.text))
            text = text or slash_command(step.text)
            if not text:
                continue
            if notes and notes.task("", "", ""):
                taken.add(notes.key)
            following = after_prompt(notes, request.session, text, min(step.at, now()), taken.__contains__)
            if following is not notes:
                notes = following
                yield notes
        elif notes and step.kind == "reply" and is_closing:
            notes.note_reply(step.text)
        elif notes and step.kind == "edit":
            is_closing = True
            notes.note_edit()
            notes.changed.update(dict.fromkeys(filter(None, [file_id(view, request.source, step.text)])))
        elif notes and step.kind != "reply":
            notes.note_command(step.text, step.kind == "failure")


def erase(brain: Brain, request: EraseTasks) -> ErasedTasks:
    """For good: the store and the service's own backups are written anew."""
    if bool(request.ids) == request.everything:
        raise Invalid("Name the `ids` of tasks to erase, or pass `everything`.")
    namespace = Owner.of(brain.caller, request.user).personal

    def plan(draft: Draft) -> ErasedTasks:
        own = [t for t in draft.view.all(Task) if t.namespace == namespace and brain.caller.reaches(t.source)]
        if unknown := set(request.ids) - set(map(task_id, own)):
            raise NotFound(f"Your journal has no task {min(unknown)[:100]!r}. `synaptide journal` lists them.")
        chosen = {
            t for t in own if task_id(t) in request.ids or (request.everything and request.source in (None, t.source))
        }
        _drop(draft, chosen.__contains__)
        draft.put_all(Task(task.namespace, task.key, task.source, task.at) for task in chosen)
        draft.put(LastReset(now()))
        erase_derived(draft, set(map(task_id, chosen)))
        return ErasedTasks(erased=sum(bool(task.asked) for task in chosen))

    return brain.write("erase_journal", plan)


def drop_old_tasks(brain: Brain) -> None:
    brain.write("drop_journal", lambda draft: _drop(draft, lambda task: task.at < now() - limits.JOURNAL_DAYS * DAY))


def _drop(draft: Draft, is_chosen: Callable[[Task], bool]) -> None:
    chosen = {task.identity for task in draft.view.all(Task) if is_chosen(task)}
    for identity in chosen:
        draft.discard(Task, identity)
    for change in draft.view.record.with_parked(TaskChange) if chosen else ():
        if (change.namespace, change.key) in chosen:
            draft.drop(change)
