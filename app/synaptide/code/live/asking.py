"""Before a question is answered, brings its sources level with their files and finds the asker's overlay."""

import dataclasses
from collections.abc import Collection
from typing import NamedTuple

from synaptide.code.live.folders import catch_up, is_in_place, move_home, source_in, worktree_overlay
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.sent_files import sent_overlay
from synaptide.core.brain import Brain
from synaptide.core.projects import project_named
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.entries import LiveSource, OnBranch
from synaptide_schema.errors import TooLarge, Unavailable


class Asker(NamedTuple):
    sources: Collection[str] = ()
    """Those that the question is about. Default: all."""
    folder: str = ""
    """The top of its checkout, on the service's machine."""
    checkout: str = ""
    """On another machine: its source, a colon, and the digest of its manifest."""
    has_edited: bool = False
    is_confined: bool = False
    """Whether nothing outside `sources` can bear on the answer."""
    takes_early_answer: bool = False
    """Whether an answer from a source whose first reading is not over is better than waiting for it."""


def as_it_is_now(brain: Brain, asker: Asker) -> Brain:
    with brain.writer.reading(needs=()) as view:
        every = {live.source: live for live in view.all(LiveSource) if brain.caller.reaches(live.source)}
        named = {project_named(view, name) for name in asker.sources} if every else set()
        has_branch_facts = bool(view.all(OnBranch)) or bool(view.waiting)
    if asker.is_confined and asker.sources:
        brain = dataclasses.replace(brain, needs=tuple(asker.sources))
    if not every:
        return brain
    own = source_in(brain, asker.folder) if asker.folder and brain.caller.sources is None else None
    if own and not is_in_place(every[own]):
        every[own] = move_home(brain, every[own], asker.folder)
    doubts = []
    brain.writer.take_in(brain.needs and (*brain.needs, *named, own or "", asker.checkout.partition(":")[0]))
    for name in sorted(every.keys() & {*named, own} if named else every):
        is_in_a_worktree = name == own and every[name].folder != asker.folder
        answers_early = asker.takes_early_answer and not (is_in_a_worktree or asker.checkout)
        if answers_early and _is_being_read(brain, every[name]):
            doubts.append(
                f"{name!r} is still being read, so its calls, tests, documents and latest edits may be missing."
            )
        elif (doubt := _catch_up(brain, every[name], asker.has_edited)) and (name == own or name in named):
            doubts.append(f"The code of {name!r} is as it was last read, since {doubt}")

    if not (asker.folder or asker.checkout or brain.caller.branch):
        brain = _on_the_main_checkouts_branch(brain, [every[name] for name in every.keys() & named])
    if has_branch_facts:
        own_source = own or asker.checkout.partition(":")[0]
        brain = _with_branches_elsewhere(brain, [live for live in every.values() if live.source != own_source])
    sent, _, digest = asker.checkout.partition(":")
    if own and every[own].folder != asker.folder:
        brain = brain.seen_through(worktree_overlay(brain, every[own], asker.folder, asker.has_edited))
    elif sent in every:
        brain = brain.seen_through(sent_overlay(brain, sent, digest))
    return dataclasses.replace(brain, doubts=tuple(doubts), checkout=asker.folder if own else "")


def _with_branches_elsewhere(brain: Brain, sources: list[LiveSource]) -> Brain:
    """Returns the brain with the side branch of each of these sources' main checkouts, whose code the caller sees."""
    workspaces = {live.source: Workspace.around(live.folder) for live in sources if live.folder}
    branches = ((source, workspace.side_branch()) for source, workspace in workspaces.items() if workspace)
    return brain.acting_for(brain.caller._replace(branches_elsewhere=tuple(each for each in branches if each[1])))


def _on_the_main_checkouts_branch(brain: Brain, sources: list[LiveSource]) -> Brain:
    """Returns the brain with the caller's branch set to that of the main checkout.

    This is for a caller without a checkout, such as the explorer, which sees the main checkout's code.
    """
    if len(sources) != 1 or not sources[0].folder:
        return brain
    workspace = Workspace.around(sources[0].folder)
    return brain.acting_for(brain.caller._replace(branch=workspace.side_branch())) if workspace else brain


def _is_being_read(brain: Brain, live: LiveSource) -> bool:
    with brain.writer.reading(needs=()) as view:
        lacks_edges = bool(view.index(LiveIndex).without_edges(live.source))
    return lacks_edges and is_in_place(live)


def _catch_up(brain: Brain, live: LiveSource, is_urgent: bool) -> str | None:
    """Reads the source's changed files. Returns None, or the reason why they could not be read.

    It does not raise for that, since a question can still be answered from the facts.
    """
    if not live.folder:
        return None
    if not is_in_place(live):
        return "its repository is no longer where it was. Run `synaptide refresh` in its new place."
    try:
        catch_up(brain, live, is_urgent)
    except (Unavailable, TooLarge) as error:
        return str(error)
    return None
