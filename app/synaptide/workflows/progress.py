"""How far a run has come. It is saved after every step, so a run that is killed goes on from there."""

import uuid
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, JsonValue, ValidationError

from synaptide_adapters.stores.cipher import Cipher
from synaptide_adapters.system import durable
from synaptide_schema.errors import Invalid


class Turns(BaseModel):
    done: int = 0
    items: list[JsonValue] | None = None


class AgentProgress(BaseModel):
    agent: str = ""
    """Its name under `agents`. Empty for the workflow itself."""
    tools: list[str] | None = None
    """The most that it may use, whatever the file comes to say."""
    state: dict[str, JsonValue] = {}
    place: str | None = None
    is_past: bool = True
    """Whether the line at `place` has been done, or is the next to do."""
    loops: dict[str, Turns] = {}
    inserted: list[dict[str, Any]] = []
    last_brief: tuple[str, list[str]] | None = None
    """The id of the latest step's brief, and those of its hits that the model's answer named."""
    is_done: bool = False
    children: dict[str, "AgentProgress"] = {}


class Undo(BaseModel):
    action: Literal["forget", "reinstate"]
    ref: str
    author: str


class Progress(BaseModel):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex[:8])
    text: str = ""
    """The workflow as it was last taken up."""
    steps: int = 0
    tokens: int = 0
    top: AgentProgress = AgentProgress()
    undo: list[Undo] = []
    sealed: str = ""
    """In a file, all of the above, encrypted. It may quote the brain, so an erasure must be able to void it."""

    def save(self, path: Path, key: str | None = None) -> None:
        """Without a key, only the ids of what the run has changed are saved."""
        sealed = Cipher(key).encrypt(self.model_dump_json()) if key else ""
        durable.write(path, Progress(id=self.id, undo=self.undo, sealed=sealed).model_dump_json().encode())

    def unsealed(self, key: str) -> "Progress | None":
        """Returns the whole run, or None if the brain has replaced the key since."""
        try:
            return Progress.model_validate_json(Cipher(key).decrypt(self.sealed)) if self.sealed else self
        except ValueError:
            return None

    @classmethod
    def load(cls, path: Path) -> "Progress":
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise Invalid(f"{path} is damaged, so that run cannot go on. Pass --fresh to start anew.") from None
