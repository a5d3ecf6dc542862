"""The languages that are parsed. Each is a grammar from a wheel, a query file and a row of this table."""

import re
from typing import Literal, NamedTuple

Scope = Literal["file", "folder", "package", "crate", "project"]
ModuleNaming = Literal["python", "npm", "go", "cargo", "packages", "paths", "declared", "none"]


class Language(NamedTuple):
    name: str
    extensions: str
    family: str
    """Languages of one family can call each other."""
    scope: Scope
    """What a file sees without importing it.

    With `file` it sees nothing, and with `crate` only macros. With `folder` it sees the files beside it, with `package`
    those that declare the same package, and with `project` all.
    """
    modules: ModuleNaming
    """How an import's module is found. `code/calls/modules.py` has each way."""
    separator: str = ""
    """What stands between the parts of a module's name, unless that name is a quoted path."""
    folder_file: str = ""
    """A file with this name, before its extension, is imported by the name of its folder."""
    queries: tuple[str, ...] = ()
    """Default: the file of its name."""
    grammar: str = ""
    """The module and the function that give it. Default: `language` in the module of its name."""
    hidden: bytes = b""
    """A pattern whose first group is blanked before parsing, because the grammar cannot read it."""

    selves: tuple[str, ...] = ("this",)
    """The names by which a method refers to its own object or class."""
    supers: tuple[str, ...] = ("super",)
    """The names by which a method refers to its base class."""
    constructors: tuple[str, ...] = ()
    """The methods that a call of a class runs, besides one of the class's own name."""
    maker: str = ""
    """The method of a class that makes an object of it, if the class itself is not called."""
    wrappers: tuple[str, ...] = ()
    """Types and words that are passed over in a written type, so that `Box<Till>` is taken for `Till`."""
    unwrappers: tuple[str, ...] = ()
    """The methods of those types that give the object inside, and others that give an object of the same type."""
    wrapper_methods: tuple[str, ...] = ()
    """Other methods of those types. A call of one may be meant for the wrapper, so it is never certain."""

    sees_members: bool = False
    """A method may name the members of its class without a receiver."""
    calls_bare: bool = False
    """A function's name alone is a call of it."""
    calls_variables: bool = True
    """A variable can be called, and so hides a function of its name."""
    declares_variables: bool = True
    """A variable begins at its declaration. Otherwise it is one variable throughout its function."""
    variable_mark: str = ""
    """What the name of every variable starts with."""
    qualifier: str = ""
    """What stands between an owner and a name, where a definition may have both, as in `Till::charge`."""
    reopens_classes: bool = False
    """Classes of one name in several files are one class."""
    has_mixins: bool = False
    """A method may call, without a receiver, one that its own class or module does not have."""
    has_namespaces: bool = False
    """All names are seen everywhere, but a name may be written with the namespace that its file declares."""
    nests_packages: bool = False
    """A package sees the packages around it, and names that another file imported for all."""
    has_extension_functions: bool = False
    """A function outside a class may be called as if it were a method."""
    is_structural: bool = False
    """A type implements each interface whose methods it has, without saying so."""
    headers: str = ""
    """The extensions of files that are written to be included, so that nothing in them is private."""
    line_comment: str = "//"
    """What starts a comment that ends with its line."""
    indents: bool = False
    """Blocks are made by indentation, so a line may be wrapped inside braces."""
    has_string_prefixes: bool = False
    """A string may start with `r` for raw, or `f` for formatted."""
    test_block: str = ""
    """A pattern for the start of a line that shows a test which is a block or a script, and not a named function."""


# fmt: off
_ECMASCRIPT = Language("", "", "js", "file", "npm", folder_file="index", constructors=("constructor",),
                       wrappers=("null", "undefined", "Readonly"),
                       test_block=r".*\b(?:it|test|describe|suite|bench|assert|expect)\w*[.(]")
_TYPESCRIPT = _ECMASCRIPT._replace(queries=("ecmascript", "typescript"))
_EXPORT_MACRO = (rb"(?m)(?:\b(?:class|struct)[ \t]+(?=[A-Z][A-Z0-9_]+[ \t]+\w+\s*(?:final\s*)?[:{])"
                 rb"|^[ \t]*(?=[A-Z0-9_]*(?:API|EXPORTS?)[ \t]+\w))(\w+)")
_C = Language("c", "c", "c", "project", "paths", hidden=_EXPORT_MACRO, selves=(), supers=(),
              wrappers=("const", "struct", "unsigned"), test_block=r"\w*(?:TEST|SCENARIO)\w*\(")

LANGUAGES = {language.name: language for language in (
    Language("python", "py pyi pyw", "python", "file", "python", ".", "__init__", selves=("self", "cls"),
             constructors=("__init__", "__new__", "__post_init__"),
             wrappers=("None", "Optional", "type", "Type", "ClassVar", "Final", "Annotated"),
             declares_variables=False, line_comment="#", indents=True, has_string_prefixes=True),
    _ECMASCRIPT._replace(name="javascript", extensions="js jsx mjs cjs", queries=("ecmascript", "javascript", "jsx")),
    _TYPESCRIPT._replace(name="typescript", extensions="ts mts cts", grammar="typescript:language_typescript"),
    _TYPESCRIPT._replace(name="tsx", extensions="tsx", grammar="typescript:language_tsx",
                         queries=("ecmascript", "typescript", "jsx")),
    Language("go", "go", "go", "folder", "go", selves=(), supers=(), is_structural=True),
    Language("rust", "rs", "rust", "crate", "cargo", "::", "mod", selves=("self", "Self"), supers=(),
             wrappers=("const", "mut", "dyn", "impl", "Box", "Arc", "Rc", "Option", "Result", "RefCell", "Mutex",
                       "RwLock", "Cow", "Pin"),
             unwrappers=("unwrap", "expect", "clone", "cloned", "as_ref", "as_mut", "borrow", "borrow_mut", "lock",
                         "to_owned", "default", "unwrap_or_default", "map_err", "ok", "context", "with_context"),
             wrapper_methods=("take", "map", "and_then", "replace", "filter", "or")),
    Language("java", "java", "jvm", "package", "packages", ".", sees_members=True, calls_variables=False,
             wrappers=("var",)),
    Language("kotlin", "kt kts", "jvm", "package", "packages", ".", constructors=("constructor",), sees_members=True,
             has_extension_functions=True, test_block=r"""(?:test|it|should|describe|[Gg]iven)\(|".*" *\{"""),
    _C,
    _C._replace(name="cpp", extensions="h cc cpp cxx hh hpp hxx", queries=("c", "cpp"), selves=("this",),
                separator="::", has_namespaces=True, wrapper_methods=("reset", "get", "release", "swap"),
                wrappers=(*_C.wrappers, "auto", "unique_ptr", "shared_ptr"), sees_members=True,
                qualifier="::", headers="h hh hpp hxx"),
    Language("c_sharp", "cs", "c_sharp", "package", "packages", ".", supers=("base",), wrappers=("var",),
             sees_members=True, reopens_classes=True, nests_packages=True),
    Language("ruby", "rb rake gemspec ru", "ruby", "project", "paths", selves=("self",), supers=(),
             constructors=("initialize",), maker="new", sees_members=True, calls_bare=True, calls_variables=False,
             declares_variables=False, qualifier="::", reopens_classes=True, has_mixins=True,
             line_comment="#",
             test_block=r"(?:RSpec\.)?(?:test|its?|specify|example|scenario|should|describe|shared_\w+)[ ({]"),
    Language("php", "php", "php", "package", "packages", "\\", grammar="php:language_php",
             selves=("$this", "self", "static"), supers=("parent",), constructors=("__construct",), wrappers=("null",),
             declares_variables=False, variable_mark="$", nests_packages=True, test_block=r"(?:test|it)\("),
    Language("swift", "swift", "swift", "project", "none", ".", selves=("self", "Self"), constructors=("init",),
             wrappers=("some", "any", "inout", "Optional"), sees_members=True),
    Language("bash", "sh bash", "bash", "project", "paths", selves=(), supers=(), calls_variables=False,
             declares_variables=False, line_comment="#", test_block=r"[^#\s]"),
    Language("scala", "scala sc", "jvm", "package", "packages", ".", constructors=("apply",), sees_members=True,
             calls_bare=True, nests_packages=True, test_block=r"(?:test|it|property)\(|.*\bin *\{"),
    Language("elixir", "ex exs", "elixir", "project", "declared", ".", selves=("__MODULE__",), supers=(),
             sees_members=True, calls_variables=False, declares_variables=False, qualifier=".", line_comment="#",
             test_block=r"(?:test|property)[ (]"),
    Language("lua", "lua", "lua", "file", "paths", ".", "init", selves=("self",), supers=(), unwrappers=("new",),
             line_comment="--", test_block=r"(?:it|describe|test|assert)\b"),
    Language("zig", "zig", "zig", "file", "paths", selves=("Self",), supers=(), wrappers=("const", "anyerror"),
             sees_members=True, test_block=r"test\b"),
    Language("powershell", "ps1 psm1", "powershell", "project", "paths", selves=("$this",), supers=(), maker="new",
             declares_variables=False, variable_mark="$", line_comment="#", test_block=r"(?i:it|describe) "),
)}
# fmt: on

_BY_EXTENSION = {extension: each for each in LANGUAGES.values() for extension in each.extensions.split()}
# These files hold code among other things. `contents.py` finds that code and its exact language.
_BY_EXTENSION |= {"vue": LANGUAGES["typescript"], "svelte": LANGUAGES["typescript"], "ipynb": LANGUAGES["python"]}
_INTERPRETER = re.compile(r"#!.{0,100}?\b(python|node|ruby|bash|sh|php)[\d.]*\b")
_INTERPRETED = {"node": "javascript", "sh": "bash"}


def language_of(path: str, text: str = "") -> Language | None:
    """By its extension or, for a script without one, by its first line."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    if stem:
        return _BY_EXTENSION.get(extension.lower())
    found = _INTERPRETER.match(text)
    return LANGUAGES[_INTERPRETED.get(found[1], found[1])] if found else None
