"""Finds a user's past tasks, and words them."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from synaptide.briefs.journal.notes import TaskNotes
from synaptide.briefs.prompts import looks_back
from synaptide.code.erasing import nodes_within
from synaptide.code.written_refs import qualified_name, resolve_written
from synaptide.core.brain import Brain
from synaptide.core.view import View
from synaptide.index.terms import terms
from synaptide.search.excerpts import shortened
from synaptide.usage.namespaces import Owner
from synaptide_schema import limits
from synaptide_schema.api.journal import Fix, TaskFilter, TaskInfo, Tasks
from synaptide_schema.entries import Task, TaskChange
from synaptide_schema.markdown import code_span, quoted
from synaptide_schema.rows import Node
from synaptide_schema.times import DAY, iso, now

_HALF_LIFE = 30 * DAY
_NO_SUBJECT = frozenset(
    terms("last time session task week previous earlier conversation yesterday leave left off already try do done work "
          "change before far here again remind tell happen")
)  # fmt: skip
_ASKED_FOR = 0.3
_UNASKED = 0.6
"""The share of a question's words that a task must hold to be told although nobody asked about the past."""
_TASKS_TOLD = 3
_PLACES_SHOWN = 8


def task_id(task: Task | TaskNotes) -> str:
    return f"task-{task.key}"


def own_tasks(view: View, user: str | None, sources: Collection[str] | None) -> list[Task]:
    """Newest first."""
    namespace, since = Owner.of(view.caller, user).personal, now() - limits.JOURNAL_DAYS * DAY
    own = (task for task in view.all(Task) if task.namespace == namespace and task.asked and task.at > since)
    seen = (task for task in own if view.caller.reaches(task.source) and (not sources or task.source in sources))
    return sorted(seen, key=lambda task: -task.at)


def list_tasks(brain: Brain, request: TaskFilter) -> Tasks:
    with brain.reading() as view:
        tasks = own_tasks(view, request.user, request.source and [request.source])
        if request.about and isinstance(node := resolve_written(view, request.about, request.source, True), Node):
            changes = (each for part in (node, *nodes_within(view, node)) for each in view.at(TaskChange, part.id))
            keys = {change.key for change in changes}
            tasks = [task for task in tasks if task.key in keys]
        if request.query:
            by_words = _matching(tasks, set(terms(request.query)), _ASKED_FOR)
            tasks = list(dict.fromkeys([*_changing(view, tasks, request.query), *by_words]))
        return describe_tasks(view, tasks[: request.limit]) | {"total": len(tasks)}


def _changing(view: View, tasks: list[Task], query: str) -> list[Task]:
    """Returns the tasks that changed a file or a symbol whose path and name have all these words."""
    words, fitting = query.casefold().split(), set()
    for change in view.all(TaskChange):
        said = " ".join(f"{node.file}::{node.label}" for node in map(view.record.nodes.__getitem__, change.ends))
        if all(word in said.casefold() for word in words):
            fitting.add((change.namespace, change.key))
    return [task for task in tasks if task.identity in fitting]


def subject_of(question: str) -> set[str]:
    return set(terms(question)) - _NO_SUBJECT


def tasks_for(question: str, tasks: list[Task]) -> list[Task]:
    """Those that a brief tells of."""
    subject = subject_of(question)
    if looks_back(question):
        return (_matching(tasks, subject, _ASKED_FOR) if subject else tasks)[:_TASKS_TOLD]
    return _matching(tasks, subject, _UNASKED)[:1] if len(subject) > 1 else []


def _matching(tasks: list[Task], asked: set[str], least: float) -> list[Task]:
    held = {task: asked & _terms_of(task) for task in tasks}
    holders = Counter(term for found in held.values() for term in found)
    worth = {term: math.log(2 + len(tasks) / max(holders[term], 1)) for term in asked}
    share = {task: sum(map(worth.__getitem__, found)) / sum(worth.values()) for task, found in held.items() if found}
    fitting = (task for task in share if share[task] >= least)
    return sorted(fitting, key=lambda task: -share[task] * 0.5 ** ((now() - task.at) / _HALF_LIFE))


@lru_cache(maxsize=4096)
def _terms_of(task: Task) -> frozenset[str]:
    return frozenset(terms(" ".join([task.asked, task.summary, *task.corrections, *map(" ".join, task.fixes)])))


def describe_tasks(view: View, tasks: Sequence[Task], changed: Mapping[str, list[str]] | None = None) -> Tasks:
    """`changed` has the ids that each changed, by its key, for tasks that are not stored."""
    if changed is None:
        changed, wanted = {task.key: [] for task in tasks}, {task.identity for task in tasks}
        for change in view.all(TaskChange) if tasks else ():
            if (change.namespace, change.key) in wanted:
                changed[change.key] += change.ends
    described = [
        TaskInfo(
            id=task_id(task),
            source=task.source,
            at=iso(task.at),
            branch=task.branch,
            asked=task.asked,
            changed=_places([view.record.nodes[id] for id in changed[task.key]], view),
            summary=task.summary,
            corrections=list(task.corrections),
            fixes=[Fix(failed=failed, worked=worked) for failed, worked in task.fixes],
        )
        for task in tasks
    ]
    return Tasks(tasks=described, total=len(tasks), markdown="".join(map(task_lines, described)))


def _places(nodes: list[Node], view: View) -> list[str]:
    in_detail = {node.file for node in nodes if not node.is_file}
    symbols = {f"{node.file}::{qualified_name(view, node)}" for node in nodes if not node.is_file}
    return sorted(symbols | {node.file for node in nodes} - in_detail)


def task_lines(task: TaskInfo, chars: int = 1000) -> str:
    """`chars` is the most for each text."""
    places = ", ".join(map(code_span, task["changed"][:_PLACES_SHOWN])) + ", …" * bool(task["changed"][_PLACES_SHOWN:])
    head = f"- {code_span(task['id'])} {task['at'][: len('2026-01-01')]}"
    head += f" on {code_span(task['branch'])}" * bool(task["branch"]) + f", changed {places}" * bool(places)
    lines = [
        f"Asked: {task['asked']}",
        *(f"The user corrected: {text}" for text in task["corrections"]),
        *(f"{verb.title()}: {command}" for fix in task["fixes"] for verb, command in fix.items()),
        *[f"The agent said: {task['summary']}"] * bool(task["summary"]),
    ]
    return f"{head}\n" + "".join(quoted(shortened(line, chars)) for line in lines)


def journal_section(view: View, tasks: Sequence[Task], room: int) -> tuple[str, list[str]]:
    """As much of these tasks as fits, and the ids of those that are told."""
    text, told = "\n## Past tasks, as they were told at the time\n", []
    for task in describe_tasks(view, tasks)["tasks"]:
        versions = (task_lines(task, chars) for chars in (800, 400, 200, 100))
        if lines := next((each for each in versions if len(text) + len(each) <= room), None):
            text += lines
            told.append(task["id"])
    return text * bool(told), told
