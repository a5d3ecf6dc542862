"""Describes a runner, and the project in whose files it is looked for."""

import posixpath
from collections.abc import Callable, Iterable
from typing import NamedTuple

from synaptide.code.calls.declarations import Module
from synaptide.code.live.index import LiveIndex
from synaptide.code.text import text_of
from synaptide.core.view import View
from synaptide_schema.rows import Node


class Case(NamedTuple):
    """A case is a test that is to be run."""

    node: Node
    name: str
    """This is the node's qualified name."""

    @property
    def path(self) -> str:
        return self.node.file


class Project:
    """A project gives the files of a source, as the brain holds them."""

    def __init__(self, view: View, source: str) -> None:
        self.view, self._source = view, source
        self.files = view.index(LiveIndex).files(source)

    def has(self, folder: str, *names: str) -> bool:
        return any(self._node(folder, name) for name in names)

    def text(self, folder: str, *names: str) -> str:
        nodes = (self._node(folder, name) for name in names)
        return "\n".join(text_of(self.view, node) for node in nodes if node)

    def folders_with(self, path: str, *names: str) -> list[str]:
        """Returns the folders above the path that hold one of these files, the nearest first."""
        parts = path.split("/")
        above = ("/".join(parts[:depth]) for depth in reversed(range(len(parts))))
        return [folder for folder in above if self.has(folder, *names)]

    def module(self, path: str) -> Module | None:
        """Returns the declarations of a file, if it was parsed."""
        file = self.files.get(path)
        return Module(file) if file and file.language else None

    def _node(self, folder: str, name: str) -> Node | None:
        nodes = self.view.in_file(posixpath.join(folder, name))
        return next((node for node in nodes if node.is_file and node.source == self._source), None)


class Runner(NamedTuple):
    """A runner is the start of a command. The tests that have equal runners share one command."""

    folder: str
    words: tuple[str, ...]
    select: Callable[[Project, str, list[Case]], list[str]]
    """Given the runner's folder, it returns the arguments that choose these tests."""


def below(folder: str, path: str) -> str:
    """Returns the path relative to a folder that is above it."""
    return path.removeprefix(folder).removeprefix("/")


def as_argument(path: str) -> str:
    """Keeps a path from being taken for an option, or for a file of arguments."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def distinct(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))
