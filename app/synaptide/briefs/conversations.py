"""What the service knows of each conversation that is going on. It is never stored, since it holds a prompt."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field

from synaptide.briefs.journal.notes import TaskNotes
from synaptide.core.brain import Brain
from synaptide_adapters.git.diffs import FileChange
from synaptide_schema.api.agents import Moment
from synaptide_schema.entries import LiveFile

_MOST = 1000


@dataclass
class Turn:
    """From a prompt until the agent stops."""

    marked: set[str]
    """The facts that were marked before it began."""
    files: dict[str, LiveFile]
    """The source's files as they were at its last step."""
    nearby: set[str]
    """The facts that were `nearby` before it began."""
    edited: set[str] = field(default_factory=set)
    before: dict[str, str | None] = field(default_factory=dict)
    """The text that each edited file had before, where that is known. None stands for a file that is new."""
    changes: dict[str, FileChange] = field(default_factory=dict)
    """How each of those files differs from that text, as of the last step."""
    breaches: dict[tuple[str, str], int] = field(default_factory=dict)
    """How many breaches it has been told of, by the rule's fact and the file."""
    undone: set[str] = field(default_factory=set)
    """The commits that it has been told it undoes."""


@dataclass
class Conversation:
    told: set[str] = field(default_factory=set)
    """The ids in the last thing that was added to its context."""
    cue: str = ""
    """The last prompt that said something."""
    previous_cue: str = ""
    """The one before it, until it is known whether the subject changed between them."""
    topic: int = 0
    """Goes up when the subject changes."""
    touched: dict[str, bool] = field(default_factory=dict)
    """The files used since that prompt, and whether each was edited."""
    warned: dict[str | None, set[str]] = field(default_factory=dict)
    """The facts that came with a file: those for the agent itself under None, and each subagent's under its id."""
    edited: set[str] = field(default_factory=set)
    """The files that it edited in earlier turns."""
    told_once: set[tuple[str, ...]] = field(default_factory=set)
    """The remedies, companion files and edits in other worktrees that it was told of."""
    ruled_at: float | None = None
    """When the user last seemed to state a lasting rule, until the agent has been asked to keep it."""
    turn: Turn | None = None
    notes: TaskNotes | None = None
    """The task in hand, if a journal is kept."""
    lived: set[str] = field(default_factory=set)
    """The ids of its own past tasks, of which it needs no telling."""
    is_closing: bool = False
    """Whether the agent's next reply sums that task up. One to "thanks" does not."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    """An agent may use several tools at once."""

    def forget_what_was_told(self, subagent: str | None) -> None:
        self.warned.pop(subagent, None)
        if not subagent:
            self.told, self.lived, self.told_once = set(), set(), set()


class Conversations:
    def __init__(self) -> None:
        self._known: OrderedDict[tuple[str, str], Conversation] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, caller: str, session: str) -> Conversation:
        with self._lock:
            conversation = self._known.setdefault((caller, session), Conversation())
            self._known.move_to_end((caller, session))
            if len(self._known) > _MOST:
                self._known.popitem(last=False)
            return conversation

    def forget_prompts(self) -> None:
        """After an erasure, keeps the prompts in hand from being stored as cues, since they may hold its words."""
        with self._lock:
            for conversation in self._known.values():
                conversation.cue = conversation.previous_cue = ""
                if conversation.notes:
                    conversation.notes.forget_errors()


def conversation_of(brain: Brain, moment: Moment) -> Conversation:
    brain.caller.require_source(moment.source)
    conversation = brain.part(Conversations).get(brain.caller.name, moment.session)
    if moment.retell:
        conversation.forget_what_was_told(moment.subagent)
    return conversation
