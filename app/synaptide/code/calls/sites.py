"""Finds the lines on which one symbol mentions another, from what was stored of its file."""

from synaptide.code.calls.declarations import Module
from synaptide_adapters.extractors.outline import CALLED, DEFAULT, SELF, SUPER, TYPED


def lines_that_mention(module: Module, id: str, qualified: str) -> list[int]:
    """Returns the lines of the symbol with this id that call the other one, or else those that mention it.

    They are counted from the symbol's first line as 0. The other is known by its name and by the names that the file
    imports it under, so a line that calls a namesake is among them.
    """
    assert module.language
    *owners, name = qualified.split(".")
    names = {name}
    if owners and name in (*module.language.constructors, owners[-1]):
        names |= {owners[-1], SELF, SUPER, module.language.maker}
    names |= {each.alias for each in module.imports if each.name in names}
    default_exports = {each.alias for each in module.imports if each.name == DEFAULT}
    own = (symbol for symbol in module.symbols if symbol.id == id)
    mentions = [pair for each in own for pair in zip(each.references.split(), each.lines.split(), strict=False)]

    def lines_where(names: set[str], is_called: bool) -> list[int]:
        found: set[int] = set()
        for reference, lines in mentions:
            parts = reference.removeprefix(TYPED).split(".")
            if any(name + CALLED == parts[-1] if is_called else name in parts for name in names):
                found.update(map(int, lines.split(",")))
        return sorted(found)

    return lines_where(names, True) or lines_where(names, False) or lines_where(default_exports, True)
