"""Compiles the patterns of rules. They arrive in bundles, so they run on RE2, which takes linear time on any input."""

from collections.abc import Callable
from functools import lru_cache

from pathspec import GitIgnoreSpec

from synaptide_schema.errors import Invalid

_KEPT = 4096


@lru_cache(maxsize=_KEPT)
def regular_expression(pattern: str) -> Callable[[str], bool]:
    """Returns a function that tells whether a text has a match. `^` and `$` stand for the ends of any of its lines."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        compiled = re2.compile(f"(?m){pattern}".encode(errors="replace"), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").replace("(?m)", "", 1)
        raise Invalid(
            f"{pattern!r} is no regular expression: {reason}. Write a backslash before a bracket that is meant as "
            "text. Lookaround and backreferences cannot be used."
        ) from None
    return lambda text: compiled.search(text.encode(errors="replace")) is not None


@lru_cache(maxsize=_KEPT)
def globs(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Returns a function that tells whether a path is within these lines of a `.gitignore`. With none, any path is."""
    if not patterns:
        return lambda _: True
    lines = [_as_git_reads_it(pattern) for pattern in patterns]
    if all(line.startswith("!") for line in lines):
        lines.insert(0, "*")
    try:
        spec = GitIgnoreSpec.from_lines(lines, backend="re2")
    except Exception as error:  # pathspec passes on the errors of three libraries.
        raise Invalid(f"One of {list(patterns)} is no glob: {error}.") from None
    return lru_cache(maxsize=64)(lambda path: spec.match_file(path.encode(errors="replace").decode()))


def _as_git_reads_it(pattern: str) -> str:
    """People also write a path as their shell does: with `./` before it or, on Windows, with backslashes."""
    pattern = pattern.strip().replace("\\", "/") if "/" not in pattern else pattern.strip()
    if pattern in (".", "./"):
        return "*"
    return pattern[1:] if pattern.startswith("./") else pattern
