"""Where each name of a source is declared, and which files' edges depend on it."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from synaptide.code.calls.declarations import Declared, Module
from synaptide_schema.entries import LiveFile

T = TypeVar("T")


class NameIndex:
    """A cache that is told which files to stand for, so a plan that is dropped or run again leaves it sound."""

    def __init__(self) -> None:
        self.modules: dict[str, Module] = {}
        self.declared: dict[str, list[Declared]] = {}
        self.at_path: dict[str, list[Module]] = {}
        self._files: dict[str, LiveFile] = {}
        self._needed_by: dict[str, list[str]] = {}

    def level(self, files: Mapping[str, LiveFile]) -> None:
        known = self._files
        for path in [*(known.keys() - files.keys()), *(p for p, file in files.items() if known.get(p) is not file)]:
            self.put(path, files.get(path))

    def change(self, files: Mapping[str, LiveFile | None]) -> set[str]:
        """Takes these files in, and gives the other files whose edges may be different now."""
        keys: set[str] = set()
        has_others = any(path not in files for path in self._files)
        for path, file in files.items():
            before = self.modules.get(path)
            self.put(path, file)
            if has_others and before is not (after := self.modules.get(path)):
                offers = [module.offers() if module else set() for module in (before, after)]
                changed = {key for key, _ in offers[0] ^ offers[1]}
                if not (before and after) and (only := before or after) and only.is_private:
                    changed = {key for key in changed if key.startswith(("/", "."))}
                keys |= changed
        return {path for key in keys for path in self._needed_by.get(key, ())} - files.keys()

    def put(self, path: str, file: LiveFile | None) -> None:
        known = self._files.pop(path, None)
        if file:
            self._files[path] = file
        if (known and known.needs) != (file and file.needs):
            before, after = (set(each.needs.split("\n")) - {""} if each else set() for each in (known, file))
            _remove(self._needed_by, before - after, (path,))
            _add(self._needed_by, after - before, path)
        if known and file and (known.declarations, known.language) == (file.declarations, file.language):
            return
        if module := self.modules.pop(path, None):
            _remove(self.at_path, module.path_keys(), (module,))
            _remove(self.declared, {key for symbol in module.named for key in symbol.keys()}, set(module.named))  # noqa: SIM118
        if file and file.declarations:
            module = self.modules[path] = Module(file)
            _add(self.at_path, module.path_keys(), module)
            for symbol in module.named:
                _add(self.declared, symbol.keys(), symbol)


def _add(groups: dict[str, list[T]], keys: Iterable[str], member: T) -> None:
    for key in keys:
        groups.setdefault(key, []).append(member)


def _remove(groups: dict[str, list[T]], keys: Iterable[str], members: Collection[T]) -> None:
    for key in keys:
        if not (kept := [member for member in groups.pop(key, ()) if member not in members]):
            continue
        groups[key] = kept
