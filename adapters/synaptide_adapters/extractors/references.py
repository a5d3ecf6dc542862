"""Finds the dotted names that code mentions, and the class that a written type or value names."""

import re
from collections.abc import Iterable, Mapping

from synaptide_adapters.extractors.languages import Language
from synaptide_adapters.extractors.outline import CALLED, SELF, SUPER, TYPED, UNKNOWN
from synaptide_adapters.extractors.syntax import Span, outermost

_STRING = "_S"
"""Stands where a string was. Its methods are nobody's."""
_MENTION = re.compile(
    r"(?<![\w$#])(\.\s*|)((?:[^\W\d]|[$#])[\w$]*+(?:\s*+\.\s*+#?[\w$]++)*+)"
    r"(?:<[\w\s,.<>?\[\]]{0,80}>|!)?[ \t]*+(\(|=(?![=>~])|)"
)
_RUBY_MENTION = re.compile(
    r"(?<![\w$@:])(\.\s*|)((?:[^\W\d]|@)\w*+(?:\s*+\.\s*+\w++)*+(?:[?!](?!=))?)(?!:)[ \t]*+(\(|=(?![=>~])|)"
)
_SUPER_CALL = re.compile(rb"super\([\w\s,]*\)(?=\s*\.)")
_FORMATTED = re.compile(rb"[rR]?[fF]|\$")
_FIELD = re.compile(rb"\{([^{}]*)\}")
_INTERPOLATION = re.compile(rb"[$#]\{([^{}]*)\}")
_WRAPPERS = frozenset(
    "None null undefined Optional typing t type Type ClassVar Final Annotated const mut struct dyn impl Box Arc Rc "
    "unsigned var auto some any inout std unique_ptr shared_ptr".split()
)
_DOTTED = re.compile(r"[$@]?[^\W\d]\w*(?:(?:\.|::)\w+)*")
_MADE = re.compile(r"(?:await |new |try |&)*([$@]?[^\W\d]\w*(?:(?:\.|::|->)\w+)*)(?:<[^()]*>)?\s*([({]|$)")
_LITERALS = {"[": "list", "{": "dict", '"': "str", "'": "str"}
_LONGEST = 200


def bare_code(source: bytes, spans: dict[str, list[Span]], blanked: Iterable[Span]) -> bytearray:
    """Every byte in its place, but with spaces for comments, for the text of strings, and for these spans."""
    code = bytearray(source)
    for start, end in outermost(spans["string"]):
        code[start:end] = _STRING.encode().rjust(end - start)[: end - start]
        if source.find(b"{", start, end) >= 0:
            pattern = _FIELD if _FORMATTED.match(source, start) else _INTERPOLATION
            for field in pattern.finditer(source, start, end):
                code[field.start(1) : field.end(1)] = field[1]
    for start, end in (*spans["comment"], *spans["docstring"], *blanked):
        code[start:end] = b" " * (end - start)
    return code


def mentions(code: bytes, language: Language, variables: Mapping[str, str]) -> set[str]:
    """`variables` gives the type of each local, or nothing where that is not known."""
    code = _SUPER_CALL.sub(b"super", code).replace(b"...", b" ").replace(b"..", b" ")
    for dot in language.dots:
        code = code.replace(dot, b".")
    pattern = _RUBY_MENTION if language.name == "ruby" else _MENTION
    found = set()
    for after_a_dot, written, following in set(pattern.findall(code.decode(errors="ignore"))):
        if following == "=" and "." not in written:
            continue
        if len(dotted := "".join(written.split())) > _LONGEST:
            continue
        if reference := _reference(f"{UNKNOWN}.{dotted}" if after_a_dot else dotted, language, variables):
            found.add(reference + CALLED if following == "(" else reference)
    return found


def _reference(dotted: str, language: Language, variables: Mapping[str, str]) -> str:
    root, dot, rest = dotted.partition(".")
    if root in language.selves:
        return f"{SELF}.{rest}" if rest else SELF
    if root == "super" or (root, language.name) in (("base", "c_sharp"), ("parent", "php")):
        return f"{SUPER}.{rest}" if rest else ""
    if root[0] == "@":
        return f"{SELF}.{dotted}" if rest else ""
    if root[0] == "$" and language.name == "bash":
        return root[1:]
    if root in variables or (root[0] == "$" and language.name == "php"):
        if not dot:
            return ""
        return f"{TYPED}{type}.{rest}" if (type := type_of(root, language, variables)) else f"{UNKNOWN}.{rest}"
    return "" if root == _STRING else dotted


def type_of(variable: str, language: Language, variables: Mapping[str, str]) -> str:
    return in_known_names(variables.get(variable, ""), language, variables)


def in_known_names(type: str, language: Language, variables: Mapping[str, str]) -> str:
    """A type that was taken from a value such as `client.get()`, without the local that it starts with."""
    root, dot, rest = type.partition(".")
    if root in variables and root not in language.selves:
        type = variables[root] and variables[root] + dot + rest
        root, dot, rest = type.partition(".")
    return SELF + dot + rest if root in language.selves else "" if root in variables else type


def named_type(written: str) -> str:
    """`Client` for `Optional["Client"]`, `*Client` or `Client<T>`. Nothing for a union of several."""
    if "Union[" in written or written.lstrip(": ").startswith(("(", "{")):
        return ""
    head = re.sub(r"'\w+ ", "", written.replace("\\", "."))  # A lifetime in Rust.
    if head.lstrip(": ").startswith(("[", "map[")) or head.endswith("[]"):
        return "list"
    options = [names for option in head.split("|") if (names := _names_in(option))]
    return options[0][0] if len(options) == 1 else ""


def _names_in(text: str) -> list[str]:
    names = (name.replace("::", ".") for name in _DOTTED.findall(text))
    return [name for name in names if name.rpartition(".")[2] not in _WRAPPERS]


def made_type(value: str) -> str:
    """What a value such as `Client(url)` or `self.client` is taken from."""
    if (made := _MADE.match(value)) and (not made[2] or not re.search(r"\)\s*[.\[]", value)):
        return "" if made[1] in _WRAPPERS else re.sub(r"::|->", ".", made[1].removesuffix(".new"))
    return _LITERALS.get(value[:1], "")
