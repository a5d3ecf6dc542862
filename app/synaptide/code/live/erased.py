"""Keeps what was permanently forgotten out of a live source, by hashes alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from synaptide.code.live.phrases import closest_erasure
from synaptide.code.live.shapes import Shape
from synaptide.core.draft import Draft
from synaptide.core.refs import path_mark
from synaptide.core.view import View
from synaptide_adapters.extractors.outline import FILE
from synaptide_adapters.extractors.text_files import is_document
from synaptide_schema.ids import digest, stand_in
from synaptide_schema.rows import Erasure
from synaptide_schema.symbols import CODE, DOCUMENT


def kind_of(path: str) -> str:
    return DOCUMENT if is_document(path) else CODE


def signature_of(shape: Shape) -> str:
    """As `outline.signature_under` gives it for a snapshot's node, so that erasures from either side hold."""
    owner = shape.owner[1].rpartition(".")[2]
    return digest(kind_of(shape.path), "" if shape.type == FILE else shape.label, owner)


def body_mark(shape: Shape) -> str:
    """Short code is the same only in the same file and under the same name."""
    if shape.body or (shape.type == FILE and shape.size):
        return digest(shape.body or shape.hash)
    return digest(shape.path, shape.qualified, shape.hash)


def erasure_for(shape: Shape, source: str, at: float) -> Erasure:
    file = path_mark(shape.path)
    aliases = (file,) * (shape.type == FILE)
    erasure = Erasure(digest(shape.id), at, source, aliases, file, signature_of(shape))
    return erasure._replace(body=body_mark(shape), tokens=digest(shape.hash))


def file_erasures(view: View, source: str, path: str) -> list[Erasure]:
    """Returns the erasures that keep out the whole file at this path. Not even its path is stored."""
    erasures = (view.record.erasures[mark] for mark in view.erasure_marks(path_mark(path)))
    return [erasure for erasure in erasures if erasure.source == source and erasure.body]


def is_erased_file(view: View, source: str, path: str) -> bool:
    return bool(file_erasures(view, source, path))


class Erased:
    def __init__(self, draft: Draft, source: str, moves: Mapping[str, str]) -> None:
        self._draft, self._source = draft, source
        self.found: dict[Shape, Erasure] = {}
        self._by_place: dict[tuple[str, str], list[Erasure]] = {}
        self._by_body: dict[str, Erasure] = {}
        self._by_id: dict[str, Erasure] = {}
        self._with_phrases: dict[bool, list[Erasure]] = {False: [], True: []}
        """Those of symbols, and those of whole files."""
        moved = {path_mark(old): path_mark(new) for old, new in moves.items()}
        for erasure in draft.view.record.erasures.values():
            if erasure.source == source:
                if erasure.file in moved:
                    draft.put(erasure := erasure._replace(file=moved[erasure.file]))
                self._by_place.setdefault((erasure.file, erasure.signature), []).append(erasure)
                self._by_body[erasure.body] = erasure
                if erasure.phrases:
                    self._with_phrases[erasure.file in erasure.aliases].append(erasure)
                self._by_id.update(dict.fromkeys((erasure.mark, *erasure.aliases), erasure))

    def unchanged(self, shapes: Iterable[Shape]) -> list[Shape]:
        """Those that are erased beyond doubt, even if a namesake stands beside them."""
        for shape in shapes if self._by_id else ():
            for erasure in self._in_place_of(shape):
                if erasure.body == body_mark(shape):
                    self.found[shape] = erasure
        return list(self.found)

    def among_newcomers(self, wanted_ids: Mapping[Shape, str], text_of: Callable[[Shape], str]) -> list[Shape]:
        in_place = {erasure for shape in (*self.found, *wanted_ids) for erasure in self._in_place_of(shape)}
        every = (erasure for erasures in self._by_place.values() for erasure in erasures)
        left_their_place = {(each.file, each.tokens): each for each in every if each not in in_place}
        found = {
            shape: erasure
            for shape, id in (wanted_ids.items() if self._by_id else ())
            if (
                erasure := next(iter(self._in_place_of(shape)), None)
                or self._by_body.get(body_mark(shape))
                or self._by_id.get(digest(id))
                or left_their_place.get((path_mark(shape.path), digest(shape.hash)))
                or self._by_phrases(shape, text_of)
            )
        }
        self.found |= found
        return list(found)

    def _by_phrases(self, shape: Shape, text_of: Callable[[Shape], str]) -> Erasure | None:
        is_file = shape.type == FILE
        candidates = self._with_phrases[is_file]
        name = shape.label if is_file else shape.name
        return closest_erasure(text_of(shape), name, candidates, may_grow=is_file) if candidates else None

    def with_all_that_they_hold(self, shapes: Sequence[Shape], parents: Sequence[int]) -> set[Shape]:
        """Of one file. What a snapshot's erasure names goes alone, as it did there."""
        whole = {shape for shape in shapes if shape in self.found and self.found[shape].body}
        for shape, parent in zip(shapes[1:], parents[1:], strict=True) if whole else ():
            if shapes[parent] in whole:
                whole.add(shape)
        return whole | {shape for shape in shapes if shape in self.found}

    def follow(self, wanted_ids: Mapping[Shape, str], versions: Mapping[str, str]) -> dict[str, str]:
        """Updates the hashes, so that each is known after its next change too. Gives the stand-ins that changed."""
        stand_ins = {}
        for erasure, shape in {erasure: shape for shape, erasure in reversed(self.found.items())}.items():
            shape.id = wanted_ids[shape]
            now = erasure_for(shape, self._source, erasure.at)._replace(phrases=erasure.phrases, size=erasure.size)
            now = now._replace(
                body=erasure.body and now.body, version=versions[shape.path] if shape.type == FILE else ""
            )
            if now.mark == erasure.mark or (now.file, now.signature) == (erasure.file, erasure.signature):
                aliases = tuple(sorted({*erasure.aliases, *now.aliases}))
                self._draft.put(
                    erasure._replace(body=now.body, tokens=now.tokens, version=now.version, aliases=aliases)
                )
            else:  # The first stays too, for the checkouts that still have it in its old place.
                self._draft.put(self._draft.get(Erasure, now.mark) or now)
                stand_ins[stand_in(erasure.mark)] = stand_in(now.mark)
            shape.id = ""
        return stand_ins

    def _in_place_of(self, shape: Shape) -> list[Erasure]:
        return self._by_place.get((path_mark(shape.path), signature_of(shape)), [])
