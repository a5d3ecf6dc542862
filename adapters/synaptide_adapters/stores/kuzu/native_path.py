"""The path of a database, spelled so that the engine can open it."""

import ctypes
import sys
from pathlib import Path

from synaptide_schema.errors import Unavailable

_LONGEST_PATH = 32_768


def native_path(path: Path) -> str | bytes:
    """Returns the path of a file whose own name is ASCII, in a folder that exists.

    On Windows the engine reads a path in the system's code page, not as UTF-8. So a folder with other characters,
    such as that of a user named Jürgen, goes by its short name, or else is spelled in that code page.
    """
    if sys.platform == "win32" and not str(path).isascii():
        short_name = ctypes.create_unicode_buffer(_LONGEST_PATH)
        ctypes.windll.kernel32.GetShortPathNameW(str(path.parent), short_name, _LONGEST_PATH)
        spelled = str(Path(short_name.value or path.parent, path.name))
        try:
            return spelled if spelled.isascii() else spelled.encode("mbcs")
        except UnicodeEncodeError:
            raise Unavailable(
                f"The engine cannot open {path}, since Windows has no short name for its folder. "
                "Move the data folder to a path in ASCII, and set SYNAPTIDE_DATA to it."
            ) from None
    return str(path)
