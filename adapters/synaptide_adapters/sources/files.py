"""Reads a source's files within the stated limit."""

from pathlib import Path

from synaptide_schema import limits
from synaptide_schema.errors import Invalid, TooLarge


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise Invalid(f"{path} is not a file, and this format is read from one file.")
    if path.stat().st_size > limits.SNAPSHOT_BYTES:
        raise TooLarge(f"{path} is over {limits.SNAPSHOT_BYTES // 2**20} MiB. Split it into several sources.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None


def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file, whichever way they end."""
    lines = []
    for number, line in enumerate(read_bytes(path).splitlines(), 1):
        try:
            lines.append(line.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise Invalid(f"Line {number} of {path} is not UTF-8 text. Save the file as UTF-8.") from None
    return lines


def head(path: Path, size: int = 64 * 1024) -> bytes:
    """The start of a file, by which its format is told. Empty for a folder, or what cannot be read."""
    if not path.is_file():
        return b""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""
