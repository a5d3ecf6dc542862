"""What the service knows of each conversation that is going on. It is never stored, since it holds a prompt."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field

_MOST = 1000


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
