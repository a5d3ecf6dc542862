"""What a tool, a step or a condition is given of the run that calls it."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from synaptide.local.client import Client
from synaptide.workflows.progress import AgentProgress, Progress
from synaptide_schema import limits
from synaptide_schema.errors import NotFound, SynaptideError
from synaptide_schema.ids import FACTS


class Paused(SynaptideError):
    """A person is needed, and none is there."""


@dataclass
class Setup:
    """What the person who starts a run has decided. Neither YAML nor stored text can change it."""

    client: Client
    source: str | None
    user: str | None
    endpoint: str
    key: str | None
    model: str | None
    approves_all: bool
    limits: dict[str, int]
    say: Callable[[str], None]
    answer_to: Callable[[str, threading.Event], str | None]
    """Puts a question to the person. None if nobody is there, or once the event says that nobody waits for it."""
    asking: threading.Lock = field(default_factory=threading.Lock)


@dataclass
class Run:
    state: dict[str, Any]
    """This agent's own. What a step changes in it is kept only if the step ends well."""
    model: str
    """The name under which it writes."""
    setup: Setup
    progress: Progress
    own: AgentProgress
    name: str
    """Empty, or that of a sub-agent."""
    takes_notes: bool
    save: Callable[[], None]
    inserted: list[dict[str, Any]] = field(default_factory=list)
    is_over: threading.Event = field(default_factory=threading.Event)
    """It is set when this try of a step has ended, be it by a timeout."""
    clock: asyncio.Timeout | None = None
    tool_in_use: str = ""

    @property
    def client(self) -> Client:
        return self.setup.client

    @property
    def source(self) -> str | None:
        """The project in hand."""
        return self.setup.source

    @property
    def sources(self) -> list[str] | None:
        return [self.source, FACTS] if self.source else None

    @property
    def episode(self) -> str:
        return f"run-{self.progress.id}" + f"/{self.name}" * bool(self.name)

    def say(self, text: str) -> None:
        """Shows a line of progress."""
        self.setup.say(f"{self.name}: {text}" if self.name else text)

    def ask(self, question: str) -> str:
        """The person's answer. With nobody there the run pauses, and this step is done again when it goes on."""
        with self.setup.asking:
            if (answer := self.setup.answer_to(question, self.is_over)) is None:
                raise Paused("It waits for your answer, and there was none on standard input.")
        return answer.strip()

    def approves(self, question: str) -> bool:
        return self.setup.approves_all or self.ask(f"{question} [y/N]").lower() in ("y", "yes")

    def insert(self, *steps: Mapping[str, Any]) -> None:
        """Has these steps done next. They are written as in YAML, and checked when this step ends."""
        self.inserted.extend(map(dict, steps))

    def note(self, finding: str) -> None:
        """Adds a finding to the working memory. It stays as a fact when the run is over."""
        self.work(findings=[finding[: limits.NAME_CHARS]])

    def work(self, **lines: Any) -> None:
        if self.takes_notes:
            self.client.working_memory(
                self.episode, project=self.source, author=self.model or None, user=self.setup.user, **lines
            )

    def rate(self, useful: bool, brief: tuple[str, list[str]] | None = None) -> None:
        """Tells the brain whether the memory that the latest answer drew on has helped."""
        id, hits = brief or self.own.last_brief or ("", [])
        for hit in hits:
            with suppress(NotFound):  # The service keeps only its recent briefs.
                self.client.feedback(id, hit, useful=useful)
