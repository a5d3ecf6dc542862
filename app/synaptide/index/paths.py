"""What search can tell of a file from its path: its words, and the ways in which it may be named."""

import copy
import re
import threading
from collections.abc import Sequence

import numpy as np

from synaptide.index.arrays import Floats, Slots
from synaptide.index.catalogue import Column
from synaptide.index.roles import ROLES, module_of, role_of
from synaptide.index.terms import terms
from synaptide_schema.layered_dict import layer_over

_TEST_AFFIX = re.compile(r"^tests?_|[_.-]?(?:tests?|spec)$|^spec_")


class Paths:
    """A file goes by its code in the catalogue, which it keeps for ever. So this only grows."""

    def __init__(self, column: Column[tuple[str, str]]) -> None:
        self._column, self._adding = column, threading.Lock()
        self.roles: Slots = np.zeros(0, np.intp)
        """The place of each file's role in `ROLES`."""
        self.modules: list[tuple[str, ...]] = []
        self.in_path: dict[str, list[int]] = {}
        self.in_name: dict[str, list[int]] = {}
        """The files that have a term anywhere in their path, and those that have it in their own name."""
        self.name_sizes: Slots = self.roles
        self.depths: Floats = np.zeros(0, np.float32)
        """The logarithm of how many folders deep each file lies."""
        self._by_name: dict[str, list[int]] = {}

    def layered(self, column: Column[tuple[str, str]]) -> "Paths":
        """Returns a copy for a column that has these files and may get more."""
        paths = copy.copy(self.level())
        paths._column, paths._adding, paths.modules = column, threading.Lock(), list(self.modules)
        paths.in_path, paths.in_name = layer_over(self.in_path), layer_over(self.in_name)
        paths._by_name = layer_over(self._by_name)
        return paths

    def level(self) -> "Paths":
        with self._adding:
            new, sizes = self._column.values[len(self.modules) :], []
            for code, (_, path) in enumerate(new, len(self.modules)):
                self.modules.append(module := module_of(path))
                self._by_name.setdefault(module[-1], []).append(code)
                stem = path.rpartition(".")[0] or path
                own = set(terms(stem[len(stem.lower().rpartition(module[-1])[0]) :].partition("/")[0] or stem))
                sizes.append(len(own))
                for index, held in ((self.in_path, set(terms(stem))), (self.in_name, own)):
                    for term in held:
                        index.setdefault(term, []).append(code)
            if new:
                self.roles = np.append(self.roles, [ROLES.index(role_of(path)) for _, path in new])
                self.depths = np.append(self.depths, np.log1p([path.count("/") for _, path in new], dtype=np.float32))
                self.name_sizes = np.append(self.name_sizes, sizes)
        return self

    def named(self, parts: Sequence[str]) -> list[int]:
        """The files that fit most of a path or a dotted name. One part is enough only with an extension."""
        shared: dict[int, int] = {}
        for end, part in enumerate(parts, 1):
            for code in self._by_name.get(part, ()):
                pairs = zip(reversed(self.modules[code]), reversed(parts[:end]), strict=False)
                count = next(
                    (n for n, (own, said) in enumerate(pairs) if own != said), min(end, len(self.modules[code]))
                )
                has_extension = self._column.values[code][1].lower().endswith(f".{parts[-1]}") and end < len(parts)
                if count + has_extension > 1:
                    shared[code] = count + has_extension
        best = max(shared.values(), default=0)
        return [code for code, count in shared.items() if count == best]

    def tested_by(self, code: int) -> list[int]:
        """The files that a test's file is named for."""
        name = _TEST_AFFIX.sub(
            "", "_".join(self.modules[code][-2:]) if self._is_dotted(code) else self.modules[code][-1]
        )
        return [
            other
            for other in self._by_name.get(name, ()) or self._by_name.get(name.rpartition("_")[2], ())
            if other != code
        ]

    def _is_dotted(self, code: int) -> bool:
        """As `cart.test.js` is."""
        return self.modules[code][-1] in ("test", "spec")
