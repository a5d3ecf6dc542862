"""Ids, source names and the hashes that stand in for what is erased."""

import hashlib
import re
import unicodedata

from synaptide_schema.errors import Invalid

FACTS = "remember"
FILES = "file"
RESERVED_SOURCES = (FACTS, FILES)
SOURCE_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
_PRIVATE = f"{FACTS}:own~"
KEY_CHARS = 12
"""A commit is known by this much of its hash."""
_BETWEEN_WORDS = re.compile(r"[\W_]+")


def make_id(source: str, gid: str) -> str:
    return f"{source}:{gid}"


def fact_ids(key: str, project: str | None) -> tuple[str, str]:
    """Returns the id that a fact with this key usually has, and the one it gets if another project has the key."""
    return make_id(FACTS, key), make_id(FACTS, f"{project or FACTS}/{key}")


def private_prefix(token_name: str) -> str:
    """Returns how the ids of the facts begin that only this token may read: its lines of working memory."""
    return f"{_PRIVATE}{digest(token_name)[:8]}~"


def is_private(id: str) -> bool:
    return id.startswith(_PRIVATE)


def source_of(id: str) -> str:
    return id.partition(":")[0]


def gid_of(id: str) -> str:
    return id.partition(":")[2]


def slug(text: str) -> str:
    """Returns a path or a name as it is spelled in the id of a symbol."""
    return _BETWEEN_WORDS.sub("_", unicodedata.normalize("NFKC", text)).strip("_").casefold()


def looks_like_a_path(ref: str) -> bool:
    """Tells `src/app.py`, `Makefile` and `LICENSE` from a symbol's gid, where nothing else can."""
    return re.fullmatch(r"[^:/.]*[/.][^:]*|[A-Z][A-Za-z]*file|[A-Z]+", ref) is not None


def check_source(name: str) -> str:
    if name in RESERVED_SOURCES:
        raise Invalid(f"The source name {name!r} is reserved. Choose another.")
    if not re.fullmatch(SOURCE_PATTERN, name):
        raise Invalid(
            f"{name[:120]!r} is not a source name. Use up to 100 letters, digits, '.', '_' or '-', "
            "starting with a letter or digit."
        )
    return name


def source_for_folder(folder_name: str) -> str:
    """The nearest valid source name to a project folder's name."""
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", folder_name).lstrip("._-").rstrip("-")[:100]
    if not name:
        return f"project-{digest(folder_name)[:8]}"
    return f"{name}-project" if name in RESERVED_SOURCES else name


def loosely(name: str) -> str:
    """The same for `MyShop`, `my-shop` and `my_shop`, which people and agents write for one another."""
    return re.sub(r"[._-]", "", name.lower())


def stand_in(mark: str) -> str:
    """What relations point at in place of an id that may not be kept or reused. No item's id looks like it."""
    return f"#{mark}"


def is_stand_in(id: str) -> bool:
    return id.startswith("#")


def digest(*parts: str) -> str:
    hasher = hashlib.blake2b(digest_size=16)
    for part in parts:
        hasher.update(f"{len(part)}:{part}".encode())
    return hasher.hexdigest()
