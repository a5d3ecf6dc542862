"""Works out what a dotted name means where it stands: by its scope, by classes and by the types that are written."""

from collections.abc import Iterator

from synaptide.code.calls.declarations import Declared
from synaptide.code.calls.file_names import BUILT_IN, NOT_KNOWN, OUTSIDE, FileNames, Meaning
from synaptide.code.calls.name_index import NameIndex
from synaptide_adapters.extractors.outline import CALLED, CLASS, EVERYTHING, METHOD, SELF, SUPER, UNKNOWN


class Scopes:
    """Serves the edges of one file."""

    def __init__(self, index: NameIndex) -> None:
        self.names = FileNames(index, self.member)

    def steps(self, dotted: str, within: Declared) -> Iterator[Meaning]:
        """Yields the meaning of each of its parts in turn."""
        root, *rest = dotted.split(".")
        if root == SUPER and rest:
            yield OUTSIDE
            root = rest.pop(0)
            bases = [base for own in self.class_around(within).symbols[:1] for base in self.lineage(own)[1:]]
            meaning = self._first_member(bases, root.removesuffix(CALLED)) or OUTSIDE
        else:
            meaning = self._root(root, within)
        yield meaning
        previous = root
        for part in rest:
            if previous.endswith(CALLED) and not meaning.symbols and not previous[:1].isupper():
                meaning = NOT_KNOWN  # Another library's function may well give one of the repository's objects.
            name = part.removesuffix(CALLED)
            field = self._field_beside_a_method(meaning, name) if name == part else None
            meaning, previous = field or self.names.member(meaning, name), part
            yield meaning

    def meaning(self, dotted: str, within: Declared) -> Meaning:
        return self.names.once((dotted, within), lambda: [*self.steps(dotted, within)][-1])

    def _root(self, part: str, within: Declared) -> Meaning:
        name = part.removesuffix(CALLED)
        if name == UNKNOWN:
            return NOT_KNOWN
        if name == SELF:
            return self.class_around(within)
        if name == SUPER:
            bases = [base for own in self.class_around(within).symbols[:1] for base in self.lineage(own)[1:2]]
            return Meaning(tuple(bases)) if part != name else OUTSIDE
        language = within.module.language
        if language and language.sees_members and name == part:
            field = self._field_beside_a_method(self.class_around(within), name)
            if field:
                return field
        return self._visible(name, within)

    def _visible(self, name: str, within: Declared) -> Meaning:
        """Looks from the symbol outwards. A class's name means the class, and never its constructor."""
        module, scope = within.module, within.qualified
        assert module.language
        self.names.needs.add(name)
        sees_members = module.language.sees_members
        while scope:
            found = module.by_qualified.get(f"{scope}.{name}")
            is_seen = found and (sees_members or not found[0].is_member or scope == within.qualified)
            if found and is_seen and not _is_constructor(found[0]):
                if sees_members and found[0].type == METHOD and module.symbols[found[0].parent].type == CLASS:
                    return self._member_around(name, within) or Meaning(found)
                return Meaning(found)
            scope = scope.rpartition(".")[0]
        member = self._member_around(name, within) if sees_members else None
        return member or self._in_file(name, within)

    def _member_around(self, name: str, within: Declared) -> Meaning | None:
        """Looks in the class around the symbol and in its bases, and then in each class around that one."""
        is_sure = True
        for own in self._classes_around(within):
            lineage = self.lineage(own)
            member = self._first_member(lineage, name)
            if member and not any(map(_is_constructor, member.symbols)):
                is_a_method = any(each.type == METHOD for each in member.symbols)
                return member._replace(sure=False) if is_a_method and not is_sure else member
            # A base from another library may have a method of this name, which would hide an outer class's.
            is_sure = is_sure and all(self.base(base, each).symbols for each in lineage for base in each.bases)
        return None

    def _in_file(self, name: str, within: Declared) -> Meaning:
        """Where all files see each other, a class within another is still seen only from within that one."""
        meaning = self.names.in_file(name, within.module)
        if meaning.symbols and within.module.language and within.module.language.scope == "project":
            outermost = meaning.symbols[0].owner.partition(".")[0]
            is_imported = name in within.module.by_alias or within.module.language.modules == "declared"
            if outermost not in ("", within.qualified.partition(".")[0]) and not is_imported:
                return meaning._replace(sure=False)
        return meaning

    def _classes_around(self, symbol: Declared) -> Iterator[Declared]:
        """Yields the class that holds the symbol, and then each class that holds that one."""
        for own in self.class_around(symbol).symbols[:1]:
            yield own
            if own.parent and own.module.symbols[own.parent].id:
                yield from self._classes_around(own.module.symbols[own.parent])

    def member(self, holder: Meaning, name: str) -> Meaning:
        """Returns the member of a class, or of the type that a function gives or a constant holds."""
        if not holder.symbols:
            return holder
        meaning = self.names.once((holder.symbols[0], name), lambda: self._of_symbol(holder.symbols, name))
        return meaning if holder.sure else meaning._replace(sure=False)

    def _of_symbol(self, symbols: tuple[Declared, ...], name: str) -> Meaning:
        symbol, language = symbols[0], symbols[0].module.language
        assert language
        self.names.needs.add(symbol.name)
        if symbol.type == CLASS:
            keeps_its_type = name in (language.maker, *language.unwrappers, *language.selves)
            return self._first_member(self.lineage(symbol), name) or (Meaning(symbols) if keeps_its_type else NOT_KNOWN)
        self.names.needs.add(f"{symbol.name}.{name}")
        own = symbol.module.by_qualified.get(f"{symbol.qualified}.{name}")
        if own:
            return Meaning(own)
        types = {each.gives for each in symbols}
        if len(types) > 1 or not symbol.gives:
            return NOT_KNOWN
        return self.names.member(self._type(symbol.gives, symbol), name)

    def _type(self, written: str, within: Declared) -> Meaning:
        if written.rpartition(".")[2] in ("Self", "this"):
            return self.class_around(within)
        meaning = self.meaning(written, within)
        # Another library's `Any`, `cast` or `copy` may well give one of the repository's objects.
        return meaning if meaning.symbols or written.removesuffix(CALLED) in BUILT_IN else NOT_KNOWN

    def _field_beside_a_method(self, holder: Meaning, name: str) -> Meaning | None:
        """Returns the type of a field that has the name of a method of its class, as is usual in Java and Rust."""
        own = holder.symbols[0] if holder.symbols else None
        if not (own and own.type == CLASS and own.module.language and own.module.language.declares_variables):
            return None
        for each in self.lineage(own):
            self.names.needs.add(f"{each.name}.{name}")
            if name in each.fields:
                field = self._type(each.fields[name], each)
                return field if holder.sure else field._replace(sure=False)
            if f"{each.qualified}.{name}" in each.module.by_qualified:
                break
        return None

    def _first_member(self, classes: list[Declared], name: str) -> Meaning | None:
        for place, each in enumerate(classes):
            self.names.needs.add(f"{each.name}.{name}")
            found = each.module.by_qualified.get(f"{each.qualified}.{name}")
            if found:
                return self._with_inherited_overloads(found, classes[place + 1 :])
            apart = self._members_apart(each, name)
            if apart.symbols:
                return apart
            if name in each.fields:
                return self._type(each.fields[name], each)
            if (
                each.module.language
                and each.module.language.is_structural
                and each.name == name
                and each is not classes[0]
            ):
                return Meaning((each,))  # An embedded type is also a field of its own name.
        return None

    def _with_inherited_overloads(self, own: tuple[Declared, ...], bases: list[Declared]) -> Meaning:
        """A call may mean a base's method of the same name, if that takes another number of arguments."""
        arities, name = {each.arity for each in own}, own[0].name
        if min(arities) < 0:
            return Meaning(own)
        inherited: list[Declared] = []
        for base in bases:
            self.names.needs.add(f"{base.name}.{name}")
            namesakes = base.module.by_qualified.get(f"{base.qualified}.{name}", ())
            inherited += [each for each in namesakes if each.arity >= 0 and each.arity not in arities]
            arities.update(each.arity for each in namesakes)
        return Meaning((*own, *inherited), sure=not inherited)

    def _members_apart(self, of: Declared, name: str) -> Meaning:
        """Returns the members of this name that are written outside the class, in any file."""
        if of.module.is_private:
            return NOT_KNOWN
        found = self.names.declared(f"{of.name}.{name}", of.module)
        own = [each for each in found if self._may_belong_to(each, of)]
        return self.names.among(own, of.module) if own else NOT_KNOWN

    def _may_belong_to(self, member: Declared, of: Declared) -> bool:
        if of.module.language and of.module.language.reopens_classes:
            return (member.module.package, member.owner) == (of.module.package, of.qualified)
        owners = self.class_around(member).symbols
        return not owners or of in owners or member.type == CLASS

    def class_around(self, symbol: Declared) -> Meaning:
        return self.names.once(("self", symbol), lambda: self._class_around(symbol))

    def _class_around(self, symbol: Declared) -> Meaning:
        module, scope = symbol.module, symbol.qualified
        while scope:
            found = module.by_qualified.get(scope)
            classes = tuple(each for each in found or () if each.type == CLASS)
            if classes:
                return Meaning(classes)
            if not found and not module.is_private:  # It is declared in another file.
                meaning = self.names.in_file(scope.rpartition(".")[2], module)
                return Meaning(tuple(each for each in meaning.symbols if each.type == CLASS), sure=meaning.sure)
            scope = scope.rpartition(".")[0]
        return NOT_KNOWN

    def base(self, written: str, of: Declared) -> Meaning:
        """Returns the class that is named as a base or an interface of this symbol."""
        holder = of.module.symbols[of.parent]
        meaning = self.meaning(written, holder if holder.id else of)
        return Meaning(tuple(s for s in meaning.symbols if s.type == CLASS and s is not of), sure=meaning.sure)

    def lineage(self, of: Declared) -> list[Declared]:
        """Returns the class and then its bases, each after all that inherit from it."""

        def find() -> Meaning:
            self.names.needs.add(of.name)
            if of.module.language and of.module.language.is_structural:
                return Meaning(self._embedded_by_depth(of))
            bases = (base for written in (*of.bases, *of.interfaces) for base in self.base(written, of).symbols[:1])
            every = [of, *(each for base in bases for each in self.lineage(base) if each is not of)]
            return Meaning(tuple(reversed(dict.fromkeys(reversed(every)))))

        return list(self.names.once(("lineage", of), find).symbols or (of,))

    def _embedded_by_depth(self, of: Declared) -> tuple[Declared, ...]:
        """Returns a Go type and those that it embeds. The least deeply embedded come first, since their methods win."""
        found = [of]
        for each in found:
            self.names.needs.add(each.name)
            embedded = (base for written in each.bases for base in self.base(written, each).symbols[:1])
            found += [base for base in dict.fromkeys(embedded) if base not in found]
        return tuple(found)

    def methods_of(self, type: Declared) -> tuple[Declared, ...]:
        """Returns the methods of a Go type, with those of the types that it embeds."""

        def find() -> Meaning:
            methods = (each for base in self.lineage(type) for each in self._members_of(base))
            return Meaning(tuple(methods))

        return self.names.once(("methods", type), find).symbols

    def _members_of(self, type: Declared) -> list[Declared]:
        found = self.names.declared(f"{type.name}.{EVERYTHING}", type.module)
        return [each for each in found if each.module.folder == type.module.folder]


def _is_constructor(symbol: Declared) -> bool:
    return symbol.type == METHOD and symbol.name == symbol.owner.rpartition(".")[2]
