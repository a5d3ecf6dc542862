"""The languages that are parsed. Each is a grammar from a wheel, a query file and a line of this table."""

import re
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    extensions: str
    family: str
    """Languages of one family can call each other."""
    scope: str
    """What a file sees without importing it: `file` (nothing), `folder` (its package) or `project` (all)."""
    imports: str
    """The reader in `imports.py` for its import statements."""
    queries: tuple[str, ...] = ()
    """Default: the file of its name."""
    grammar: str = ""
    """The module and the function that give it. Default: `language` in the module of its name."""
    selves: tuple[str, ...] = ("this",)
    constructors: tuple[str, ...] = ()
    """The methods that a call of a class runs, besides one of the class's own name."""
    sees_members: bool = False
    """A method may name the members of its class without a receiver."""
    calls_bare: bool = False
    """A function's name alone is a call of it."""
    dots: tuple[bytes, ...] = ()
    """What it writes between an object and a member, besides a dot."""


_ECMASCRIPT = Language("", "", "js", "file", "ecmascript", constructors=("constructor",), dots=(b"?.", b"!."))
_TYPESCRIPT = _ECMASCRIPT._replace(queries=("ecmascript", "typescript"))

# fmt: off
LANGUAGES = {language.name: language for language in (
    Language("python", "py pyi pyw", "python", "file", "python", selves=("self", "cls"),
             constructors=("__init__", "__new__", "__post_init__")),
    _ECMASCRIPT._replace(name="javascript", extensions="js jsx mjs cjs", queries=("ecmascript", "javascript")),
    _TYPESCRIPT._replace(name="typescript", extensions="ts mts cts", grammar="typescript:language_typescript"),
    _TYPESCRIPT._replace(name="tsx", extensions="tsx", grammar="typescript:language_tsx"),
    Language("go", "go", "go", "folder", "go", selves=()),
    Language("rust", "rs", "rust", "project", "paths", selves=("self", "Self"), dots=(b"::", b"?.")),
    Language("java", "java", "jvm", "project", "paths", sees_members=True, dots=(b"::",)),
    Language("kotlin", "kt kts", "jvm", "project", "paths", constructors=("constructor",), sees_members=True,
             dots=(b"?.", b"!!.", b"::")),
    Language("c", "c", "c", "project", "include", selves=(), dots=(b"->",)),
    Language("cpp", "h cc cpp cxx hh hpp hxx", "c", "project", "include", ("c", "cpp"), sees_members=True,
             dots=(b"->", b"::")),
    Language("c_sharp", "cs", "c_sharp", "project", "namespace", sees_members=True, dots=(b"?.", b"!.")),
    Language("ruby", "rb rake gemspec ru", "ruby", "project", "include", selves=("self",), constructors=("initialize",),
             sees_members=True, calls_bare=True, dots=(b"&.", b"::")),
    Language("php", "php", "php", "project", "paths", grammar="php:language_php", selves=("$this", "self", "static"),
             constructors=("__construct",), dots=(b"?->", b"->", b"::")),
    Language("swift", "swift", "swift", "project", "namespace", selves=("self", "Self"), constructors=("init",),
             sees_members=True, dots=(b"?.", b"!.")),
    Language("bash", "sh bash", "bash", "project", "include", selves=(), calls_bare=True),
)}
# fmt: on

_BY_EXTENSION = {extension: each for each in LANGUAGES.values() for extension in each.extensions.split()}
_INTERPRETER = re.compile(r"#!.{0,100}?\b(python|node|ruby|bash|sh|php)[\d.]*\b")
_INTERPRETED = {"node": "javascript", "sh": "bash"}


def language_of(path: str, text: str = "") -> Language | None:
    """By its extension or, for a script without one, by its first line."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    if stem:
        return _BY_EXTENSION.get(extension.lower())
    found = _INTERPRETER.match(text)
    return LANGUAGES[_INTERPRETED.get(found[1], found[1])] if found else None
